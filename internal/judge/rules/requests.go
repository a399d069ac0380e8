package rules

import (
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// auditIndex indexes one step's audited requests by what they were about.
type auditIndex map[target][]evidence.Request

type target struct{ resource, namespace, name string }

func (q *pass) auditIndex(step *evidence.Step) auditIndex {
	if t := q.auditIndexes[step.Number]; t != nil {
		return t
	}
	t := auditIndex{}
	q.auditIndexes[step.Number] = t
	for _, request := range step.Requests {
		key := target{request.Resource, request.Namespace, request.Name}
		t[key] = append(t[key], request)
	}
	return t
}

// about returns the requests that named an object.
func (t auditIndex) about(object *evidence.Object) []evidence.Request {
	return t[target{object.Resource, object.Namespace, object.Name}]
}

// removals returns the requests that may have removed an object, the likeliest first.
func (t auditIndex) removals(object *evidence.Object) []evidence.Request {
	requests := slices.Concat(t.about(object), t[target{object.Resource, object.Namespace, ""}])
	return slices.DeleteFunc(requests, func(r evidence.Request) bool { return !evicts(r) && !strings.HasPrefix(r.Verb, "delete") })
}

// creation returns the request that made an object, which may be an apply. The log has no name for one that the server was to name.
func (t auditIndex) creation(object *evidence.Object) (evidence.Request, bool) {
	requests := t.about(object)
	if object.GenerateName != "" {
		requests = slices.Concat(t[target{object.Resource, object.Namespace, ""}], requests)
	}
	i := slices.IndexFunc(requests, func(r evidence.Request) bool { return r.Subresource == "" && !strings.HasPrefix(r.Verb, "delete") })
	if i < 0 {
		return evidence.Request{}, false
	}
	return requests[i], true
}

// evictedOnPurpose reports whether a request is an eviction that the scenario called for: a step's own, a command's,
// or one from a node that was being drained.
func evictedOnPurpose(q *pass, step *evidence.Step, pod *evidence.Object, request evidence.Request) bool {
	if !evicts(request) {
		return false
	}
	node := q.view(step).Node(pod.Node)
	return request.Agent == evidence.HarnessAgent || byCommand(step, request) || node != nil && node.Cordoned || q.cordoned(step)[pod.Node]
}

// byCommand reports whether a request came from an exec step's own command.
func byCommand(step *evidence.Step, request evidence.Request) bool {
	return step.Opaque && !strings.HasPrefix(request.User, "system:") && !strings.HasPrefix(request.User, evidence.ControllerUser(""))
}

func (q *pass) cordoned(step *evidence.Step) map[string]bool {
	if q.cordons[step.Number] == nil {
		q.cordons[step.Number] = step.Cordoned()
	}
	return q.cordons[step.Number]
}

func evicts(request evidence.Request) bool { return request.Subresource == "eviction" }

// displacedOnPurpose reports whether a request to delete a pod only followed from what the scenario asked for: the scheduler made
// room in a step that wrote objects, or a NoExecute taint took effect, at once or later, on a node that the scenario had written.
func displacedOnPurpose(q *pass, step *evidence.Step, pod *evidence.Object, removal evidence.Request) bool {
	if step.Restarts || step.Vacates || step.Release != "" {
		return false
	}
	wrote := func(in *evidence.Step, requests []evidence.Request) bool {
		return slices.ContainsFunc(requests, func(r evidence.Request) bool {
			return !strings.HasPrefix(r.Verb, "delete") && (r.Agent == evidence.HarnessAgent || byCommand(in, r))
		})
	}
	if removal.User == "system:kube-scheduler" {
		return wrote(step, step.Requests)
	}
	node := &evidence.Object{ID: evidence.ID{Name: pod.Node}, Resource: "nodes"}
	return byController(removal, "node-controller") &&
		slices.ContainsFunc(q.Steps[:step.Number], func(in *evidence.Step) bool { return wrote(in, q.auditIndex(in).about(node)) })
}

// byController reports whether a request came from one of the named controllers of the controller-manager.
func byController(request evidence.Request, names ...string) bool {
	name, ok := strings.CutPrefix(request.User, "system:serviceaccount:kube-system:")
	return ok && slices.Contains(names, name)
}
