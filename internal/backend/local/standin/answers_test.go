package standin

import (
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestAConversionLosesNothingOnARoundTripAndKeepsLaterChanges(t *testing.T) {
	object := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Pool",
		"spec": map[string]any{"size": int64(3), "zone": "a", "ports": []any{map[string]any{"name": "web", "old": true}}},
	}}
	convert(object, "example.com/v2")
	// The apiserver prunes what v2 lacks, and a client changes the rest.
	object.Object["spec"] = map[string]any{"zone": "b", "ports": []any{map[string]any{"name": "web"}}}
	convert(object, "example.com/v1")
	want := map[string]any{"size": int64(3), "zone": "b", "ports": []any{map[string]any{"name": "web", "old": true}}}
	if !reflect.DeepEqual(object.Object["spec"], want) || object.GetAPIVersion() != "example.com/v1" || len(object.GetAnnotations()) > 0 {
		t.Errorf("it came back as %v", object.Object)
	}
}
