package judge

import (
	"cmp"
	"maps"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// lowestReady gives each workload's worst moment in the steps that took pods off nodes.
func lowestReady(run *evidence.Run) []reports.Readiness {
	worst := map[reports.Object]reports.Readiness{}
	for i := 1; i < len(run.Steps); i++ {
		before, step := run.Steps[i-1], run.Steps[i]
		evicted := slices.ContainsFunc(step.Requests, func(r evidence.Request) bool { return r.Subresource == "eviction" })
		if !step.Vacates && !evicted || !replayable(before, step) {
			continue
		}
		for _, r := range replay(before, step) {
			if earlier, known := worst[r.Workload]; !known || r.Lowest < earlier.Lowest {
				worst[r.Workload] = *r
			}
		}
	}
	return slices.SortedFunc(maps.Values(worst), func(a, b reports.Readiness) int {
		return cmp.Or(cmp.Compare(a.Lowest, b.Lowest), cmp.Compare(a.Workload.String(), b.Workload.String()))
	})
}

// replayable reports whether every write to a pod in a step is on record, and could be read.
func replayable(before, step *evidence.Step) bool {
	encrypted := slices.ContainsFunc(step.Objects, func(o *evidence.Object) bool {
		return o.Is("", "Pod") && o.Encoding == evidence.Encrypted
	})
	return !encrypted && before.Gaps[evidence.API]+step.Gaps[evidence.Census]+step.Gaps[evidence.Journal] == ""
}

// replay follows the Ready pods through a step's writes to etcd, so that no dip is too short to be seen.
// A pod on a deleted node is not Ready, whatever its status still says.
func replay(before, step *evidence.Step) map[string]*reports.Readiness {
	earlier, later := before.View(), step.View()
	type member struct{ workload, uid string }
	lows, ready, onNode := map[string]*reports.Readiness{}, map[string]map[string]bool{}, map[string][]member{}
	add := func(workload, pod *evidence.Object) {
		ready[workload.UID][pod.UID], onNode[pod.Node] = true, append(onNode[pod.Node], member{workload.UID, pod.UID})
	}
	dip := func(workload string) { lows[workload].Lowest = min(lows[workload].Lowest, len(ready[workload])) }
	for _, pod := range before.Objects {
		workload := earlier.Workload(pod)
		if workload == nil || !pod.Ready || workload.Is("batch", "Job") {
			continue
		}
		if lows[workload.UID] == nil {
			lows[workload.UID] = &reports.Readiness{Workload: workload.Reported(""), Step: step.Number}
			ready[workload.UID] = map[string]bool{}
		}
		add(workload, pod)
		lows[workload.UID].Before++
		lows[workload.UID].Lowest++
	}
	for _, change := range step.Changes {
		object, deleted := &change.Object, change.Operation == evidence.Deleted
		if workload := cmp.Or(later.Workload(object), earlier.Workload(object)); workload != nil && ready[workload.UID] != nil {
			if delete(ready[workload.UID], object.UID); object.Ready && !deleted {
				add(workload, object)
			}
			dip(workload.UID)
		}
		if deleted && object.Is("", "Node") {
			for _, pod := range onNode[object.Name] {
				delete(ready[pod.workload], pod.uid)
				dip(pod.workload)
			}
		}
	}
	return lows
}
