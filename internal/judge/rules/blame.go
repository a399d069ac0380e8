package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// underTest reports whether what breaks in a step is a finding. It is not if the step only wrote the scenario's own objects,
// as it would to set the scene.
func (q *pass) underTest(step *evidence.Step) bool {
	if q.Edition < evidence.WithOutlook {
		return step.Moves
	}
	return step.Number > 1 && (step.Reconfigures() || step.Rewrite != nil || !wrote(step))
}

func wrote(step *evidence.Step) bool {
	return step.Opaque || step.Vacates || step.Withdraws ||
		slices.ContainsFunc(step.Requests, func(r evidence.Request) bool { return r.Agent == evidence.HarnessAgent })
}

// upgrades reports whether a step moves Kubernetes, or a release that was installed already.
func (q *pass) upgrades(step *evidence.Step) bool {
	return step.Moves || step.Installs && q.previousInstall(step) != nil
}

// previousInstall returns the step that installed the version which a release's step replaces, or nil.
func (q *pass) previousInstall(step *evidence.Step) *evidence.Step {
	for _, earlier := range slices.Backward(q.Steps[:step.Number-1]) {
		if earlier.Release == step.Release && step.Release != "" {
			if earlier.Installs {
				return earlier
			}
			break
		}
	}
	return nil
}

// mustPreserve reports whether a step under test was meant to leave all in place, as an uninstall or a restore is not.
func (q *pass) mustPreserve(step *evidence.Step) bool {
	removes := step.Withdraws && !step.Installs || step.Opaque && slices.ContainsFunc(step.Changes, func(c evidence.Change) bool {
		return c.Operation == evidence.Deleted && c.Object.Configures()
	}) && !slices.ContainsFunc(step.Changes, func(c evidence.Change) bool {
		return c.Operation == evidence.Created && c.Object.Configures()
	})
	return q.underTest(step) && !removes && step.RestoredTo == 0
}

// transitions calls visit for each step that must preserve things, with the step before it, if both were fully read.
func (q *pass) transitions(visit func(before, step *evidence.Step), parts ...evidence.Part) {
	for _, step := range q.answered(parts...) {
		if !q.mustPreserve(step) || step.Gaps[evidence.API] != "" {
			continue
		}
		if before := q.Steps[step.Number-2]; before.Gaps[evidence.Census]+before.Gaps[evidence.API] == "" {
			visit(before, step)
		}
	}
}

// onset is a problem after one step, or those of its fields that went wrong in one and the same step.
type onset struct {
	evidence.Problem
	// step is where it holds, and first where it began.
	step, first *evidence.Step
	// born is whether the object had it from when it was first seen.
	born bool
}

// follow calls visit for each problem after each step. A step's answers may be partial: what they show still counts.
func (q *pass) follow(part evidence.Part, answersOf func(*evidence.Step) evidence.Answers, visit func(onset)) {
	type thread struct {
		id    evidence.ID
		cause evidence.Cause
		field string
	}
	began := map[thread]*evidence.Step{}
	for _, step := range q.answered(part) {
		answers, holding := answersOf(step), map[thread]*evidence.Step{}
		q.examined += answers.Asked
		if step.Gaps[part]+step.Gaps[evidence.API] != "" {
			holding = maps.Clone(began)
		}
		for _, problem := range answers.Problems {
			id, fields := evidence.IDOf(problem.Object), problem.Fields
			if len(fields) == 0 {
				fields = []string{""}
			}
			byStep := map[int][]string{}
			for _, field := range fields {
				key := thread{id, problem.Cause, field}
				if holding[key] = began[key]; began[key] == nil {
					holding[key] = step
				}
				byStep[holding[key].Number] = append(byStep[holding[key].Number], field)
			}
			for _, number := range slices.Sorted(maps.Keys(byStep)) {
				o := onset{Problem: problem, step: step, first: q.Steps[number-1], born: true}
				o.Fields = slices.DeleteFunc(byStep[number], func(field string) bool { return field == "" })
				if number > 1 {
					before := q.Steps[number-2]
					if o.born = q.view(before).Named(id) == nil; !o.born && before.Gaps[part] != "" {
						q.addGap(step.Number, "%s has a problem, and could not be tried before step %d: %s", id, number, before.Gaps[part])
						continue
					}
				}
				visit(o)
			}
		}
		began = holding
	}
}

// reportOnset reports a problem as a state, and as preexisting unless a step under test brought it. An object that is born
// with it counts only in an upgrade. The caller may fill in the rest.
func (q *pass) reportOnset(o onset, message string) *violation {
	object := o.Object
	if object.Detail = string(o.Words); object.Detail == "" {
		object.Detail = few(o.Fields)
	}
	return q.report(violation{
		step: o.step.Number, since: o.first.Number, lasting: true, object: object, message: message,
		preexisting: !q.underTest(o.first) || o.born && !q.upgrades(o.first),
		output:      q.warningsAbout(o.step, q.view(o.step).Named(evidence.IDOf(object))),
	})
}

// few lists the first of some items, and counts the rest.
func few(items []string) string {
	const limit = 5
	if len(items) > limit+1 {
		return fmt.Sprintf("%s and %d more", list(items[:limit]), len(items)-limit)
	}
	return list(items)
}

// warningsAbout quotes a step's Warning events about an object and all that it owns.
func (q *pass) warningsAbout(step *evidence.Step, object *evidence.Object) evidence.Quote {
	const limit = 3
	if q.warnings[step.Number] == nil {
		q.warnings[step.Number] = map[string][]string{}
		for _, warning := range step.Warnings {
			about := q.view(step).WithUID(warning.About)
			for _, one := range ownerChain(q.view(step), about) {
				line := fmt.Sprintf("event on %s: %s", about.ID, warning.Words)
				q.warnings[step.Number][one.UID] = append(q.warnings[step.Number][one.UID], line)
			}
		}
	}
	if object == nil {
		return ""
	}
	lines := q.warnings[step.Number][object.UID]
	return evidence.Quote(strings.Join(lines[:min(len(lines), limit)], "\n"))
}
