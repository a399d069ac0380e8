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

// selector takes one step down: to a map's key, or to an item of one of the manifest's lists.
type selector struct {
	key   string
	list  *list
	index int
}

// Path is such as spec.containers[name=web].args[0]. An index is the item's place in the manifest.
func (f Field) Path() string {
	var path strings.Builder
	for _, s := range f.path {
		switch {
		case s.list != nil:
			fmt.Fprintf(&path, "[%s]", s.list.label(s.index))
		case strings.ContainsAny(s.key, "./"):
			fmt.Fprintf(&path, "[%q]", s.key)
		default:
			path.WriteString("." + s.key)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// Content is an object in which fields are looked for.
type Content struct {
	object map[string]any
	// paired holds, for each list of the manifest, the object's counterpart of each item.
	paired map[*list][]any
}

// Search prepares to look for fields in an object.
func Search(object map[string]any) *Content { return &Content{object, map[*list][]any{}} }

// Has reports whether the object has a field, with any value. Others may change a value; only its loss counts.
func (c *Content) Has(f Field) bool { return c.value(f) != nil }

// Same reports whether the object has a field with its value. An empty map need only be there.
func (c *Content) Same(f Field) bool {
	_, isMap := f.Value.(map[string]any)
	return isMap && c.Has(f) || sameLeaf(f.Value, c.value(f))
}

// Where is the path of a field, or of the highest of its parents that the object lacks.
func (c *Content) Where(f Field) string {
	for depth := 1; depth < len(f.path); depth++ {
		if parent := (Field{path: f.path[:depth]}); !c.Has(parent) {
			return parent.Path()
		}
	}
	return f.Path()
}

// Leaves returns every field of an object that has none inside it.
func Leaves(object map[string]any) []Field { return walk(nil, object, nil) }

func (c *Content) value(f Field) any {
	var at any = c.object
	for _, s := range f.path {
		if s.list == nil {
			fields, _ := at.(map[string]any)
			at = fields[s.key]
			continue
		}
		if c.paired[s.list] == nil {
			items, _ := at.([]any)
			c.paired[s.list] = s.list.pair(items)
		}
		at = c.paired[s.list][s.index]
	}
	return at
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
	answer := Search(live.Object)
	return slices.DeleteFunc(leaves(nil, content, ownershipOf(live)), func(f Field) bool { return !answer.Has(f) })
}

func metadata(object *unstructured.Unstructured, field string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", field)
	return value
}

// leaves leaves out empty maps, which a server may keep or omit as it likes.
func leaves(path []selector, value any, owned ownership) []Field {
	return slices.DeleteFunc(walk(path, value, owned), func(f Field) bool {
		_, empty := f.Value.(map[string]any)
		return empty
	})
}

func walk(path []selector, value any, owned ownership) []Field {
	var fields []Field
	switch value := value.(type) {
	case nil:
	case map[string]any:
		if len(value) == 0 {
			return []Field{{path, value}}
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, walk(append(slices.Clip(path), selector{key: key}), value[key], owned.field(key))...)
		}
	case []any:
		l, inside := newList(value, owned), owned.items()
		for i, item := range value {
			fields = append(fields, walk(append(slices.Clip(path), selector{list: l, index: i}), item, inside)...)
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
	fields, merged, answer := kept(manifest, live), Search(manifest.Object), Search(live.Object)
	for _, field := range e.Fields {
		if sameJSON(merged.value(field), field.Value) && !answer.Has(field) {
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

// SecretValues returns what a Secret's manifest gives each key, as it is written there. It is empty for any other kind.
func SecretValues(manifest *unstructured.Unstructured) map[string]string {
	values := map[string]string{}
	for _, field := range []string{"data", "stringData"} {
		if given, ok := manifest.Object[field].(map[string]any); ok && kube.IDOf(manifest).Is("", "Secret") {
			for key, value := range given {
				values[key] = fmt.Sprint(value)
			}
		}
	}
	return values
}
