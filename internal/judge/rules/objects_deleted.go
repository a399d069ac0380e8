package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

const remade = "it was made again, with another UID"

var objectsDeleted = Rule{
	Name: "objects/deleted", Severity: reports.Error,
	Headline: "objects are deleted",
	Summary:  "a wanted object was deleted, even if it was recreated, or a release's tool deleted what it never made",
	Doc: `An object is wanted from when the scenario applies it until the scenario deletes it, while a release has it in its manifests,
and while it is protected. In a copy of a snapshot, so are its namespaces, CRDs and volumes, and the objects without an owner outside
kube-system, kube-public and kube-node-lease. Wanted objects are followed in etcd by UID, so one that was deleted and made again is
found too. The audit log names the client that deleted it.

A release's tool may delete what the release has wanted, what the tool or the release's controller has written, and whatever those
own. Deleting anything else is a finding, wanted or not. So is deleting a namespace or CRD that takes wanted objects with it, unless a
delete step or an uninstall did, and so is a protected object that is still there, but is denied to its reader.

Three things are exempt: an eviction or a preemption that the scenario asked for, a cascade from an owner or node that is really gone,
and expiry, whether by etcd or by a controller whose job is to clean up by age.`,
	Remedy: "Check that client's prune selector and ownership logic.",
	unit:   "wanted objects",
	check: func(q *pass) {
		for _, step := range q.having(evidence.Census, evidence.Audit, evidence.Journal, evidence.Readers) {
			checkTool(q, step)
			checkReaders(q, step)
			view, deleted := q.view(step), deletedDuring(step)
			for _, wanted := range slices.Concat(step.Wanted, snapshotUserObjects(q, step)) {
				q.examined++
				if view.WithUID(wanted.UID) != nil {
					continue
				}
				// The UID of an object that nobody can decrypt is unknown.
				replacement := view.Named(evidence.IDOf(wanted.Object))
				if replacement != nil && replacement.UID == "" {
					continue
				}
				last := lastSeen(q, step, wanted, deleted[wanted.UID])
				removals := removalsUpTo(q, step, last)
				seen := violation{
					step: step.Number, object: wanted.Object,
					message: "wanted objects vanished from etcd, and no request in the audit log deleted them",
				}
				switch holder, culprit := droppedHolder(q, step, last, removals); {
				case culprit != "" && (len(last.Owners) == 0 || hasOwner(view, last)):
					seen.message = fmt.Sprintf("wanted objects went with %s, which %s deleted", holder, culprit)
					seen.remedy = "Keep the namespace or CRD while it holds objects of others, or move them first. " +
						"Helm keeps what is annotated helm.sh/resource-policy: keep."
				case deletionExpected(view, last, removals), len(removals) > 0 &&
					movedOnPurpose(q, q.deletedIn(last, step), last, removals[0]):
					continue
				case len(removals) > 0:
					seen.message = "wanted objects were deleted by " + removals[0].Client()
				}
				if replacement != nil {
					seen.object.Detail = remade
				}
				q.report(seen)
			}
		}
	},
}

func movedOnPurpose(q *pass, step *evidence.Step, pod *evidence.Object, removal evidence.Request) bool {
	return evictedOnPurpose(q, step, pod, removal) || displacedOnPurpose(q, step, pod, removal)
}

// droppedHolder returns the namespace or CRD with which an object went, and who deleted that, unless the scenario asked for it.
func droppedHolder(
	q *pass, step *evidence.Step, object *evidence.Object, removals []evidence.Request,
) (holder *evidence.Object, culprit string) {
	holder = definitionOf(object)
	if len(removals) > 0 {
		if !byController(removals[0], "namespace-controller") {
			return nil, ""
		}
		holder = &evidence.Object{ID: evidence.ID{Kind: "Namespace", Name: object.Namespace}, Resource: "namespaces"}
	}
	// Its deletion may have been held up for several steps.
	for _, in := range slices.Backward(q.Steps[:step.Number]) {
		requests := q.auditIndex(in).removals(holder)
		if len(requests) > 0 && (in == step || goneOrTerminating(q.view(in).Named(holder.ID))) {
			// A release without a tool of its own is pruned by Switchback.
			byStep := requests[0].Agent == evidence.HarnessAgent || in.Release != "" && requests[0].By(in.Release)
			switch {
			case byStep && in.Installs:
				return holder, "release " + in.Release
			case byStep, byController(requests[0], "generic-garbage-collector") && !in.Installs:
				return nil, ""
			}
			return holder, requests[0].Client()
		}
		if now := q.view(in).Named(holder.ID); in != step && now != nil && now.Deleting.IsZero() {
			break
		}
	}
	return nil, ""
}

// snapshotUserObjects returns what people had made in a snapshot's cluster, as far as it was there when a step began that takes
// nothing away.
// The control plane replaces its own objects as it sees fit: those of the system's namespaces, and most that are in none.
func snapshotUserObjects(q *pass, step *evidence.Step) (wanted []evidence.Wanted) {
	first := q.Steps[0]
	if !q.inherited(first) || step == first || step.Withdraws || step.Opaque {
		return nil
	}
	before, applied := q.view(q.Steps[step.Number-2]), originsAt(q, step).wanted
	for _, object := range first.Objects {
		endpoints := object.Is("", "Endpoints") || object.Group == "discovery.k8s.io"
		users := object.Namespace != "" && !isSystemNamespace(object.Namespace) && !endpoints ||
			object.Is("", "Namespace") || object.Is("", "PersistentVolume") || object.Defines != nil
		lasting := len(object.Owners) == 0 && !transient(object)
		if users && lasting && !goneOrTerminating(before.WithUID(object.UID)) && !applied[object.ID] {
			wanted = append(wanted, evidence.Wanted{Object: object.Reported(""), UID: object.UID})
		}
	}
	return wanted
}

// deletedDuring returns, by UID, what the journal saw leave etcd.
func deletedDuring(step *evidence.Step) map[string]*evidence.Object {
	deleted := map[string]*evidence.Object{}
	for i, change := range step.Changes {
		if change.Operation == evidence.Deleted {
			deleted[change.Object.UID] = &step.Changes[i].Object
		}
	}
	return deleted
}

// removalsUpTo returns the requests that may have removed an object which went in a step, the earliest first.
// A finalizer or a grace period may have held it for several steps.
func removalsUpTo(q *pass, step *evidence.Step, object *evidence.Object) []evidence.Request {
	began := q.deletedIn(object, step).Number
	var removals []evidence.Request
	for _, during := range q.Steps[began-1 : step.Number] {
		removals = append(removals, q.auditIndex(during).removals(object)...)
	}
	// The audit log is read after the census, so a request that fell between the two is a step ahead of its effect.
	if len(removals) == 0 && began > 1 && !deletionExpected(q.view(step), object, nil) {
		return q.auditIndex(q.Steps[began-2]).removals(object)
	}
	return removals
}

// lastSeen returns a wanted object as it was when it went, which the journal may or may not have recorded.
func lastSeen(q *pass, step *evidence.Step, wanted evidence.Wanted, recorded *evidence.Object) *evidence.Object {
	last, before := evidence.Object{ID: evidence.IDOf(wanted.Object)}, q.view(q.Steps[max(0, step.Number-2)])
	if recorded != nil {
		last = *recorded
	} else if earlier := before.WithUID(wanted.UID); earlier != nil {
		last = *earlier
	}
	if serving := slices.Concat(q.view(step).Serving(last.Group, last.Kind), before.Serving(last.Group, last.Kind)); len(serving) > 0 {
		last.Resource = cmp.Or(last.Resource, serving[0].Name())
	}
	return &last
}

// definitionOf names the CRD that an object would have.
func definitionOf(object *evidence.Object) *evidence.Object {
	id := evidence.ID{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: object.Resource}
	return &evidence.Object{ID: id, Resource: "customresourcedefinitions." + id.Group}
}

func goneOrTerminating(object *evidence.Object) bool {
	return object == nil || !object.Deleting.IsZero()
}

// hasOwner reports whether any owner of an object stays.
func hasOwner(view *evidence.View, object *evidence.Object) bool {
	return slices.ContainsFunc(object.Owners, func(owner evidence.Owner) bool { return !goneOrTerminating(view.WithUID(owner.UID)) })
}

func deletionExpected(view *evidence.View, object *evidence.Object, removals []evidence.Request) bool {
	if len(removals) == 0 {
		// The apiserver removes a CRD's objects with it, by no request.
		definition := definitionOf(object).ID
		return object.Expires || object.Encoding != evidence.Protobuf && object.Group != "" &&
			goneOrTerminating(view.Named(definition)) &&
			(view.Named(definition) != nil || len(view.Serving(object.Group, object.Kind)) == 0)
	}
	switch first := removals[0]; {
	case byController(first, "ttl-after-finished-controller", "token-cleaner", "certificate-controller", "podcertificaterequestcleaner"):
		return true
	case byController(first, "generic-garbage-collector"):
		return !hasOwner(view, object)
	case byController(first, "namespace-controller"):
		namespace := view.Named(evidence.ID{Kind: "Namespace", Name: object.Namespace})
		return goneOrTerminating(namespace) || namespace.Created > object.Created
	case byController(first, "pod-garbage-collector"):
		return object.Finished || goneOrTerminating(view.Named(evidence.ID{Kind: "Node", Name: object.Node}))
	}
	return false
}
