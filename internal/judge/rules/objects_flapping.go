package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var objectsFlapping = Rule{
	Name: "objects/flapping", Severity: reports.Warning,
	Headline: "components fight over objects",
	Summary:  "components fight over an object",
	Doc: `Two programs that want different things of one object undo each other's writes for ever. The rule reads every write to etcd,
and fires when, within one step, an object is deleted and created twice over, or goes back three times between the same two contents,
and the audit log shows at least two clients writing it.

Status, leases, events and pods with a controller are exempt. So are endpoints in a step that restarts components, since they follow
whatever comes and goes. Some reconcilers run once a minute, so use a hold step to give them time.`,
	Remedy: "Keep the time in which both run as short as you can, or make one of them leave the object alone.",
	unit:   "writes to etcd",
	check: func(q *pass) {
		for _, step := range q.having(evidence.Census, evidence.Journal, evidence.Audit) {
			histories := map[string][]evidence.Change{}
			for _, change := range step.Changes {
				q.examined++
				histories[change.Object.Key] = append(histories[change.Object.Key], change)
			}
			requests := q.auditIndex(step)
			for _, key := range slices.Sorted(maps.Keys(histories)) {
				object := histories[key][0].Object
				if serving := q.view(step).Serving(object.Group, object.Kind); len(serving) > 0 {
					object.Resource = serving[0].Name()
				}
				how, clients := undoing(histories[key]), writers(requests.about(&object))
				if how != "" && len(clients) > 1 && !churns(&object, step) {
					q.event(step.Number, object.Reported(how), "these clients undo each other's writes: %s", list(clients))
				}
			}
		}
	},
}

// churns reports whether an object goes round in circles in the normal course of a step.
func churns(object *evidence.Object, step *evidence.Step) bool {
	endpoints := object.Is("", "Endpoints") || object.Is("discovery.k8s.io", "EndpointSlice")
	return endpoints && step.Restarts || object.Is("", "Pod") && object.ControllerIndex() >= 0
}

// undoing describes how an object's history goes round in circles, or returns "".
func undoing(history []evidence.Change) string {
	counts, seen := map[evidence.Operation]int{}, map[string]bool{}
	// An object that leaves one content for a different one each time, as Endpoints do in a rolling restart, is not fought over.
	between := map[[2]string]int{}
	reverts, last := 0, ""
	for _, change := range history {
		counts[change.Operation]++
		if change.Operation == evidence.Updated && change.Content != last && seen[change.Content] {
			pair := [2]string{min(last, change.Content), max(last, change.Content)}
			between[pair]++
			reverts = max(reverts, between[pair])
		}
		last, seen[change.Content] = change.Content, true
	}
	switch cycles := min(counts[evidence.Created], counts[evidence.Deleted]); {
	case cycles >= 2:
		return fmt.Sprintf("deleted and created %d times", cycles)
	case reverts >= 3:
		return fmt.Sprintf("changed back %d times", reverts)
	}
	return ""
}

func writers(requests []evidence.Request) []string {
	clients := map[string]bool{}
	for _, request := range requests {
		if request.Agent != evidence.HarnessAgent {
			clients[request.Client()] = true
		}
	}
	return slices.Sorted(maps.Keys(clients))
}
