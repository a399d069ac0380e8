package judge

import (
	"fmt"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// upgraded makes step 2 an upgrade, after which an earlier apiserver that knows no Widgets is tried.
func upgraded(run *evidence.Run) {
	run.RollbackCheck, run.Steps[1].Moves = true, true
	for _, step := range run.Steps[1:] {
		step.Servers, step.Trial = []*evidence.Server{serving("Gadget", "Widget")}, &evidence.RollbackTrial{
			Version: "1.33.4", Since: 2, Server: serving("Gadget"),
		}
	}
	store(run, "Gadget", "old", "v1", 1, 2, 3)
}

func newKind(steps ...int) spoil {
	return func(run *evidence.Run) { store(run, "Widget", "new", "v1", steps...) }
}

func TestRollback(t *testing.T) {
	trial := func(step int, change func(*evidence.RollbackTrial)) spoil {
		return func(run *evidence.Run) { change(run.Steps[step-1].Trial) }
	}
	untried := trial(2, func(t *evidence.RollbackTrial) { t.Server, t.Gap = nil, "no room" })
	for _, test := range []struct {
		name string
		run  *evidence.Run
		// want is the answer, its step, its objects and its reason.
		want         string
		inconclusive bool
	}{
		{name: "not asked", run: healthy(), want: "unknown 0 []"},
		{name: "no upgrade", run: spoiled(func(run *evidence.Run) {
			run.RollbackCheck = true
		}), want: "unknown 0 [] no step followed an upgrade"},
		{name: "all can be read", run: spoiled(upgraded), want: "yes 0 []"},
		{name: "a new kind", run: spoiled(upgraded, newKind(3)), want: "no 3 [new unserved]"},
		{name: "a new kind that Kubernetes made for itself", run: spoiled(upgraded, newKind(2, 3), func(run *evidence.Run) {
			run.Steps[1].Objects[1].UID = "1"
			run.Steps[1].Requests = []evidence.Request{{Verb: "create", Name: "new", User: "system:apiserver"}}
		}), want: "yes 0 []"},
		{name: "the first such step counts", run: spoiled(upgraded, newKind(2)), want: "no 2 [new unserved]"},
		{name: "it was unserved before the upgrade too", run: spoiled(upgraded, newKind(1, 2, 3)), want: "yes 0 []"},
		{name: "a new encoding", run: spoiled(upgraded, trial(3, func(t *evidence.RollbackTrial) {
			t.Server.Unreadable["old"] = "no kind"
		})), want: "no 3 [old unreadable: no kind]"},
		{name: "it does not start", run: spoiled(upgraded, trial(2, func(t *evidence.RollbackTrial) {
			t.Server, t.Failure = nil, &evidence.Failure{Cause: "exited"}
		})),
			want: "no 2 [] the apiserver of 1.33.4 exited"},
		{name: "the path was refused", run: spoiled(upgraded, refusedUpdate), want: "unknown 0 [] the path did not reach its end"},
		{name: "a trial could not be made", run: spoiled(upgraded, untried), want: "unknown 0 [] step 2 could not be tried: no room",
			inconclusive: true},
		{name: "a later error does not explain that", run: spoiled(upgraded, untried, undecodable("a", 3)),
			want: "unknown 0 [] step 2 could not be tried: no room", inconclusive: true},
		{name: "there was no census to copy", run: spoiled(upgraded, gap(3, evidence.Census), func(run *evidence.Run) {
			run.Steps[2].Trial = nil
		}),
			want: "unknown 0 [] step 3 could not be tried: no census", inconclusive: true},
		{name: "it did not say what it serves", run: spoiled(upgraded, newKind(3), trial(3, func(t *evidence.RollbackTrial) {
			t.Server.Undiscovered = []string{"toys.test"}
		})),
			want: "unknown 0 [] step 3 could not be tried: discovery failed for the group toys.test", inconclusive: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := Run(test.run)
			if got := spell(result.Rollback); got != test.want || result.Conclusive == test.inconclusive {
				t.Errorf("got %q, conclusive %t; want %q", got, result.Conclusive, test.want)
			}
		})
	}
}

func spell(answer reports.Rollback) string {
	var objects []string
	for _, object := range answer.Objects {
		objects = append(objects, object.Name, object.Detail)
	}
	text := fmt.Sprintf("%s %d %v", answer.Possible, answer.LostAtStep, objects)
	if answer.Reason != "" {
		text += " " + answer.Reason
	}
	return text
}
