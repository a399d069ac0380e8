package judge

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// healthy returns three steps of a minute each, in which every rule has all that it needs and finds nothing.
func healthy() *evidence.Run {
	run := &evidence.Run{
		Edition: evidence.Edition, Members: 1, Twin: &evidence.Twin{},
		Traffic: &evidence.Traffic{APIBudget: time.Hour, WorkloadBudget: time.Hour, Endpoints: []int{evidence.Balancer}},
	}
	run.Traffic.Watches = []evidence.Watch{{From: 1, To: 30, Seen: []int64{10, 20, 30}}}
	for number := 1; number <= 3; number++ {
		step := &evidence.Step{
			Step:      reports.Step{Number: number, Outcome: reports.Done},
			Processes: []evidence.Process{{Name: "apiserver 1", Running: "1.34.3"}},
		}
		step.Began = epoch.Add(time.Duration(number-1) * time.Minute)
		step.Ended, step.Revision, step.Servers = step.Began.Add(time.Minute), int64(10*number), []*evidence.Server{serving("Gadget")}
		run.Steps = append(run.Steps, step)
		run.Traffic.Writes = append(run.Traffic.Writes, evidence.Write{
			Name: fmt.Sprint("w", number), Step: number, Answer: evidence.Acknowledged, Revision: step.Revision,
		})
	}
	return run
}

// serving returns a server that stores some kinds of the group toys.test as v1.
func serving(kinds ...string) *evidence.Server {
	server := &evidence.Server{Member: 1, Version: "1.34.3", Unreadable: map[string]evidence.Quote{}}
	for _, kind := range kinds {
		server.Resources = append(server.Resources, evidence.Resource{
			Group: "toys.test", Kind: kind, Plural: kind + "s", Versions: []string{"v1"},
			StorageHash: evidence.StorageHash("toys.test", "v1", kind),
		})
	}
	return server
}

// store puts an object in the twin, and in some steps. Its key is its name.
func store(run *evidence.Run, kind, name, version string, steps ...int) *evidence.Object {
	object := &evidence.Object{ID: evidence.ID{Group: "toys.test", Kind: kind, Name: name}, Key: name, Version: version, Encoding: "json"}
	if kind == "Gadget" {
		object.Resource = "Gadgets.toys.test"
	}
	run.Twin.Objects = append(run.Twin.Objects, object)
	for _, number := range steps {
		run.Steps[number-1].Objects = append(run.Steps[number-1].Objects, object)
	}
	return object
}

// spoil changes a healthy run.
type spoil func(*evidence.Run)

func spoiled(spoils ...spoil) *evidence.Run {
	run := healthy()
	for _, s := range spoils {
		s(run)
	}
	return run
}

func aNote(run *evidence.Run)    { store(run, "Gadget", "stale", "v1beta1", 1) }
func aWarning(run *evidence.Run) { store(run, "Widget", "unserved", "v1", 2).UID = "unserved" }

// anError is one that explains no gap.
func anError(run *evidence.Run) { run.Steps[0].Processes[0].Asked = "1.33.4" }

// undecodable is an error that can explain a gap.
func undecodable(name string, steps ...int) spoil {
	return func(run *evidence.Run) {
		store(run, "Gadget", name, "v1", steps...)
		for _, number := range steps {
			run.Steps[number-1].Servers[0].Unreadable[name] = "cannot decode"
		}
	}
}

func gap(step int, part evidence.Part) spoil {
	return func(run *evidence.Run) { run.Steps[step-1].AddGap(part, fmt.Errorf("no %s", part)) }
}

// refusedUpdate ends the path in step 2.
func refusedUpdate(run *evidence.Run) {
	run.Steps[1].Outcome, run.Steps[1].Refusal = reports.Refused, &evidence.Refusal{
		Message: "apply failed", Object: &reports.Object{Name: "a"}, Update: true,
	}
	run.Steps[2], run.Twin = &evidence.Step{Step: reports.Step{Number: 3, Outcome: reports.NotRun}}, nil
}

func checkOf(t *testing.T, result *reports.Result, rule string) reports.Check {
	t.Helper()
	i := slices.IndexFunc(result.Checks, func(c reports.Check) bool { return c.Rule == rule })
	if i < 0 {
		t.Fatalf("the result has no check %s", rule)
	}
	return result.Checks[i]
}
