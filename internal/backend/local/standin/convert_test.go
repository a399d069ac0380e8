package standin

import (
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestAConversionLosesNothingOnARoundTripAndKeepsLaterChanges(t *testing.T) {
	object := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Pool",
		"spec": map[string]any{"size": int64(3), "zone": "a", "tier": "gold", "ports": []any{map[string]any{"name": "web", "old": true}}},
	}}
	schemaOf := func(text string) (parsed map[string]any) {
		if err := yaml.Unmarshal([]byte(text), &parsed); err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	convert(object, "example.com/v2", schemaOf("properties: {spec: {properties: {zone: {}, tier: {}, "+
		"ports: {items: {properties: {name: {}}}}}}}"))
	// The apiserver prunes what v2 lacks, and a client changes one field and removes another.
	object.Object["spec"] = map[string]any{"zone": "b", "ports": []any{map[string]any{"name": "web"}}}
	convert(object, "example.com/v1", schemaOf("x-kubernetes-preserve-unknown-fields: true"))
	want := map[string]any{"size": int64(3), "zone": "b", "ports": []any{map[string]any{"name": "web", "old": true}}}
	if !reflect.DeepEqual(object.Object["spec"], want) || object.GetAPIVersion() != "example.com/v1" || len(object.GetAnnotations()) > 0 {
		t.Errorf("it came back as %v", object.Object)
	}
}
