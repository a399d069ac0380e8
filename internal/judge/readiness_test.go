package judge

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func TestLowestReady(t *testing.T) {
	workload := &evidence.Object{ID: evidence.ID{Group: "apps", Kind: "StatefulSet", Name: "db"}, Meta: evidence.Meta{UID: "db"}}
	pod := func(uid, node string) *evidence.Object {
		return &evidence.Object{
			ID: evidence.ID{Kind: "Pod", Name: uid}, Facts: evidence.Facts{Node: node, Ready: true},
			Meta: evidence.Meta{UID: uid, Owners: []evidence.Owner{{UID: "db", Controller: true}}},
		}
	}
	goes := func(object *evidence.Object) evidence.Change {
		return evidence.Change{Operation: evidence.Deleted, Object: *object}
	}
	comes := func(object *evidence.Object) evidence.Change {
		return evidence.Change{Operation: evidence.Created, Object: *object}
	}
	node := func(name string) *evidence.Object { return &evidence.Object{ID: evidence.ID{Kind: "Node", Name: name}} }
	a, b, c := pod("a", "n1"), pod("b", "n2"), pod("c", "n3")
	for _, test := range []struct {
		changes []evidence.Change
		want    int
	}{
		{[]evidence.Change{comes(c), goes(a), goes(node("n1"))}, 2},
		{[]evidence.Change{goes(a), comes(c), goes(b)}, 1},
		{[]evidence.Change{comes(c), goes(node("n1")), goes(node("n2")), goes(node("n3"))}, 0},
	} {
		run := healthy()
		run.Steps[0].Objects = []*evidence.Object{workload, a, b}
		run.Steps[1].Objects, run.Steps[1].Changes, run.Steps[1].Vacates = []*evidence.Object{workload}, test.changes, true
		same(t, lowestReady(run), []reports.Readiness{{Workload: workload.Reported(""), Step: 2, Before: 2, Lowest: test.want}})
	}
}
