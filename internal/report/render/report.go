package render

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/reports"
)

// Report writes everything about a run as Markdown. It leaves out nothing that the summary shortens.
func Report(w io.Writer, r *reports.Result) error {
	p := &page{}
	p.add("# %s: %s, %s", strings.ToUpper(string(r.Verdict)), Name(r.Scenario, r.Variant), headline(r))
	if r.Description != "" {
		p.add("%s", r.Description)
	}
	ran := fmt.Sprintf("It ran on %s, from %s, for %s.", r.Backend, r.Started.UTC().Format(timeLayout), Duration(r.Seconds))
	p.add("%s", phrase.Join(" ", standing(r), ran))
	var items []string
	for _, f := range facts(r, math.MaxInt) {
		items = append(items, fmt.Sprintf("**%s:** %s", f.Label, markdown(f.Text)))
	}
	p.list(items)
	p.add("To repeat it:")
	p.addMarkdown(codeBlock(exactCommand(r)))
	if r.Failure != "" {
		p.add("## What failed")
		p.addMarkdown(codeBlock(r.Failure))
	}
	if len(unexpected(r)) > 0 {
		p.add("## Not as expected")
		p.list(escaped(unexpected(r)...))
	}
	p.advice(r)
	p.findings(r)
	p.conditions(r)
	for _, list := range snapshotLists(r) {
		p.add("## %s", list.Heading)
		p.list(escaped(list.Items...))
	}
	p.steps(r)
	p.section(checksTable(r.Checks), "")
	p.section(newStorageGrid(r.Storage).table("Stored versions"), "How many objects etcd held in each version after each step.")
	p.section(binariesTable(r.Binaries), "")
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
		if len(f.Examples) > 1 {
			p.add("An object for each:")
			p.addMarkdown(codeBlock(strings.Join(mapSlice(f.Examples, compact), "\n")))
		}
		p.add("**Remedy:** %s", f.Remedy)
	}
}

func (p *page) steps(r *reports.Result) {
	var rows [][]string
	for _, s := range r.Steps {
		rows = append(rows, escaped(strconv.Itoa(s.Number), s.Title, string(s.Outcome), optionalDuration(s.Seconds),
			optionalDuration(s.APIDowntimeSeconds), optionalDuration(s.WorkloadDowntimeSeconds), strings.Join(s.Skew, "; ")))
	}
	p.add("## Steps")
	p.table([]string{"Step", "What", "Outcome", "Time", "API down", "Workload down", "Outside the skew policy"}, rows)
}

// section adds a table under its label, unless it is empty.
func (p *page) section(t table, lead string) {
	if len(t.Rows) == 0 {
		return
	}
	p.add("## %s", t.Label)
	if lead != "" {
		p.add("%s", lead)
	}
	p.table(t.Header, mapSlice(t.Rows, func(row []string) []string { return escaped(row...) }))
}

func checksTable(checks []reports.Check) table {
	t := table{Label: "Checks", Header: []string{"Rule", "Status", "Examined", "Missing evidence"}}
	for _, c := range checks {
		t.Rows = append(t.Rows, []string{c.Rule, string(c.Status), fmt.Sprintf("%d %s", c.Examined, c.Unit), strings.Join(c.Missing, "; ")})
	}
	return t
}

func binariesTable(binaries []reports.Binary) table {
	t := table{Label: "Binaries", Header: []string{"Program", "Version", "Source", "Digest"}}
	for _, b := range binaries {
		t.Rows = append(t.Rows, []string{b.Program, b.Version, b.Source, b.Digest})
	}
	return t
}

// storageGrid is the table of resource by step.
type storageGrid struct {
	rows  []reports.StorageRow
	steps []int
}

// newStorageGrid has a column for each step after which etcd was read.
func newStorageGrid(rows []reports.StorageRow) storageGrid {
	var steps []int
	for _, row := range rows {
		for _, c := range row.Counts {
			steps = append(steps, c.Step)
		}
	}
	slices.Sort(steps)
	return storageGrid{rows, slices.Compact(steps)}
}

// changes tabulates the resources that were stored in more than one version, and the steps that changed them.
func (g storageGrid) changes() table {
	rows := slices.DeleteFunc(slices.Clone(g.rows), func(row reports.StorageRow) bool {
		return !slices.ContainsFunc(row.Counts, func(c reports.StorageCount) bool { return c.Version != row.Counts[0].Version })
	})
	steps := slices.CompactFunc(slices.Clone(g.steps), func(a, b int) bool {
		return !slices.ContainsFunc(rows, func(row reports.StorageRow) bool { return stored(row, a) != stored(row, b) })
	})
	return storageGrid{rows, steps}.table("Stored versions that changed or are mixed")
}

func (g storageGrid) table(label string) table {
	t := table{Label: label, Header: []string{"Resource"}}
	for _, step := range g.steps {
		t.Header = append(t.Header, fmt.Sprintf("Step %d", step))
	}
	for _, row := range g.rows {
		counts := mapSlice(g.steps, func(step int) string { return stored(row, step) })
		t.Rows = append(t.Rows, append([]string{row.Resource}, counts...))
	}
	return t
}

// stored gives "v1 ×2, v1beta1 ×1".
func stored(row reports.StorageRow, step int) string {
	var versions []string
	for _, c := range row.Counts {
		if c.Step == step {
			versions = append(versions, fmt.Sprintf("%s ×%d", c.Version, c.Objects))
		}
	}
	slices.Sort(versions)
	return cmp.Or(strings.Join(versions, ", "), "–")
}
