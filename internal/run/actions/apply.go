package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/fixture"
)

// Apply creates or updates objects, in order, and enters them in the ledger.
func (a *Actor) Apply(ctx context.Context, manifests *scenario.Manifests) error {
	client := a.Reader.Clients[manifests.Via]
	set, err := load(ctx, client, manifests)
	if err != nil {
		return err
	}
	a.noteLeftOut(manifests)
	entries := make([]ledger.Entry, len(set.Objects))
	for i, object := range set.Objects {
		rewrite := slices.Contains(set.Rewrite, object)
		entries[i] = ledger.Entry{Manifest: renamable(object), Step: a.Step, Origin: origin(manifests), Rewrite: rewrite}
	}
	return a.applyAll(ctx, client, entries, func(i int, err error) error {
		// A fixture that adapts to the server may be out of date for a later release. That lowers coverage, and is no fault.
		rejection, refused := errors.AsType[*Rejection](err)
		if refused && len(set.Rewrite) > 0 && a.Ledger.Find(kube.IDOf(entries[i].Manifest)) == nil && isSchemaMismatch(rejection.answer) {
			a.Note(fmt.Sprintf("fixture %s left an object out in step %d: %v", manifests.Fixture, a.Step, rejection))
			return nil
		}
		return err
	})
}

// renamable returns a copy whose name and namespace can be set. It shares the rest, which no one changes in place.
func renamable(object *unstructured.Unstructured) *unstructured.Unstructured {
	content := maps.Clone(object.Object)
	if metadata, ok := content["metadata"].(map[string]any); ok {
		content["metadata"] = maps.Clone(metadata)
	}
	return &unstructured.Unstructured{Object: content}
}

// noteLeftOut says how much of a dump a step passes over, by kind.
func (a *Actor) noteLeftOut(manifests *scenario.Manifests) {
	counts := map[string]int{}
	for _, object := range manifests.LeftOut {
		counts[object.GetKind()]++
	}
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		kinds = append(kinds, fmt.Sprintf("%s (%d)", kind, counts[kind]))
	}
	if len(kinds) > 0 {
		a.Note(fmt.Sprintf("step %d left out what a cluster makes for itself: %s", a.Step, strings.Join(kinds, ", ")))
	}
}

// ApplyGenerated adds to a fixture's copy objects that were made for this apiserver, and returns each as it was stored. One that is
// refused lowers coverage, and is nil.
func (a *Actor) ApplyGenerated(
	ctx context.Context, manifests *scenario.Manifests, objects []*unstructured.Unstructured,
) ([]*unstructured.Unstructured, error) {
	stored := make([]*unstructured.Unstructured, len(objects))
	for i, object := range objects {
		entry := ledger.Entry{Manifest: object.DeepCopy(), Step: a.Step, Origin: origin(manifests), Rewrite: true}
		live, err := a.submit(ctx, a.Reader.Clients[manifests.Via], entry.Manifest)
		if err == nil {
			stored[i] = live
			a.Ledger.Record(entry, live)
			continue
		}
		err = a.rejected("apply", object, err)
		if rejection, refused := errors.AsType[*Rejection](err); !refused || rejection.Update {
			return stored, err
		}
		a.Note(fmt.Sprintf("fixture %s left an object out in step %d: %v", manifests.Fixture, a.Step, err))
	}
	return stored, nil
}

// isSchemaMismatch reports whether a server refused a manifest for its schema, as opposed to a fault or a policy.
func isSchemaMismatch(answer error) bool {
	status, _ := errors.AsType[*apierrors.StatusError](answer)
	if status != nil && apierrors.IsInvalid(answer) && status.ErrStatus.Details != nil {
		causes := status.ErrStatus.Details.Causes
		return len(causes) > 0 && !slices.ContainsFunc(causes, func(cause metav1.StatusCause) bool { return cause.Field == "" })
	}
	return kube.ErrorContains(answer, "failed to create typed patch object")
}

// Delete removes objects in reverse order, and withdraws them from the ledger. The wait for them to go is part of settling.
func (a *Actor) Delete(ctx context.Context, manifests *scenario.Manifests) error {
	client := a.Reader.Clients[manifests.Via]
	a.noteLeftOut(manifests)
	objects := manifests.Objects
	for _, entry := range a.Ledger.Entries() {
		if manifests.Fixture != "" && entry.Origin == origin(manifests) {
			objects = append(objects, entry.Manifest)
		}
	}
	for _, object := range slices.Backward(objects) {
		object = object.DeepCopy()
		err := remove(ctx, client, object)
		// What this version cannot reach of a fixture stays behind, and is found by the storage rules. Something else may have gone
		// with its CRD.
		known := a.wanted(object)
		unreachable := errors.Is(err, kube.ErrUnserved) && (manifests.Fixture != "" || known != nil && known.UID == "")
		if err != nil && !unreachable && !apierrors.IsNotFound(err) {
			return a.rejected("delete", object, err)
		}
		if known != nil {
			object = known.Manifest
		}
		a.Ledger.Withdraw(kube.IDOf(object))
	}
	return nil
}

// wanted finds the entry of a manifest whose namespace no server may have settled.
func (a *Actor) wanted(manifest *unstructured.Unstructured) *ledger.Entry {
	id, inDefault := kube.IDOf(manifest), kube.IDOf(manifest)
	inDefault.Namespace = cmp.Or(id.Namespace, metav1.NamespaceDefault)
	return cmp.Or(a.Ledger.Find(id), a.Ledger.Find(inDefault))
}

// remove turns to the preferred version of an object's kind if the manifest's is no longer served.
func remove(ctx context.Context, client *kube.Client, object *unstructured.Unstructured) error {
	send := func(ctx context.Context, objects kube.Objects) error {
		return objects.Delete(ctx, object.GetName(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	}
	err := request(ctx, client, object, send)
	if !errors.Is(err, kube.ErrUnserved) {
		return err
	}
	gvk := object.GroupVersionKind()
	if server, failed := client.Discover(ctx); failed == nil && server.Resource(gvk.Group, gvk.Kind) != nil {
		gvk.Version = server.Resource(gvk.Group, gvk.Kind).Versions[0]
		object.SetGroupVersionKind(gvk)
		return request(ctx, client, object, send)
	}
	return err
}

// CheckDeletable refuses a delete step that names, in place, an object that no step has seen. Deleting it would prove nothing.
func (a *Actor) CheckDeletable(ctx context.Context, manifests *scenario.Manifests) error {
	if len(manifests.Files) > 0 { // They may well list more than was installed.
		return nil
	}
	for _, object := range manifests.Objects {
		object = object.DeepCopy()
		if _, err := a.get(ctx, object); apierrors.IsNotFound(err) && !a.Reader.Seen(kube.IDOf(object)) {
			words := "it does not exist, nor did it after any earlier step: check its name and namespace"
			return &Abort{&clusters.Refusal{By: "delete " + kube.Reported(object).String(), Words: words}}
		}
	}
	return nil
}

func origin(manifests *scenario.Manifests) string {
	if manifests.Fixture == "" {
		return ""
	}
	return manifests.Fixture + "/" + manifests.As
}

// load makes a fixture for what the server offers now.
func load(ctx context.Context, client *kube.Client, manifests *scenario.Manifests) (fixture.Set, error) {
	if manifests.Fixture == "" {
		return fixture.Set{Objects: manifests.Objects}, nil
	}
	var server *evidence.Server
	var definitions *unstructured.UnstructuredList
	err := kube.Retry(ctx, func(ctx context.Context) (err error) {
		if server, err = client.Discover(ctx); err == nil {
			crds := &evidence.Resource{Group: "apiextensions.k8s.io", Plural: "customresourcedefinitions"}
			definitions, err = client.At(crds, "v1", "").List(ctx, metav1.ListOptions{})
		}
		return err
	})
	if err != nil {
		return fixture.Set{}, fmt.Errorf("ask what is served: %w", err)
	}
	var served []fixture.Resource
	for _, r := range server.Resources {
		custom := slices.ContainsFunc(definitions.Items, func(crd unstructured.Unstructured) bool { return crd.GetName() == r.Name() })
		for _, version := range r.Versions {
			if r.StorageHash != "" {
				served = append(served, fixture.Resource{
					Group: r.Group, Version: version, Resource: r.Plural, Kind: r.Kind, Namespaced: r.Namespaced, Custom: custom,
				})
			}
		}
	}
	return fixture.Load(manifests.Fixture, manifests.As, served)
}
