package openapi

import (
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/base/tree"
)

const document = `{"components": {"schemas": {
	"v1.Tree": {
		"x-kubernetes-group-version-kind": [{"group": "", "version": "v1", "kind": "Tree"}],
		"properties": {"root": {"description": "its own words", "allOf": [{"$ref": "#/components/schemas/v1.Node"}]}}
	},
	"v1.Node": {"description": "a node", "properties": {
		"children": {"items": {"$ref": "#/components/schemas/v1.Node"}},
		"tags": {"additionalProperties": {"type": "string"}},
		"free": {"additionalProperties": true}
	}}
}}}`

func TestAFieldHasOneNameWhereverItsTypeIsUsed(t *testing.T) {
	kinds, err := Parse([]byte(document), "", "v1")
	if err != nil {
		t.Fatal(err)
	}
	root := kinds["Tree"]
	for _, path := range []tree.Path{{"root", "tags"}, {"root", "tags", "key"}, {"root", "children", "[0]", "children", "[1]", "tags"}} {
		if got := root.FieldAt(path); got != "v1.Node.tags" {
			t.Errorf("%v is %q", path, got)
		}
	}
	if got := root.At(tree.Path{"root"}).Description; got != "its own words" || root.At(tree.Path{"no", "such"}) != nil {
		t.Errorf("the description is %q, or a missing field has a schema", got)
	}
}

func TestADanglingReferenceIsAnError(t *testing.T) {
	_, err := Parse([]byte(strings.Replace(document, `"v1.Node":`, `"v1.Other":`, 1)), "", "v1")
	if err == nil || !strings.Contains(err.Error(), "v1.Node") {
		t.Error(err)
	}
}

func TestTheFieldsOfACRDAreNamedByPath(t *testing.T) {
	root, err := ParseCustom([]byte(`{"properties": {"a": {"items": {"properties": {"x": {}}}}, "b": {"properties": {"x": {}}}}}`), "K")
	if err != nil {
		t.Fatal(err)
	}
	if a, b := root.FieldAt(tree.Path{"a", "[0]", "x"}), root.FieldAt(tree.Path{"b", "x"}); a != "K.a.x" || b != "K.b.x" {
		t.Error(a, b)
	}
}
