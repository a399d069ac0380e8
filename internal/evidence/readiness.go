package evidence

import (
	"cmp"
	"slices"

	"github.com/switchback-k8s/switchback/reports"
)

// Replayable reports whether every write to a pod in a step is on record, and could be read.
func (s *Step) Replayable(before *Step) bool {
	encrypted := slices.ContainsFunc(s.Objects, func(o *Object) bool {
		return o.Is("", "Pod") && o.Encoding == Encrypted
	})
	return !encrypted && before.Gaps[API]+s.Gaps[Census]+s.Gaps[Journal] == ""
}

// Readiness follows the Ready pods through a step's writes to etcd, so that no dip is too short to be seen.
// It is by the workloads' UIDs. A pod on a deleted node is not Ready, whatever its status still says.
func (s *Step) Readiness(before *Step) map[string]*reports.Readiness {
	earlier, later := before.View(), s.View()
	type member struct{ workload, uid string }
	lows, ready, onNode := map[string]*reports.Readiness{}, map[string]map[string]bool{}, map[string][]member{}
	add := func(workload, pod *Object) {
		ready[workload.UID][pod.UID], onNode[pod.Node] = true, append(onNode[pod.Node], member{workload.UID, pod.UID})
	}
	dip := func(workload string) { lows[workload].Lowest = min(lows[workload].Lowest, len(ready[workload])) }
	for _, pod := range before.Objects {
		workload := earlier.Workload(pod)
		if workload == nil || !pod.Ready || workload.Is("batch", "Job") {
			continue
		}
		if lows[workload.UID] == nil {
			lows[workload.UID] = &reports.Readiness{Workload: workload.Reported(""), Step: s.Number}
			ready[workload.UID] = map[string]bool{}
		}
		add(workload, pod)
		lows[workload.UID].Before++
		lows[workload.UID].Lowest++
	}
	for _, change := range s.Changes {
		object, deleted := &change.Object, change.Operation == Deleted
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
