package ledger

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/switchback-k8s/switchback/internal/kube"
)

// Field is one leaf of a manifest.
type Field struct {
	path  []selector
	Value any
}

// selector takes one step down: to a map's key, or to a list's item by its name or else its index.
type selector struct {
	key   string
	item  bool
	index int
}

// Path is such as spec.containers[name=web].ports[0].protocol.
func (f Field) Path() string {
	var path strings.Builder
	for _, s := range f.path {
		switch {
		case !s.item && strings.ContainsAny(s.key, "./"):
			fmt.Fprintf(&path, "[%q]", s.key)
		case !s.item:
			path.WriteString("." + s.key)
		case s.key != "":
			fmt.Fprintf(&path, "[name=%s]", s.key)
		default:
			fmt.Fprintf(&path, "[%d]", s.index)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// In reports whether content has the field, with any value. Others may change a value; only its loss counts.
func (f Field) In(content map[string]any) bool { return f.valueIn(content) != nil }

func (f Field) valueIn(content map[string]any) any {
	var at any = content
	for _, s := range f.path {
		at = s.from(at)
	}
	return at
}

func (s selector) from(parent any) any {
	if !s.item {
		fields, _ := parent.(map[string]any)
		return fields[s.key]
	}
	items, _ := parent.([]any)
	index := s.index
	if s.key != "" {
		index = slices.IndexFunc(items, func(item any) bool { return nameOf(item) == s.key })
	}
	if index < 0 || index >= len(items) {
		return nil
	}
	return items[index]
}

func nameOf(item any) string {
	fields, _ := item.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}

// kept returns the manifest's fields that the server's answer has too. That leaves out
// write-only fields, zero values and what the server dropped from the start.
func kept(manifest, live *unstructured.Unstructured) []Field {
	content := maps.Clone(manifest.Object)
	delete(content, "apiVersion")
	delete(content, "kind")
	delete(content, "status")
	// Finalizers and owners are there to be removed.
	content["metadata"] = map[string]any{"labels": metadata(manifest, "labels"), "annotations": metadata(manifest, "annotations")}
	// A Secret's stringData comes back as data.
	if plain, ok := content["stringData"].(map[string]any); ok && kube.IDOf(manifest).Is("", "Secret") {
		data, _ := content["data"].(map[string]any)
		both := maps.Clone(plain)
		maps.Copy(both, data)
		content["data"] = both
	}
	return slices.DeleteFunc(leaves(nil, content), func(f Field) bool { return !f.In(live.Object) })
}

func metadata(object *unstructured.Unstructured, field string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", field)
	return value
}

func leaves(path []selector, value any) []Field {
	var fields []Field
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, leaves(append(slices.Clip(path), selector{key: key}), value[key])...)
		}
	case []any:
		names := map[string]int{}
		for _, item := range value {
			names[nameOf(item)]++
		}
		for i, item := range value {
			step := selector{item: true, index: i}
			if names[nameOf(item)] == 1 {
				step.key = nameOf(item)
			}
			fields = append(fields, leaves(append(slices.Clip(path), step), item)...)
		}
	default:
		fields = []Field{{path, value}}
	}
	return fields
}

// merge folds a patch into the manifest. A field that the patch leaves alone stays wanted even if the
// answer lacks it, since a patch through a version that hides a field is how that field gets lost.
// One that it sets to a zero value, which the answer omits, does not.
func (e *Entry) merge(step int, patch []byte, live *unstructured.Unstructured) error {
	manifest := &unstructured.Unstructured{}
	text, err := json.Marshal(e.Manifest.Object)
	if err == nil {
		text, err = jsonpatch.MergePatch(text, patch)
	}
	if err == nil {
		err = json.Unmarshal(text, &manifest.Object)
	}
	if err != nil {
		return fmt.Errorf("merge the patch into the manifest of %s: %w", live.GetName(), err)
	}
	fields := kept(manifest, live)
	for _, field := range e.Fields {
		if sameJSON(field.valueIn(manifest.Object), field.Value) && !field.In(live.Object) {
			fields = append(fields, field)
		}
	}
	e.Manifest, e.Fields, e.Step = manifest, fields, step
	return nil
}

// sameJSON compares two values, whichever Go types their numbers have.
func sameJSON(a, b any) bool {
	first, _ := json.Marshal(a) // What came from JSON goes back.
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}
