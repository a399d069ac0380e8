package render

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// Report writes the whole account of a run as Markdown. It leaves out nothing that the summary shortens.
func Report(w io.Writer, r *reports.Result) error {
	p := &page{}
	p.add("# %s: %s, %s", strings.ToUpper(string(r.Verdict)), Name(r.Scenario, r.Variant), path(r.Versions...))
	if r.Description != "" {
		p.add("%s", r.Description)
	}
	p.add("%s It ran on %s, from %s, for %s.",
		standing(r)+policy(r.WithinSkew, r.UpstreamSupported), r.Backend, r.Started.UTC().Format(timeLayout), Duration(r.Seconds))
	var items []string
	for _, f := range facts(r, math.MaxInt) {
		items = append(items, fmt.Sprintf("**%s:** %s", f.label, markdown(f.text)))
	}
	p.list(items)
	p.add("To repeat it:")
	p.addMarkdown(codeBlock(r.Command))
	if r.Failure != "" {
		p.add("## What failed")
		p.addMarkdown(codeBlock(r.Failure))
	}
	if len(r.Unexpected) > 0 {
		p.add("## Not as expected")
		p.list(escaped(r.Unexpected...))
	}
	p.findings(r)
	p.steps(r)
	p.checks(r.Checks)
	p.storage(newStorageGrid(r.Storage))
	p.binaries(r.Binaries)
	return p.writeTo(w)
}

const timeLayout = "2006-01-02 15:04 UTC"

func (p *page) findings(r *reports.Result) {
	if len(r.Findings) > 0 {
		p.add("## Findings")
	}
	for _, f := range worstFirst(r.Findings) {
		p.add("### %s: %s %s", string(f.Severity), f.Rule, when(r, f))
		p.add("%s", f.Message)
		p.list(escaped(objectNames(f.Objects)...))
		if f.Output != "" {
			p.addMarkdown(codeBlock(f.Output))
		}
		p.add("**Remedy:** %s", f.Remedy)
	}
}

func (p *page) steps(r *reports.Result) {
	optional := func(seconds float64) string {
		if seconds == 0 {
			return ""
		}
		return Duration(seconds)
	}
	var rows [][]string
	for _, s := range r.Steps {
		rows = append(rows, escaped(strconv.Itoa(s.Number), s.Title, string(s.Outcome), optional(s.Seconds),
			optional(s.APIDowntimeSeconds), optional(s.WorkloadDowntimeSeconds), strings.Join(s.Skew, "; ")))
	}
	p.add("## Steps")
	p.table([]string{"Step", "What", "Outcome", "Time", "API down", "Workload down", "Outside the skew policy"}, rows)
}

func (p *page) checks(checks []reports.Check) {
	var rows [][]string
	for _, c := range checks {
		rows = append(rows, escaped(c.Rule, string(c.Status), fmt.Sprintf("%d %s", c.Examined, c.Unit), strings.Join(c.Missing, "; ")))
	}
	p.add("## Checks")
	p.table([]string{"Rule", "Status", "Examined", "Missing evidence"}, rows)
}

func (p *page) storage(grid storageGrid) {
	if len(grid.rows) == 0 {
		return
	}
	var rows [][]string
	for _, row := range grid.rows {
		rows = append(rows, escaped(grid.cells(row)...))
	}
	p.add("## Stored versions")
	p.add("How many objects etcd held in each version after each step.")
	p.table(grid.header(), rows)
}

func (p *page) binaries(binaries []reports.Binary) {
	if len(binaries) == 0 {
		return
	}
	var rows [][]string
	for _, b := range binaries {
		rows = append(rows, escaped(b.Program, b.Version, b.Source, b.Digest))
	}
	p.add("## Binaries")
	p.table([]string{"Program", "Version", "Source", "Digest"}, rows)
}
