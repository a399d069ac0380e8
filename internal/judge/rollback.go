package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/reports"
)

// rollback finds the point of no return. It also returns the step, if any, whose trial was due and proves nothing.
func rollback(run *evidence.Run) (answer reports.Rollback, untried int) {
	answer = reports.Rollback{Possible: reports.Unknown, Objects: []reports.Object{}}
	if !run.RollbackCheck {
		return answer, 0
	}
	answer.Reason = "no step followed an upgrade"
	for _, step := range run.Steps {
		// Without a census there was nothing to copy.
		trial, gap := step.Trial, step.Gaps[evidence.Census]
		if trial != nil {
			answer.To, gap = trial.Version, cmp.Or(trial.Gap, evidence.Quote(undiscovered(step)))
			if lost := lostTo(run, step); len(lost) > 0 || trial.Failure != nil {
				answer.Possible, answer.LostAtStep, answer.Reason = reports.No, step.Number, ""
				answer.Objects = append(answer.Objects, lost...)
				if trial.Failure != nil {
					answer.Reason = fmt.Sprintf("the apiserver of %s %s", trial.Version, trial.Failure.Cause)
				}
				return answer, 0
			}
			answer.Possible, answer.Reason = reports.Yes, ""
		}
		if gap != "" && (answer.To != "" || step.Moves) {
			answer.Possible, answer.Reason = reports.Unknown, fmt.Sprintf("step %d could not be tried: %s", step.Number, gap)
			return answer, step.Number
		}
	}
	if last := run.Steps[len(run.Steps)-1]; last.Outcome != reports.Done {
		answer.Possible, answer.Reason = reports.Unknown, "the path did not reach its end"
	}
	return answer, 0
}

// trials goes on where rollback stops at the first no.
func trials(run *evidence.Run) (all []reports.WayBack) {
	for _, step := range run.Steps {
		if step.Trial == nil {
			continue
		}
		trial := reports.WayBack{Step: step.Number, To: step.Trial.Version, Possible: reports.Yes, Objects: lostTo(run, step)}
		if len(trial.Objects) > 0 || step.Trial.Failure != nil {
			trial.Possible = reports.No
		} else if step.Trial.Gap != "" || undiscovered(step) != "" {
			trial.Possible = reports.Unknown
		}
		all = append(all, trial)
	}
	return all
}

// undiscovered names a group of stored objects for which the earlier apiserver did not say what it serves.
func undiscovered(step *evidence.Step) string {
	server := step.Trial.Server
	for _, object := range step.Objects {
		if server != nil && slices.Contains(server.Undiscovered, object.Group) && server.Resource(object.Group, object.Kind) == nil {
			return "discovery failed for the group " + object.Group
		}
	}
	return ""
}

// lostTo lists what the earlier apiserver could not read or serve, leaving out what it could not before the upgrade either.
// Nor does it miss what a later Kubernetes made for itself in an API that it does not serve.
func lostTo(run *evidence.Run, step *evidence.Step) []reports.Object {
	trial := step.Trial
	if trial.Server == nil {
		return nil
	}
	earlier := evidence.State{Servers: []*evidence.Server{trial.Server}}.View()
	before := run.Steps[max(0, trial.Since-2)].View()
	own := rules.KubernetesOwn(run)
	var lost []reports.Object
	for _, object := range step.Objects {
		if was := before.Named(object.ID); was != nil && (before.Unserved(was) || before.Unreadable(was)) {
			continue
		}
		if earlier.Unreadable(object) {
			lost = append(lost, object.Reported("unreadable: "+string(trial.Server.Unreadable[object.Key])))
		} else if earlier.Unserved(object) && !own(object, step) {
			lost = append(lost, object.Reported("unserved"))
		}
	}
	return lost
}
