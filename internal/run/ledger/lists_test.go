package ledger

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestListItemsAreToldApartAsTheSchemaSays(t *testing.T) {
	const (
		atomic = `{}`
		set    = `{'v:"a"': {}}`
		byPort = `{'k:{"port":80,"protocol":"TCP"}': {}}`
	)
	for _, test := range []struct{ name, schema, applied, now, missing string }{
		{"an argument moves up", atomic, "[--old, --keep]", "[--keep]", "spec.list[0]"},
		{"arguments are swapped", atomic, "[a, b]", "[b, a]", ""},
		{"an argument is changed", atomic, "[--v=1, b]", "[--v=2, b]", ""},
		{"an item is put in front", atomic, "[{key: a, seconds: 5}]", "[{key: z}, {key: a, seconds: 5}]", ""},
		{"a moved item loses a field", atomic, "[{key: a, seconds: 5}, {key: b}]", "[{key: b}, {key: a}]", "spec.list[0].seconds"},
		{"one of two equal items goes", atomic, "[a, a]", "[a]", "spec.list[1]"},
		{"a set's value is replaced", set, "[a, b]", "[c, b]", "spec.list[0]"},
		{"keyed items are swapped", byPort, "[{port: 80, x: 1}, {port: 81}]", "[{port: 81}, {port: 80, x: 2}]", ""},
		{"a keyed item is replaced", byPort, "[{name: a, port: 80}]", "[{name: a, port: 81}]",
			"spec.list[port=80].name spec.list[port=80].port"},
		{"a key left to its default", byPort, "[{port: 53, x: 1}, {port: 53, protocol: UDP}]",
			"[{port: 53, protocol: UDP}, {port: 53, protocol: TCP, x: 1}]", ""},
	} {
		managed := "metadata: {managedFields: [{apiVersion: v1, fieldsV1: {'f:spec': {'f:list': " + test.schema + "}}}]}"
		applied := "spec: {list: " + test.applied + "}"
		fields, now := kept(object(t, applied), object(t, managed+", "+applied)), Search(object(t, "spec: {list: "+test.now+"}").Object)
		if got := paths(slices.DeleteFunc(fields, now.Has)); got != test.missing {
			t.Errorf("%s: missing are %q, want %q", test.name, got, test.missing)
		}
	}
}

func TestNoOrderOfAListLosesAField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(values(2), 0, 5).Draw(t, "items")
		shuffled := Search(map[string]any{"list": rapid.Permutation(items).Draw(t, "order")})
		if missing := slices.DeleteFunc(leaves(nil, map[string]any{"list": items}, nil), shuffled.Has); len(missing) > 0 {
			t.Fatalf("missing are %s", paths(missing))
		}
	})
}
