package dryrun

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// applyAgain notes a refusal in answer, or returns what the object would become.
func applyAgain(
	ctx context.Context, client kube.Objects, manifest *unstructured.Unstructured, answer *evidence.DryRun,
) (applied *unstructured.Unstructured, err error) {
	changed, annotations := manifest.DeepCopy(), map[string]any{probeAnnotation: "true"}
	for key, value := range census.Field[map[string]any](manifest.Object, "metadata", "annotations") {
		annotations[key] = value
	}
	census.Field[map[string]any](changed.Object, "metadata")["annotations"] = annotations
	refusal, err := ask(ctx, func(ctx context.Context) (err error) {
		applied, err = kube.Apply(ctx, client, changed, metav1.DryRunAll)
		return err
	})
	if refusal != nil {
		answer.Refusal = evidence.Quote(kube.Message(refusal))
		answer.Undeclared = kube.ErrorContains(refusal, evidence.UndeclaredField)
		answer.Malformed = kube.ErrorContains(refusal, "failed to create typed patch object")
	}
	return applied, err
}

// createAnew needs a free name to get an object back, so it tries one of the same form first. Some kinds tie the name to the content.
// Under its own name, a manifest that is fine gets as far as colliding with the object itself.
func createAnew(
	ctx context.Context, client kube.Objects, manifest *unstructured.Unstructured,
) (made *unstructured.Unstructured, refusal, err error) {
	sent := manifest.DeepCopy()
	if kube.IDOf(sent).Is("", "Service") {
		unstructured.RemoveNestedField(sent.Object, "spec", "healthCheckNodePort")
		for _, port := range census.Field[[]any](sent.Object, "spec", "ports") {
			if fields, ok := port.(map[string]any); ok {
				delete(fields, "nodePort")
			}
		}
	}
	names := []string{otherName(manifest.GetName()), manifest.GetName()}
	if sent.GetKind() == "CustomResourceDefinition" {
		names = names[1:]
	}
	for _, name := range names {
		sent.SetName(name)
		refusal, err = ask(ctx, func(ctx context.Context) (err error) {
			made, err = client.Create(ctx, sent, metav1.CreateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationIgnore})
			return err
		})
		if refusal == nil {
			return made, nil, err
		}
	}
	if apierrors.IsAlreadyExists(refusal) || overQuota(refusal) || kube.ErrorContains(refusal, "is already marked as default") {
		return nil, nil, nil
	}
	return nil, refusal, nil
}

// otherName changes a name's last letter.
func otherName(name string) string {
	i := strings.LastIndexFunc(name, func(r rune) bool { return 'a' <= r && r <= 'z' })
	switch {
	case i < 0:
		return name + "q"
	case name[i] == 'q':
		return name[:i] + "x" + name[i+1:]
	}
	return name[:i] + "q" + name[i+1:]
}

// content is an object less its status, and less the metadata that a server keeps.
func content(object *unstructured.Unstructured) map[string]any {
	fields := map[string]any{}
	for key, value := range object.Object {
		if key != "status" && key != "apiVersion" && key != "kind" {
			fields[key] = value
		}
	}
	fields["metadata"] = labelsAndAnnotations(object)
	return fields
}

// asManifest is a live object as a restore would send it.
func asManifest(live *unstructured.Unstructured) *unstructured.Unstructured {
	manifest := &unstructured.Unstructured{Object: content(live)}
	manifest.SetGroupVersionKind(live.GroupVersionKind())
	manifest.SetNamespace(live.GetNamespace())
	manifest.SetName(live.GetName())
	return manifest
}
