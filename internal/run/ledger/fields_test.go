package ledger

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"
)

// TestMain makes the property test repeatable, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The flag exists, and takes a number.
	m.Run()
}

func paths(fields []Field) string {
	var all []string
	for _, field := range fields {
		all = append(all, field.Path())
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestKept(t *testing.T) {
	for _, test := range []struct{ name, manifest, live, want string }{
		{name: "lists by name, or else by index", manifest: "spec: {parts: [{name: x, ports: [80]}, {name: z}]}",
			want: "spec.parts[name=x].name spec.parts[name=x].ports[0] spec.parts[name=z].name"},
		{name: "a name that two items share", manifest: "spec: [{name: x}, {name: x}]", want: "spec[0].name spec[1].name"},
		{name: "of the metadata only labels and annotations",
			manifest: "metadata: {name: a, finalizers: [f], labels: {toys.test/a: b}, annotations: {c: d}}, status: {ready: true}",
			want:     `metadata.annotations.c metadata.labels["toys.test/a"]`},
		{name: "what the server dropped or added", manifest: "spec: {size: 1, paused: false, unset: null}",
			live: "spec: {size: 2, default: 3}", want: "spec.size"},
		{name: "stringData", manifest: "kind: Secret, stringData: {a: text}, data: {b: dGV4dA==}", live: "data: {a: dGV4dA==, b: dGV4dA==}",
			want: "data.a data.b"},
	} {
		if test.live == "" {
			test.live = test.manifest
		}
		if got := paths(kept(object(t, test.manifest), object(t, test.live))); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestPatchedFields(t *testing.T) {
	for _, test := range []struct{ name, patch, live, want string }{
		{"added", `{"spec": {"new": 1}}`, "spec: {size: 1, paused: true, new: 1}", "spec.new spec.paused spec.size"},
		{"removed", `{"spec": {"size": null}}`, "spec: {paused: true}", "spec.paused"},
		{"set to a zero value that the server omits", `{"spec": {"paused": false}}`, "spec: {size: 1}", "spec.size"},
		{"left alone, and hidden by this version", `{"spec": {"paused": true}}`, "spec: {paused: true}", "spec.paused spec.size"},
	} {
		l := &Ledger{}
		record(t, l, "spec: {size: 1, paused: true}")
		before := l.Clone()
		if err := l.RecordPatch(2, Patch{Merge: []byte(test.patch)}, object(t, test.live)); err != nil {
			t.Fatal(err)
		}
		if entry := l.Entries()[0]; paths(entry.Fields) != test.want || entry.Step != 2 {
			t.Errorf("%s: got %s as of step %d, want %s", test.name, paths(entry.Fields), entry.Step, test.want)
		}
		if manifest := before.Entries()[0].Manifest; !sameJSON(manifest.Object["spec"], map[string]any{"size": 1, "paused": true}) {
			t.Errorf("%s: the earlier manifest became %v", test.name, manifest)
		}
	}
}

// values makes JSON with few distinct keys and names, so that they collide.
func values(depth int) *rapid.Generator[any] {
	leaf := rapid.SampledFrom([]any{"x", "y", "", int64(0), true})
	if depth == 0 {
		return leaf
	}
	keys := rapid.SampledFrom([]string{"name", "size", "a.b", "a", "b"})
	return rapid.OneOf(leaf, rapid.MapOfN(keys, values(depth-1), 0, 3).AsAny(), rapid.SliceOfN(values(depth-1), 0, 3).AsAny())
}

// widen adds what a server may add: more keys, and more items at the end.
func widen(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key := range value {
			value[key] = widen(value[key])
		}
		value["default"] = "z"
	case []any:
		for i := range value {
			value[i] = widen(value[i])
		}
		return append(value, map[string]any{"name": "injected"})
	}
	return value
}

func TestFieldsSurviveAdditionsAndNotTheirOwnRemoval(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		manifest := &unstructured.Unstructured{Object: map[string]any{"spec": values(4).Draw(t, "spec")}}
		fields := kept(manifest, manifest)
		if all := leaves(nil, manifest.Object, nil); len(fields) != len(all) {
			t.Fatalf("kept %s of %s", paths(fields), paths(all))
		}
		wider := map[string]any{"spec": widen(runtime.DeepCopyJSONValue(manifest.Object["spec"]))}
		spelt := map[string]bool{}
		for _, field := range fields {
			if got := Search(wider).value(field); got != field.Value || spelt[field.Path()] {
				t.Fatalf("%s is %v, want %v and a path of its own", field.Path(), got, field.Value)
			}
			spelt[field.Path()] = true

			without, last := runtime.DeepCopyJSON(manifest.Object), len(field.path)-1
			if parent, ok := Search(without).value(Field{path: field.path[:last]}).(map[string]any); ok {
				delete(parent, field.path[last].key)
				// Among items that are alike, the loss may be put down to another.
				if after := Search(without); !slices.ContainsFunc(fields, func(f Field) bool { return !after.Has(f) }) {
					t.Fatalf("%s is found after its removal", field.Path())
				}
			}
		}
	})
}
