package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// underTest reports whether what breaks in a step is a finding. It is not if the step only wrote the scenario's own objects,
// as it would to set the scene.
func (q *pass) underTest(step *evidence.Step) bool {
	if q.Edition < evidence.WithOutlook {
		return step.Moves
	}
	if _, known := q.tested[step]; !known {
		q.tested[step] = step.Number > 1 && (step.Reconfigures() || step.Rewrite != nil || !wrote(step))
	}
	return q.tested[step]
}

func wrote(step *evidence.Step) bool {
	return step.Opaque || step.Vacates || step.Withdraws ||
		slices.ContainsFunc(step.Requests, func(r evidence.Request) bool { return r.Agent == evidence.HarnessAgent })
}

// upgrades reports whether a step moves Kubernetes, or a release that was installed already.
func (q *pass) upgrades(step *evidence.Step) bool {
	return step.Moves || step.Installs && q.previousInstall(step) != nil || step.Opaque && step.Wrote(func(id evidence.ID) bool {
		return id.IsHelmRecord() && !strings.HasSuffix(id.Name, ".v1")
	})
}

// FailedInSetup reports whether a refusal ended the path while it only put things in place for later steps.
func FailedInSetup(run *evidence.Run) bool {
	q := newPass(run, Rule{})
	steps := q.observed()
	return len(steps) > 0 && len(steps) < len(run.Steps) && steps[len(steps)-1].Outcome == reports.Refused &&
		!slices.ContainsFunc(steps, func(step *evidence.Step) bool {
			return step.Number > 1 && (q.upgrades(step) || step.Restarts || step.Vacates || step.Withdraws && !step.Installs)
		})
}

func uninstalls(step *evidence.Step) bool { return step.Release != "" && !step.Installs }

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

// mustPreserve reports whether a step under test was meant to leave all in place. An uninstall and a restore are not,
// and nor is a command that only deletes CRDs, webhooks or Helm's records.
func (q *pass) mustPreserve(step *evidence.Step) bool {
	if _, known := q.preserving[step]; !known {
		did := func(operation evidence.Operation) bool {
			return slices.ContainsFunc(step.Changes, func(c evidence.Change) bool {
				return c.Operation == operation && c.Object.Configures()
			})
		}
		removes := step.Withdraws && !step.Installs || step.Opaque && did(evidence.Deleted) && !did(evidence.Created)
		q.preserving[step] = q.underTest(step) && !removes && step.RestoredTo == 0
	}
	return q.preserving[step]
}

// successors names the nodes that are there to take over from those which a step vacates. There are none unless more node groups have
// been added than were removed before, since a cluster may just as well shrink.
func (q *pass) successors(step *evidence.Step) (nodes []string) {
	if !step.Vacates {
		return nil
	}
	spare := 0
	for _, one := range q.Steps[1:step.Number] {
		joins := slices.ContainsFunc(one.Changes, func(c evidence.Change) bool {
			return c.Operation == evidence.Created && c.Object.Is("", "Node")
		})
		if joins {
			spare++
		}
		if one != step && one.Vacates && one.Withdraws {
			spare = max(0, spare-1)
		}
	}
	for _, node := range step.Objects {
		if spare > 0 && node.Is("", "Node") && !node.Cordoned && q.createdIn(node, step).Number > 1 {
			nodes = append(nodes, node.Name)
		}
	}
	return nodes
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
	// born is whether the object had it from when it was first seen, and split whether the members disagreed when it began.
	born, split bool
}

// thread is one problem of one object, from step to step.
type thread struct {
	id    evidence.ID
	cause evidence.Cause
	field string
	// ofKind, if set, makes it that of all the objects of this kind that the object owns.
	ofKind string
}

// origin is where a thread began.
type origin struct {
	step        *evidence.Step
	born, split bool
}

// follow calls visit for each problem after each step. A step's answers may be partial: what they show still counts.
// An object that replaces another of the same owner carries on that one's problems.
func (q *pass) follow(part evidence.Part, answersOf func(*evidence.Step) evidence.Answers, visit func(onset)) {
	began := map[thread]origin{}
	for _, step := range q.answered(part) {
		answers, holding := answersOf(step), map[thread]origin{}
		q.examined += answers.Asked
		if step.Gaps[part]+step.Gaps[evidence.API] != "" {
			holding = maps.Clone(began)
		}
		for _, problem := range answers.Problems {
			id := evidence.IDOf(problem.Object)
			born := step.Number == 1 || q.view(q.Steps[step.Number-2]).Named(id) == nil
			family := thread{id: id, cause: problem.Cause, ofKind: id.Kind}
			if line := ownerChain(q.view(step), q.view(step).Named(id)); len(line) > 0 {
				family.id = line[len(line)-1].ID
			}
			fields := problem.Fields
			if len(fields) == 0 {
				fields = []string{""}
			}
			var onsets []onset
			for _, field := range fields {
				own := thread{id: id, cause: problem.Cause, field: field}
				from := began[own]
				if family.field = field; from.step == nil && born {
					from = began[family]
				}
				from = cmp.Or(from, origin{step, born, problem.Split})
				holding[own], holding[family] = from, from
				i := slices.IndexFunc(onsets, func(o onset) bool { return o.first == from.step })
				if i < 0 {
					i = len(onsets)
					onsets = append(onsets, onset{Problem: problem, step: step, first: from.step, born: from.born, split: from.split})
					onsets[i].Fields = nil
				}
				if field != "" {
					onsets[i].Fields = append(onsets[i].Fields, field)
				}
			}
			for _, o := range onsets {
				if why := q.Steps[max(0, o.first.Number-2)].Gaps[part]; !o.born && why != "" {
					q.addGap(step.Number, "%s has a problem, and could not be tried before step %d: %s", id, o.first.Number, why)
				} else {
					visit(o)
				}
			}
		}
		began = holding
	}
}

// reportOnset reports a problem as a state, and as preexisting unless a step under test brought it. An object that is born
// with it counts only in an upgrade. What members disagree on is the path's doing, once that has moved one. The caller may fill
// in the rest.
func (q *pass) reportOnset(o onset, message string) *violation {
	object := o.Object
	if object.Detail = string(o.Words); object.Detail == "" {
		object.Detail = few(o.Fields)
	}
	skewed := o.split && slices.ContainsFunc(q.Steps[:o.first.Number], func(step *evidence.Step) bool { return step.Moves })
	return q.report(violation{
		step: o.step.Number, since: o.first.Number, lasting: true, object: object, message: message,
		preexisting: !skewed && (!q.underTest(o.first) || o.born && !q.upgrades(o.first)),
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

// ownerRespecified reports whether the object that controls a workload got a new spec in a step, which may ask for another count.
func ownerRespecified(q *pass, before, step *evidence.Step, workload *evidence.Object) bool {
	owner := q.view(before).Controller(workload)
	return owner != nil && q.view(step).WithUID(owner.UID) != nil && q.view(step).WithUID(owner.UID).Spec != owner.Spec
}
