// Package judge turns a run's evidence into its result. It needs no cluster.
package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/reports"
)

// Policy is what the user will put up with.
type Policy struct {
	// FailOn is the least severity that must be expected or accepted. The default is error.
	FailOn reports.Severity
	// RequireJudged makes a run inconclusive if it lists anything as not judged, or if a step did not run.
	RequireJudged bool
	// Accepted is what the file AcceptFile holds.
	Accepted   []reports.Acceptance
	AcceptFile string
}

// Dir judges the evidence in a run's folder. What a policy leaves empty is as in the run.
func Dir(dir string, policy Policy) (*reports.Result, error) {
	run, err := evidence.Load(dir)
	if err != nil {
		return nil, err
	}
	run.FailOn, run.RequireJudged = cmp.Or(policy.FailOn, run.FailOn), policy.RequireJudged || run.RequireJudged
	if policy.AcceptFile != "" {
		run.Accepted = policy.Accepted
	}
	return Run(run), nil
}

// Run applies every rule, and compares the findings with the scenario's expectations.
func Run(run *evidence.Run) *reports.Result {
	result := &reports.Result{
		APIVersion: reports.APIVersion, Kind: "Result", Run: run.Run, Findings: []reports.Finding{},
		Steps: steps(run), Storage: storage(run), Coverage: coverage(run), Traffic: traffic(run), LowestReady: lowestReady(run),
	}
	if last := len(run.Steps) - 1; last > 0 {
		run.Steps[last].AddGap(evidence.Settled, run.Steps[last].Overtaken(run.Steps[last-1]))
	}
	var untried int
	result.Rollback, untried = rollback(run)
	result.Rollback.Trials = trials(run)

	all := rules.All()
	outcomes := make([]rules.Outcome, len(all))
	var blockers []reports.Finding
	for i, rule := range all {
		outcomes[i] = safely(rule, run)
		result.FreshRoles += outcomes[i].FreshRoles
		result.Preexisting = append(result.Preexisting, outcomes[i].Preexisting...)
		result.Unjudged = slices.Concat(result.Unjudged, outcomes[i].Unjudged)
		for _, finding := range outcomes[i].Findings {
			// Step 1 only starts the copy. What it shows excuses no gap either, or a path that was never judged could pass.
			if run.Snapshot != nil && finding.Step == 1 {
				result.Preexisting = append(result.Preexisting, finding)
				continue
			}
			result.Findings = append(result.Findings, finding)
			// A refusal ends the path, whichever rule reports it.
			if finding.Severity == reports.Error && (rule.Blocks || refused(run, finding.Step)) {
				blockers = append(blockers, finding)
			}
		}
	}
	for i, rule := range all {
		result.Checks = append(result.Checks, check(run, rule.Name, outcomes[i], blockers))
	}
	addFields(result, run)
	addMadeOn(result, run)
	result.Unjudged, result.FailedInSetup = slices.Concat(result.Unjudged, rules.Unjudged(run)), rules.FailedInSetup(run)
	if run.RequireJudged {
		result.Checks = append(result.Checks, allJudged(result))
	}
	slices.SortStableFunc(result.Findings, func(a, b reports.Finding) int {
		return cmp.Or(cmp.Compare(weight(b.Severity), weight(a.Severity)), cmp.Compare(a.Step, b.Step))
	})

	result.Conclusive = (untried == 0 || blocked(untried, blockers)) &&
		!slices.ContainsFunc(result.Checks, func(c reports.Check) bool { return c.Status == reports.Unchecked })
	result.Verdict = verdict(result)
	result.Unexpected = compare(run, result)
	result.NoExpectations = len(run.Expect.Findings)+len(run.Expect.Allowed)+len(run.Expect.Absent) == 0
	result.Lapsed = lapsed(run, result)
	result.AsExpected = len(result.Unexpected) == 0
	return result
}

// allJudged is the check that --require-judged adds. It is no rule, since it has no findings.
func allJudged(result *reports.Result) reports.Check {
	c := reports.Check{Rule: "run/all-judged", Status: reports.Checked, Unit: "things not judged"}
	for _, one := range slices.Concat(cmp.Or(result.Snapshot, &reports.Snapshot{}).Unjudged, result.Unjudged) {
		c.Status, c.Examined, c.Missing = reports.Unchecked, c.Examined+1, append(c.Missing, one.What+" was not judged")
	}
	// The finding that ended the path may be expected or accepted, and then nothing else fails the run.
	for _, step := range result.Steps {
		if step.Outcome == reports.NotRun {
			c.Status, c.Examined = reports.Unchecked, c.Examined+1
			c.Missing = append(c.Missing, fmt.Sprintf("step %d did not run", step.Number))
		}
	}
	return c
}

// safely turns a rule that crashes into one that lacks evidence, so that it can never pass for one that found nothing.
func safely(rule rules.Rule, run *evidence.Run) (outcome rules.Outcome) {
	defer func() {
		if crash := recover(); crash != nil {
			outcome = rules.Outcome{Gaps: []rules.Gap{{Why: fmt.Sprintf("the rule crashed, which is a bug in Switchback: %v", crash)}}}
		}
	}()
	return rule.Judge(run)
}

// blocked reports whether an error that can explain missing evidence held at a step.
func blocked(step int, blockers []reports.Finding) bool {
	return slices.ContainsFunc(blockers, func(f reports.Finding) bool { return f.Step <= step && (step <= f.LastStep || !f.Resolved) })
}

// check says how far a rule got.
func check(run *evidence.Run, name string, outcome rules.Outcome, blockers []reports.Finding) reports.Check {
	c := reports.Check{Rule: name, Status: reports.Checked, Examined: outcome.Examined, Unit: outcome.Unit}
	if outcome.Newer {
		c.Status = reports.Newer
		return c
	}
	listed := map[rules.Gap]bool{}
	for _, gap := range outcome.Gaps {
		if !blocked(gap.Step, blockers) {
			c.Status = reports.Unchecked
		} else if c.Status == reports.Checked {
			c.Status = reports.Blocked
		}
		if !listed[gap] {
			listed[gap], c.Missing = true, append(c.Missing, fmt.Sprintf("step %d: %s", gap.Step, gap.Why))
		}
	}
	if cutShort(run) {
		c.Status, c.Missing = reports.Unchecked, append(c.Missing, "the run was cut short")
	}
	return c
}

func refused(run *evidence.Run, number int) bool {
	return slices.ContainsFunc(run.Steps, func(step *evidence.Step) bool {
		return step.Number == number && step.Outcome == reports.Refused
	})
}

func cutShort(run *evidence.Run) bool { return run.Interrupted || run.Failure != "" }

func weight(severity reports.Severity) int {
	return slices.Index([]reports.Severity{reports.Note, reports.Warning, reports.Error}, severity)
}

// verdict needs the findings in order of severity.
func verdict(result *reports.Result) reports.Verdict {
	worst := reports.Note
	if len(result.Findings) > 0 {
		worst = result.Findings[0].Severity
	}
	switch {
	case worst == reports.Error:
		return reports.Fail
	case !result.Conclusive:
		return reports.Inconclusive
	case worst == reports.Warning:
		return reports.Warn
	}
	return reports.Pass
}
