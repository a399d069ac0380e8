package dryrun

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// probeAnnotation is what each write adds. One that changes nothing skips much of validation and of field management.
const probeAnnotation = "switchback.test/dry-run"

// writeRecord is the last answer about one object.
type writeRecord struct {
	// modified is the object's revision at the time, or zero if there has been none.
	modified int64
	problems []evidence.Problem
}

// Writes tries a small change to each object, in each way in which it has been written.
// The apiservers' own objects are left out, since they write those themselves as they start, and so are the CRDs whose
// manifests are applied.
func (r *Round) Writes(ctx context.Context) (answers evidence.Answers, err error) {
	var objects, due []*evidence.Object
	for _, object := range r.Reading.Objects {
		if object.Expires || object.ByAPIServer || !r.live(object) || object.Defines != nil && r.entry(object) != nil {
			continue
		}
		if r.writes[object.UID] == nil {
			r.writes[object.UID] = &writeRecord{}
		}
		objects = append(objects, object)
		if record := r.writes[object.UID]; r.outdated(object) || record.modified != object.Modified {
			due, record.modified = append(due, object), 0
		}
	}
	err = r.sampled(ctx, evidence.Writes, due, func(ctx context.Context, object *evidence.Object) (bool, error) {
		problems, err := r.tryWrites(ctx, object)
		r.writes[object.UID].problems = problems
		return len(problems) == 0, err
	})
	for _, object := range objects {
		record := r.writes[object.UID]
		if answers.Problems = append(answers.Problems, record.problems...); err == nil {
			record.modified = object.Modified
		}
	}
	answers.Asked = len(objects)
	return answers, err
}

// tryWrites returns the first member's problem, if there is one.
func (r *Round) tryWrites(ctx context.Context, object *evidence.Object) (problems []evidence.Problem, err error) {
	accepted := false
	for _, m := range r.askedAbout(object) {
		body := r.Reading.Bodies[m.number][object.ID]
		if body == nil {
			continue
		}
		own, err := r.tryWritesThrough(ctx, m, object, body)
		if err != nil {
			return problems, err
		}
		if accepted = accepted || own == nil; problems == nil {
			problems = own
		}
	}
	if problems != nil {
		problems[0].Split = accepted
	}
	return problems, nil
}

func (r *Round) tryWritesThrough(
	ctx context.Context, m member, object *evidence.Object, body *unstructured.Unstructured,
) ([]evidence.Problem, error) {
	for _, w := range r.waysToWrite(object, body) {
		refusal, err := r.write(ctx, m, object, w)
		switch gone := apierrors.IsNotFound(refusal); {
		case err != nil:
			return nil, err
		case gone && w.cause == evidence.StatusRefused && r.definition(object) != nil && !hasStatus(r.definition(object), w.version):
			return []evidence.Problem{{Object: object.Reported(""), Cause: evidence.NoStatus}}, nil
		case refusal != nil && !gone:
			return []evidence.Problem{refused(object, w.cause, refusal)}, nil
		}
	}
	return nil, nil
}

// way is one way to write an object.
type way struct {
	cause       evidence.Cause
	version     string
	patchType   types.PatchType
	patch       map[string]any
	subresource []string
}

// waysToWrite goes by the managed fields. A wanted object's own manifest is applied by Manifests.
func (r *Round) waysToWrite(object *evidence.Object, body *unstructured.Unstructured) []way {
	version, annotated := body.GroupVersionKind().Version, map[string]any{"annotations": map[string]any{probeAnnotation: "true"}}
	ways := []way{{evidence.Refused, version, types.MergePatchType, map[string]any{"metadata": annotated}, nil}}
	var applied, status bool
	for _, entry := range census.Field[[]any](body.Object, "metadata", "managedFields") {
		applied = applied || census.Field[string](entry, "operation") == string(metav1.ManagedFieldsOperationApply)
		status = status || census.Field[string](entry, "subresource") == "status"
	}
	if applied && r.Ledger.Find(object.ID) == nil {
		metadata := map[string]any{"name": object.Name, "annotations": annotated["annotations"]}
		patch := map[string]any{"apiVersion": body.GetAPIVersion(), "kind": object.Kind, "metadata": metadata}
		ways = append(ways, way{evidence.ApplyRefused, version, types.ApplyPatchType, patch, nil})
	}
	if status {
		patch := map[string]any{"metadata": annotated, "status": statusChange(body)}
		ways = append(ways, way{statusCause(object, body), version, types.MergePatchType, patch, []string{"status"}})
	}
	return ways
}

// statusCause sets a finished Job apart, since its controller never writes to it again.
func statusCause(object *evidence.Object, body *unstructured.Unstructured) evidence.Cause {
	final := func(condition any) bool {
		kind := census.Field[string](condition, "type")
		return (kind == "Complete" || kind == "Failed") && census.Field[string](condition, "status") == "True"
	}
	if object.Is("batch", "Job") && slices.ContainsFunc(census.Field[[]any](body.Object, "status", "conditions"), final) {
		return evidence.FinalStatusRefused
	}
	return evidence.StatusRefused
}

// statusChange alters only what any schema leaves free: a condition's message, or the observed generation.
func statusChange(body *unstructured.Unstructured) map[string]any {
	conditions := slices.Clone(census.Field[[]any](body.Object, "status", "conditions"))
	for i, condition := range conditions {
		if fields, ok := condition.(map[string]any); ok && census.Field[string](fields, "message") != "" {
			changed := maps.Clone(fields)
			changed["message"], conditions[i] = "a dry run", changed
			return map[string]any{"conditions": conditions}
		}
	}
	if observed := census.Field[int64](body.Object, "status", "observedGeneration"); observed > 0 {
		return map[string]any{"observedGeneration": observed + 1}
	}
	return map[string]any{}
}

// write asks as the ServiceAccount that last wrote the object, if one did and may patch it, since admission can tell users apart.
func (r *Round) write(ctx context.Context, m member, object *evidence.Object, w way) (refusal, err error) {
	patch, err := json.Marshal(w.patch)
	if err != nil {
		return nil, err
	}
	send := func(client *kube.Client) (error, error) {
		return ask(ctx, func(ctx context.Context) error {
			options := metav1.PatchOptions{DryRun: dryRun, FieldManager: evidence.HarnessAgent + "-dry-run"}
			// A manager that applied empty annotations owns them as a whole. That conflict says nothing of the object.
			if w.patchType == types.ApplyPatchType {
				options.Force = new(true)
			}
			_, err := client.HeadsAt(m.resource, w.version, object.Namespace).
				Patch(ctx, object.Name, w.patchType, patch, options, w.subresource...)
			return err
		})
	}
	if writer := r.writers[[3]string{object.Resource, object.Namespace, object.Name}]; writer != "" {
		client, err := m.As(writer, nil)
		if err != nil {
			return nil, err
		}
		if refusal, err := send(client); !kube.ErrorContains(refusal, "cannot patch resource") {
			return refusal, err
		}
	}
	return send(m.Client)
}

// definition returns the CRD of a custom object, or nil.
func (r *Round) definition(object *evidence.Object) *unstructured.Unstructured {
	crd := r.View.Named(evidence.ID{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: object.Resource})
	if crd == nil {
		return nil
	}
	return r.Reading.Body(crd)
}

func hasStatus(crd *unstructured.Unstructured, version string) bool {
	return slices.ContainsFunc(census.Field[[]any](crd.Object, "spec", "versions"), func(v any) bool {
		return census.Field[string](v, "name") == version && census.Field[map[string]any](v, "subresources", "status") != nil
	})
}
