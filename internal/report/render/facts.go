package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// gaps says what the run could not tell, and why. Rules that lacked the same evidence share a line.
func gaps(r *reports.Result) []string {
	var unchecked []reports.Unjudged
	for _, check := range r.Checks {
		if check.Status == reports.Checked {
			continue
		}
		reason := cmp.Or(strings.Join(firstOf(check.Missing, 2), "; "), "no evidence")
		switch check.Status {
		case reports.Blocked:
			reason = "blocked by an error: " + reason
		case reports.Newer:
			reason = "newer than the run, which lacks the evidence; repeat the run to have this checked"
		default:
		}
		unchecked = append(unchecked, reports.Unjudged{What: check.Rule, Why: reason})
	}
	var lines []string
	if i := slices.IndexFunc(r.Steps, func(s reports.Step) bool { return s.Outcome == reports.NotRun }); i >= 0 {
		lines = append(lines, "the path ended before "+stepName(r, r.Steps[i].Number))
	}
	return append(lines, unjudged(unchecked, briefly)...)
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
	if c := r.Coverage; c != nil && r.Snapshot == nil && len(r.APIChanges) == 0 {
		text := fmt.Sprintf("%d of %d stored resources held an object", c.Covered, c.Served)
		if len(c.Uncovered) > limit {
			text += "; report.md names the others"
		} else if len(c.Uncovered) > 0 {
			text += "; not " + list(c.Uncovered)
		}
		all = append(all, fact{"Coverage", text})
	}
	all = append(all, fieldFacts(r)...)
	if t := r.Traffic; t != nil {
		all = append(all,
			fact{"Downtime", downtime(r)},
			fact{"Writes", fmt.Sprintf("%d acknowledged, %d refused, %d unknown", t.Acknowledged, t.Refused, t.Unknown)})
		if len(t.GivenUp) > 0 {
			writes := Count(len(t.GivenUp), "acknowledged write")
			all = append(all, fact{"Given up", fmt.Sprintf("restoring the snapshot undid %s: %s", writes, list(t.GivenUp))})
		}
	}
	if len(r.LowestReady) > 0 {
		all = append(all, fact{"Ready", "at the lowest while nodes were drained or removed, " + list(mapSlice(r.LowestReady, readiness))})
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
	if outcome, step := ownRollback(r); outcome != "" {
		return outcome + " in " + stepName(r, step)
	}
	return "unknown: " + cmp.Or(back.Reason, "not examined (--rollback-check does that)")
}

// ownRollback gives "done" or "failed" for a path whose last step back was taken, unless --rollback-check has something to say.
func ownRollback(r *reports.Result) (outcome string, step int) {
	if r.Rollback.Reason != "" || r.Rollback.Possible == reports.Yes || r.Rollback.Possible == reports.No {
		return "", 0
	}
	for i, turn := range turns(r.Steps) {
		if turn == reports.Back && outcome != "failed" {
			outcome = map[reports.Outcome]string{reports.Done: "done", reports.Refused: "failed"}[r.Steps[i].Outcome]
			step = r.Steps[i].Number
		}
	}
	return outcome, step
}

func readiness(low reports.Readiness) string {
	return fmt.Sprintf("%d of %d in %s (step %d)", low.Lowest, low.Before, low.Workload, low.Step)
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
