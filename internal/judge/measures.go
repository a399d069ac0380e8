package judge

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// steps adds each step's downtime and versions.
func steps(run *evidence.Run) []reports.Step {
	var all []reports.Step
	for _, step := range run.Steps {
		down := map[bool]time.Duration{}
		if run.Traffic != nil && !step.Began.IsZero() {
			for _, outage := range run.Traffic.Outages {
				down[outage.Workload] += outage.During(step)
			}
		}
		measured := step.Step
		measured.APIDowntimeSeconds = float64(down[false].Milliseconds()) / 1000
		measured.WorkloadDowntimeSeconds = float64(down[true].Milliseconds()) / 1000
		measured.Running = running(step.Processes)
		all = append(all, measured)
	}
	return all
}

func running(processes []evidence.Process) []reports.Running {
	var counts []reports.Running
	for _, process := range processes {
		component, _, _ := strings.Cut(process.Name, " ")
		if component == "release" {
			component = process.Name
		}
		i := slices.IndexFunc(counts, func(r reports.Running) bool { return r.Component == component && r.Version == process.Version() })
		if i < 0 {
			i, counts = len(counts), append(counts, reports.Running{Component: component, Version: process.Version()})
		}
		counts[i].Count++
	}
	return counts
}

// storage counts each resource's objects by step and stored version.
func storage(run *evidence.Run) []reports.StorageRow {
	rows := map[string][]reports.StorageCount{}
	for _, step := range run.Steps {
		for _, object := range step.Objects {
			resource := cmp.Or(object.Resource, strings.TrimSuffix(object.Kind+"."+object.Group, "."))
			version := object.Version
			if !object.ShowsVersion() {
				version = object.Encoding
			}
			i := slices.IndexFunc(rows[resource], func(c reports.StorageCount) bool {
				return c.Step == step.Number && c.Version == version
			})
			if i < 0 {
				i, rows[resource] = len(rows[resource]), append(rows[resource], reports.StorageCount{Step: step.Number, Version: version})
			}
			rows[resource][i].Objects++
		}
	}
	var table []reports.StorageRow
	for _, resource := range slices.Sorted(maps.Keys(rows)) {
		slices.SortFunc(rows[resource], func(a, b reports.StorageCount) int {
			return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Version, b.Version))
		})
		table = append(table, reports.StorageRow{Resource: resource, Counts: rows[resource]})
	}
	return table
}

// coverage compares the built-in stored resources that were served at any step with those that held an object at any step.
func coverage(run *evidence.Run) *reports.Coverage {
	served, held, custom := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, step := range run.Steps {
		for _, object := range step.Objects {
			held[object.Resource] = true
			if object.Is("apiextensions.k8s.io", "CustomResourceDefinition") {
				custom[object.Name] = true
			}
		}
		for _, server := range step.Servers {
			for _, resource := range server.Resources {
				if resource.StorageHash != "" {
					served[resource.Name()] = true
				}
			}
		}
	}
	maps.DeleteFunc(served, func(name string, _ bool) bool { return custom[name] })
	if len(served) == 0 {
		return nil
	}
	uncovered := slices.DeleteFunc(slices.Sorted(maps.Keys(served)), func(name string) bool { return held[name] })
	return &reports.Coverage{Served: len(served), Covered: len(served) - len(uncovered), Uncovered: uncovered}
}

func traffic(run *evidence.Run) *reports.Traffic {
	history := run.Traffic
	if history == nil {
		return nil
	}
	answers := map[evidence.Answer]int{}
	counts := &reports.Traffic{Reads: history.Reads, WorkloadRequests: history.WorkloadRequests}
	for _, write := range history.Writes {
		answers[write.Answer]++
		if run.GivenUp(write) {
			counts.GivenUp = append(counts.GivenUp, write.Name)
		}
	}
	for _, watch := range history.Watches {
		if watch.From > 0 {
			counts.WatchEvents += len(watch.Seen)
		}
	}
	counts.Acknowledged, counts.Refused, counts.Unknown = answers[evidence.Acknowledged], answers[evidence.Rejected],
		answers[evidence.Unknown]
	return counts
}
