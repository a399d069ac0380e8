package judge

import (
	"reflect"
	"testing"
	"time"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestStorageTable(t *testing.T) {
	run := healthy()
	store(run, "Gadget", "a", "v1beta1", 1, 2)
	store(run, "Gadget", "b", "v1beta1", 1)
	store(run, "Gadget", "b", "v1", 2)
	store(run, "Gadget", "c", "v1", 3).Encoding = evidence.Encrypted
	store(run, "Widget", "never-served", "v1", 3)
	same(t, Run(run).Storage, []reports.StorageRow{
		{Resource: "Gadgets.toys.test", Counts: []reports.StorageCount{
			{Step: 1, Version: "v1beta1", Objects: 2}, {Step: 2, Version: "v1", Objects: 1}, {Step: 2, Version: "v1beta1", Objects: 1},
			{Step: 3, Version: "encrypted", Objects: 1},
		}},
		{Resource: "Widget.toys.test", Counts: []reports.StorageCount{{Step: 3, Version: "v1", Objects: 1}}},
	})
}

func TestCoverageCountsBuiltInStoredResourcesOfAnyStep(t *testing.T) {
	run := healthy()
	store(run, "Gadget", "a", "v1", 1)
	store(run, "CustomResourceDefinition", "Customs.toys.test", "v1", 2).Group = "apiextensions.k8s.io"
	later := serving("Review", "Gadget", "Widget", "Custom")
	later.Resources[0].StorageHash = ""
	run.Steps[1].Servers[0] = later
	same(t, Run(run).Coverage, &reports.Coverage{Served: 2, Covered: 1, Uncovered: []string{"Widgets.toys.test"}})
}

func TestDowntimeIsSharedOutAmongSteps(t *testing.T) {
	run := spoiled(refusedUpdate)
	at := func(seconds int) time.Time { return epoch.Add(time.Duration(seconds) * time.Second) }
	run.Traffic.Outages = []evidence.Outage{
		{From: at(58), To: at(63)}, {From: at(70), To: at(71)}, {Workload: true, From: at(110), To: at(130)},
	}
	var got [][2]float64
	for _, step := range Run(run).Steps {
		got = append(got, [2]float64{step.APIDowntimeSeconds, step.WorkloadDowntimeSeconds})
	}
	same(t, got, [][2]float64{{2, 0}, {4, 10}, {0, 0}})
}

func TestWritesThatARestoreGaveUpAreCountedAndNoFinding(t *testing.T) {
	run := healthy()
	history := run.Traffic
	run.Steps[2].RestoredTo, history.Writes[1].GoneAt, history.Reads = 15, 3, 7
	history.Writes = append(history.Writes, evidence.Write{Answer: evidence.Rejected}, evidence.Write{Answer: evidence.Unknown},
		evidence.Write{Answer: evidence.Unknown})
	history.Watches = append(history.Watches, evidence.Watch{To: 10, Seen: []int64{10}})
	result := Run(run)
	same(t, result.Traffic, &reports.Traffic{Acknowledged: 3, Refused: 1, Unknown: 2, Reads: 7, WatchEvents: 3, GivenUp: []string{"w2"}})
	same(t, result.Verdict, reports.Pass)
}
