package dryrun

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// sampleSize is how many of the objects that are alike are tried at first. Pods of one template hardly differ.
const sampleSize, podSampleSize = 10, 1

// pass is an object's bytes, put to the same apiservers in the same way.
type pass struct {
	question    evidence.Part
	builds, uid string
	modified    int64
}

func sampleOf(set []*evidence.Object) []*evidence.Object {
	if set[0].Is("", "Pod") && set[0].ControllerIndex() >= 0 {
		return set[:min(len(set), podSampleSize)]
	}
	return set[:min(len(set), sampleSize)]
}

// sampled tries a sample of each set of objects that are alike, and the rest of a set only if something is wrong in its sample.
// In a copy, where no webhook or policy has a say, the objects of a built-in resource that have passed before are one such set.
func (r *Round) sampled(
	ctx context.Context, question evidence.Part, objects []*evidence.Object, try func(context.Context, *evidence.Object) (bool, error),
) error {
	var builds string
	if r.Copy && len(r.Builds) > 0 && len(r.Builds) == len(r.Reading.Servers) {
		builds = fmt.Sprint(r.Builds)
	}
	passOf := func(object *evidence.Object) pass { return pass{question, builds, object.UID, object.Modified} }
	seed, sets := maphash.MakeSeed(), map[uint64][]*evidence.Object{}
	for _, object := range objects {
		key := maphash.String(seed, object.Resource)
		if !r.passed[passOf(object)] {
			key = maphash.Bytes(seed, likeness(object, r.Reading.Body(object)))
		}
		sets[key] = append(sets[key], object)
	}
	fine, sample := map[*evidence.Object]*bool{}, []*evidence.Object{}
	for _, set := range sets {
		sample = append(sample, sampleOf(set)...)
	}
	for _, object := range objects {
		fine[object] = new(true)
	}
	note := func(ctx context.Context, object *evidence.Object) (err error) {
		*fine[object], err = try(ctx, object)
		return err
	}
	if err := each(ctx, sample, note); err != nil {
		return err
	}
	var rest []*evidence.Object
	for _, set := range sets {
		if slices.ContainsFunc(set, func(o *evidence.Object) bool { return !*fine[o] || r.troubled(o) }) {
			rest = append(rest, set[len(sampleOf(set)):]...)
		}
	}
	err := each(ctx, rest, note)
	for _, object := range objects {
		if err == nil && builds != "" && r.definition(object) == nil {
			r.passed[passOf(object)] = *fine[object]
		}
	}
	return err
}

// troubled reports whether an earlier answer about an object was bad, so that it needs one of its own.
func (r *Round) troubled(object *evidence.Object) bool {
	write, manifest := r.writes[object.UID], r.manifests[object.ID]
	return write != nil && len(write.problems) > 0 || manifest != nil && manifest.troubled()
}

// likeness is the same for the pods of one template, and for objects that differ only in their names and in opaque data.
func likeness(object *evidence.Object, body *unstructured.Unstructured) []byte {
	parts := []any{object.Resource, object.Namespace}
	if i := object.ControllerIndex(); i >= 0 && object.Is("", "Pod") {
		parts = append(parts, object.Owners[i].UID, body.GetLabels()["controller-revision-hash"])
		if !slices.Contains([]string{"ReplicaSet", "StatefulSet", "DaemonSet", "Job"}, object.Owners[i].Kind) {
			parts = append(parts, object.UID) // An operator's pods may each be different.
		}
	} else {
		content := maps.Clone(body.Object)
		content["metadata"] = labelsAndAnnotations(body)
		if object.Is("", "ConfigMap") || object.Is("", "Secret") {
			content["data"] = slices.Sorted(maps.Keys(census.Field[map[string]any](content, "data")))
		}
		for _, entry := range census.Field[[]any](body.Object, "metadata", "managedFields") {
			parts = append(parts, census.Field[string](entry, "operation"), census.Field[string](entry, "apiVersion"))
		}
		parts = append(parts, content)
	}
	text, _ := json.Marshal(parts) // What came from JSON goes back.
	return text
}
