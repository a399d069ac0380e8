package judge

import (
	"slices"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func TestLowestReady(t *testing.T) {
	db := &evidence.Object{ID: evidence.ID{Group: "apps", Kind: "StatefulSet", Name: "db"}, Version: "v1", Meta: evidence.Meta{UID: "db"}}
	pod := func(uid, node string, ready bool) *evidence.Object {
		meta := evidence.Meta{UID: uid, Owners: []evidence.Owner{{UID: db.UID, Controller: true}}}
		return &evidence.Object{ID: evidence.ID{Kind: "Pod", Name: uid}, Meta: meta, Facts: evidence.Facts{Node: node, Ready: ready}}
	}
	write := func(uid string, ready bool) evidence.Change {
		return evidence.Change{Operation: evidence.Updated, Object: *pod(uid, "n3", ready)}
	}
	vacating := func(changes ...evidence.Change) evidence.Step {
		return evidence.Step{Effects: evidence.Effects{Vacates: true}, Changes: changes}
	}
	dip := []evidence.Change{write("a", false), write("d", true)}
	const unmeasured = -1
	for name, example := range map[string]struct {
		step   evidence.Step
		lowest int
	}{
		"one at a time":       {vacating(write("a", false), write("d", true), write("b", false), write("e", true)), 2},
		"two at once":         {vacating(write("a", false), write("b", false), write("d", true), write("e", true)), 1},
		"surge":               {vacating(write("d", true), write("a", false)), 3},
		"deleted while Ready": {vacating(evidence.Change{Operation: evidence.Deleted, Object: *pod("a", "n1", true)}), 2},
		"their node is deleted": {vacating(evidence.Change{
			Operation: evidence.Deleted, Object: evidence.Object{ID: evidence.ID{Kind: "Node", Name: "n1"}},
		}), 1},
		"a backend's own drain": {evidence.Step{Changes: dip, Requests: []evidence.Request{{Subresource: "eviction"}}}, 2},
		"no pod had to move":    {evidence.Step{Changes: dip}, unmeasured},
		"writes were missed": {evidence.Step{
			Effects: evidence.Effects{Vacates: true}, Gaps: map[evidence.Part]evidence.Quote{evidence.Journal: "compacted"},
		}, unmeasured},
	} {
		t.Run(name, func(t *testing.T) {
			before := &evidence.Step{
				State: evidence.State{Objects: []*evidence.Object{db, pod("a", "n1", true), pod("b", "n1", true), pod("c", "n2", true)}},
			}
			example.step.Number, example.step.Objects = 2, []*evidence.Object{db}
			var want []reports.Readiness
			if example.lowest != unmeasured {
				want = []reports.Readiness{{Workload: db.Reported(""), Step: 2, Before: 3, Lowest: example.lowest}}
			}
			if got := lowestReady(&evidence.Run{Steps: []*evidence.Step{before, &example.step}}); !slices.Equal(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}
