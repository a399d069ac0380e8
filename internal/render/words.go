package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/reports"
)

// This file words what the terminal, Markdown and HTML all say. Nothing here is escaped yet.

// Name gives "upgrade", or "ha-partial-rollback/two" for a variant.
func Name(scenario, variant string) string {
	if variant == "" {
		return scenario
	}
	return scenario + "/" + variant
}

// Duration gives "0.4s", "12s" or "3m5s".
func Duration(seconds float64) string {
	if seconds < 9.95 {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
}

func optionalDuration(seconds float64) string {
	if seconds == 0 {
		return ""
	}
	return Duration(seconds)
}

func path(versions ...string) string {
	return strings.Join(versions, " → ")
}

// Count gives "1 cell" or "2 cells".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// firstOf lists no more than limit items, and counts the rest.
func firstOf(items []string, limit int) []string {
	if len(items)-1 <= limit {
		return items
	}
	return append(slices.Clone(items[:limit]), fmt.Sprintf("and %d more", len(items)-limit))
}

// few is how many names fit inside a line.
const few = 3

func briefly(items []string) string {
	return strings.Join(firstOf(items, few), ", ")
}

func objectNames(objects []reports.Object) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.String()
		if object.Detail != "" {
			names[i] += ": " + object.Detail
		}
	}
	return names
}

func policy(withinSkew, upstreamSupported bool) string {
	switch {
	case upstreamSupported:
		return "Upstream supports this path."
	case withinSkew:
		return "Upstream does not support this path: it is within the version skew policy, but goes back."
	}
	return "Upstream does not support this path: it leaves the version skew policy."
}

// standing says how the run ended, where the verdict alone does not.
func standing(r *reports.Result) string {
	switch {
	case r.Interrupted:
		return "The run was interrupted. "
	case r.Failure != "":
		return "The environment failed. "
	case r.AsExpected && r.Verdict == reports.Fail:
		return "The scenario expects every error below. "
	}
	return ""
}

var severityOrder = []reports.Severity{reports.Error, reports.Warning, reports.Note}

func worstFirst(findings []reports.Finding) []reports.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b reports.Finding) int {
		return cmp.Or(slices.Index(severityOrder, a.Severity)-slices.Index(severityOrder, b.Severity), a.Step-b.Step)
	})
}

func stepName(r *reports.Result, number int) string {
	for _, step := range r.Steps {
		if step.Number == number {
			return fmt.Sprintf("step %d (%s)", number, step.Title)
		}
	}
	return fmt.Sprintf("step %d", number)
}

// when gives "at step 3 (upgrade to 1.34.3), gone after step 4, expected".
func when(r *reports.Result, f reports.Finding) string {
	text := "at " + stepName(r, f.Step)
	if f.Resolved {
		text += fmt.Sprintf(", gone after step %d", f.LastStep+1)
	}
	if f.Expected {
		text += ", expected"
	}
	return text
}

// gaps says what the run could not tell, and why. Rules that lacked the same evidence share a line.
func gaps(r *reports.Result) []string {
	var reasons []string
	rules := map[string][]string{}
	for _, check := range r.Checks {
		if check.Status == reports.Checked {
			continue
		}
		reason := cmp.Or(strings.Join(firstOf(check.Missing, 2), "; "), "no evidence")
		if check.Status == reports.Blocked {
			reason = "blocked by an error: " + reason
		}
		if rules[reason] == nil {
			reasons = append(reasons, reason)
		}
		rules[reason] = append(rules[reason], check.Rule)
	}
	var lines []string
	if i := slices.IndexFunc(r.Steps, func(s reports.Step) bool { return s.Outcome == reports.NotRun }); i >= 0 {
		lines = append(lines, "the path ended before "+stepName(r, r.Steps[i].Number))
	}
	for _, reason := range reasons {
		lines = append(lines, briefly(rules[reason])+": "+reason)
	}
	return lines
}

// fact is one labelled line about a whole run.
type fact struct{ Label, Text string }

// facts names no more than limit things in one fact.
func facts(r *reports.Result, limit int) []fact {
	list := func(names []string) string { return strings.Join(firstOf(names, limit), ", ") }
	complete := slices.DeleteFunc(slices.Clone(r.Checks), func(c reports.Check) bool { return c.Status != reports.Checked })
	all := []fact{
		{"Checked", fmt.Sprintf("%d of %s, over %s", len(complete), Count(len(r.Checks), "rule"), Count(len(r.Steps), "step"))},
		{"Rollback", rollback(r, list)},
	}
	all = append(all, snapshotFacts(r, list)...)
	if c := r.Coverage; c != nil && r.Snapshot == nil {
		text := fmt.Sprintf("%d of %d stored resources held an object", c.Covered, c.Served)
		if len(c.Uncovered) > limit {
			text += "; report.md names the others"
		} else if len(c.Uncovered) > 0 {
			text += "; not " + list(c.Uncovered)
		}
		all = append(all, fact{"Coverage", text})
	}
	if t := r.Traffic; t != nil {
		all = append(all,
			fact{"Downtime", downtime(r)},
			fact{"Writes", fmt.Sprintf("%d acknowledged, %d refused, %d unknown", t.Acknowledged, t.Refused, t.Unknown)})
		if len(t.GivenUp) > 0 {
			all = append(all, fact{"Given up", fmt.Sprintf("restoring the snapshot undid %s: %s", Count(len(t.GivenUp), "acknowledged write"), list(t.GivenUp))})
		}
	}
	if len(r.LowestReady) > 0 {
		all = append(all, fact{"Ready", "at the lowest, " + list(readiness(r.LowestReady))})
	}
	if len(r.Etcd) > 0 {
		all = append(all, fact{"etcd", path(r.Etcd...)})
	}
	all = append(all, fact{"Simulated", cmp.Or(strings.Join(r.Simulated, ", "), "nothing")})
	for _, note := range r.Notes {
		all = append(all, fact{"Note", note})
	}
	return all
}

func rollback(r *reports.Result, list func([]string) string) string {
	back := r.Rollback
	target := cmp.Or(back.To, "the earlier version")
	switch back.Possible {
	case reports.Yes:
		return "possible: " + target + " can read and serve all the data" + judgedOnly(r)
	case reports.No:
		text := "no way back to " + target
		if back.LostAtStep > 0 {
			text += " after " + stepName(r, back.LostAtStep)
		}
		if len(back.Objects) > 0 {
			text += ": it could not read or serve " + list(objectNames(back.Objects))
		} else if back.Reason != "" {
			text += ": " + back.Reason
		}
		return text
	}
	return "unknown: " + cmp.Or(back.Reason, "not examined (--rollback-check does that)")
}

func readiness(lows []reports.Readiness) []string {
	var texts []string
	for _, low := range lows {
		texts = append(texts, fmt.Sprintf("%d of %d in %s (step %d)", low.Lowest, low.Before, low.Workload, low.Step))
	}
	return texts
}

func apiDowntime(s reports.Step) float64      { return s.APIDowntimeSeconds }
func workloadDowntime(s reports.Step) float64 { return s.WorkloadDowntimeSeconds }

func downtime(r *reports.Result) string {
	text := "API " + totalTime(r.Steps, apiDowntime)
	if r.Traffic.WorkloadRequests > 0 {
		text += ", workload " + totalTime(r.Steps, workloadDowntime)
	}
	return text
}

func totalTime(steps []reports.Step, of func(reports.Step) float64) string {
	var total float64
	for _, step := range steps {
		total += of(step)
	}
	if total == 0 {
		return "none"
	}
	return Duration(total)
}
