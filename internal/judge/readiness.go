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
		if !step.Vacates && !evicted || !step.Replayable(before) {
			continue
		}
		for _, r := range step.Readiness(before) {
			if earlier, known := worst[r.Workload]; !known || r.Lowest < earlier.Lowest {
				worst[r.Workload] = *r
			}
		}
	}
	return slices.SortedFunc(maps.Values(worst), func(a, b reports.Readiness) int {
		return cmp.Or(cmp.Compare(a.Lowest, b.Lowest), cmp.Compare(a.Workload.String(), b.Workload.String()))
	})
}
