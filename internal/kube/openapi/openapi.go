// Package openapi reads the schemas that an apiserver publishes, and those of CRDs.
package openapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/tree"
)

// Schema is what one place in an object may hold. References are resolved, so schemas may form cycles.
type Schema struct {
	// Name is that of a built-in type, such as io.k8s.api.core.v1.PodSpec. In a CRD, it is the kind and the path.
	Name        string             `json:"-"`
	Type        string             `json:"type"`
	Format      string             `json:"format"`
	Description string             `json:"description"`
	Properties  map[string]*Schema `json:"properties"`
	Required    []string           `json:"required"`
	Items       *Schema            `json:"items"`
	// Values is the schema of a map's values.
	Values *Schema `json:"additionalProperties"`

	Enum       []json.RawMessage `json:"enum"`
	Default    json.RawMessage   `json:"default"`
	Example    json.RawMessage   `json:"example"`
	Pattern    string            `json:"pattern"`
	Minimum    *float64          `json:"minimum"`
	Maximum    *float64          `json:"maximum"`
	MultipleOf *float64          `json:"multipleOf"`
	MinLength  int               `json:"minLength"`
	MaxLength  int               `json:"maxLength"`
	MinItems   int               `json:"minItems"`

	IntOrString bool `json:"x-kubernetes-int-or-string"`
	Embedded    bool `json:"x-kubernetes-embedded-resource"`

	Ref   string                                  `json:"$ref"`
	AllOf []*Schema                               `json:"allOf"`
	Kinds []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
}

// UnmarshalJSON also takes a boolean, which additionalProperties may be, as a schema that says nothing.
func (s *Schema) UnmarshalJSON(text []byte) error {
	if string(text) == "true" || string(text) == "false" {
		return nil
	}
	type plain Schema
	return json.Unmarshal(text, (*plain)(s))
}

// Parse returns, by kind, the schemas of one API version in its OpenAPI v3 document.
func Parse(document []byte, group, version string) (map[string]*Schema, error) {
	var parsed struct {
		Components struct{ Schemas map[string]*Schema }
	}
	if err := json.Unmarshal(document, &parsed); err != nil {
		return nil, fmt.Errorf("decode OpenAPI: %w", err)
	}
	named, kinds := parsed.Components.Schemas, map[string]*Schema{}
	for name, s := range named {
		s.Name = name
		for _, k := range s.Kinds {
			if k.Group == group && k.Version == version {
				kinds[k.Kind] = s
			}
		}
	}
	var references []*Schema
	for _, s := range named {
		s.walk(s.Name, func(_ string, inner *Schema) {
			if len(inner.AllOf) == 1 {
				inner.Ref = inner.AllOf[0].Ref
			}
			if inner.Ref != "" {
				references = append(references, inner)
			}
		})
	}
	for _, s := range references {
		target := named[strings.TrimPrefix(s.Ref, "#/components/schemas/")]
		if target == nil {
			return nil, fmt.Errorf("decode OpenAPI: nothing defines %s", s.Ref)
		}
		description := s.Description
		*s = *target
		s.Description = description
	}
	return kinds, nil
}

// ParseCustom reads a CRD's openAPIV3Schema, and names its types after the given name.
func ParseCustom(text []byte, name string) (*Schema, error) {
	root := &Schema{}
	if err := json.Unmarshal(text, root); err != nil {
		return nil, fmt.Errorf("decode the schema of %s: %w", name, err)
	}
	root.walk(name, func(name string, inner *Schema) { inner.Name = name })
	return root, nil
}

// walk is for a schema whose references are not yet resolved.
func (s *Schema) walk(name string, visit func(string, *Schema)) {
	if s == nil {
		return
	}
	visit(name, s)
	for key, inner := range s.Properties {
		inner.walk(name+"."+key, visit)
	}
	s.Items.walk(name, visit)
	s.Values.walk(name, visit)
}

// Names lists the properties in order.
func (s *Schema) Names() []string { return slices.Sorted(maps.Keys(s.Properties)) }

// Step returns the schema one step on, or nil.
func (s *Schema) Step(step string) *Schema {
	if s == nil {
		return nil
	}
	if _, index := tree.IndexOf(step); index {
		return s.Items
	}
	if inner := s.Properties[step]; inner != nil {
		return inner
	}
	return s.Values
}

// At returns the schema at a path, or nil.
func (s *Schema) At(path tree.Path) *Schema {
	for _, step := range path {
		s = s.Step(step)
	}
	return s
}

// Declared cuts from a path the items and keys that follow its last field.
func (s *Schema) Declared(path tree.Path) (declared tree.Path) {
	for i, step := range path {
		if s != nil && s.Properties[step] != nil {
			declared = path[:i+1]
		}
		s = s.Step(step)
	}
	return declared
}

// FieldAt names the last field on a path by the type that declares it, so that the name is the same wherever that type is used.
func (s *Schema) FieldAt(path tree.Path) string {
	if path = s.Declared(path); len(path) == 0 {
		return ""
	}
	return s.At(path.Parent()).Name + "." + path[len(path)-1]
}

// Is reports whether the schema is that of a built-in type, given the end of its name.
func (s *Schema) Is(name string) bool { return strings.HasSuffix(s.Name, "."+name) }
