package standin

import (
	"context"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// keptPrefix begins the annotation that holds the fields which only the version that the rest names has.
const keptPrefix = "stand-in.switchback.test/"

// schemaOf is nil if the CRD cannot be read. Then all is taken to be pruned.
func (s *Server) schemaOf(ctx context.Context, gvk schema.GroupVersionKind) map[string]any {
	s.mu.Lock()
	path := s.definitions[gvk.GroupKind()]
	s.mu.Unlock()
	var crd map[string]any
	if decode(ctx, s.admin.Discovery().RESTClient().Get().AbsPath(path), &crd) != nil {
		return nil
	}
	for _, version := range census.Field[[]any](crd, "spec", "versions") {
		if census.Field[string](version, "name") == gvk.Version {
			return census.Field[map[string]any](version, "schema", "openAPIV3Schema")
		}
	}
	return nil
}

// convert changes only the apiVersion. What the target's schema lacks goes into an annotation, from which the way back
// restores it, since a real conversion loses nothing on a round trip either.
func convert(object *unstructured.Unstructured, apiVersion string, target map[string]any) {
	from, annotations := keptPrefix+object.GroupVersionKind().Version, map[string]string{}
	maps.Copy(annotations, object.GetAnnotations())
	object.SetAPIVersion(apiVersion)
	to, content := keptPrefix+object.GroupVersionKind().Version, maps.Clone(object.Object)
	for _, field := range []string{"apiVersion", "kind", "metadata"} {
		delete(content, field)
	}
	if lost := pruned(content, target); lost != nil {
		text, _ := json.Marshal(lost) // What came from JSON goes back.
		annotations[from] = string(text)
	}
	var earlier map[string]any
	if json.Unmarshal([]byte(annotations[to]), &earlier) == nil {
		restore(object.Object, earlier)
	}
	if delete(annotations, to); len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
}

// pruned returns the parts of a value that a schema does not declare, or nil.
func pruned(value any, declared map[string]any) any {
	switch value := value.(type) {
	case map[string]any:
		lost := map[string]any{}
		for key, inner := range value {
			field := census.Field[map[string]any](declared, "properties", key)
			if field == nil {
				field = census.Field[map[string]any](declared, "additionalProperties")
			}
			if field != nil {
				inner = pruned(inner, field)
			}
			if inner != nil && (field != nil || !census.Field[bool](declared, "x-kubernetes-preserve-unknown-fields")) {
				lost[key] = inner
			}
		}
		if len(lost) > 0 {
			return lost
		}
	case []any:
		lost, some := make([]any, len(value)), false
		for i, item := range value {
			lost[i] = pruned(item, census.Field[map[string]any](declared, "items"))
			some = some || lost[i] != nil
		}
		if some {
			return lost
		}
	}
	return nil
}

// restore adds what was pruned.
func restore(now, lost any) {
	switch lost := lost.(type) {
	case map[string]any:
		fields, ok := now.(map[string]any)
		for key, value := range lost {
			if ok && fields[key] == nil {
				fields[key] = value
			} else {
				restore(fields[key], value)
			}
		}
	case []any:
		items, _ := now.([]any)
		for i := range min(len(items), len(lost)) {
			restore(items[i], lost[i])
		}
	}
}
