package survey

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/kube/openapi"
	"github.com/switchback-k8s/switchback/internal/scenario/fixture"
)

// stock is fixtures/every-field/values.yaml, which describes its parts.
type stock struct {
	Formats    map[string][]any       `json:"formats"`
	Names      []namedValues          `json:"names"`
	Others     []any                  `json:"others"`
	Keys       []string               `json:"keys"`
	Companions map[string]tree.Object `json:"companions"`
	Bare       map[string]tree.Object `json:"bare"`

	// matched holds the outcome of named for each path, since matching is most of a search's own work.
	matched sync.Map
}

type namedValues struct {
	Pattern string `json:"pattern"`
	Values  []any  `json:"values"`
	Edges   []any  `json:"edges"`
	matcher *regexp.Regexp
}

// named joins the entries that a path matches.
func (k *stock) named(path tree.Path) namedValues {
	text := path.String()
	found, _ := k.matched.Load(text)
	all, known := found.(namedValues)
	if !known {
		for _, entry := range k.Names {
			if entry.matcher.MatchString(text) {
				all.Values, all.Edges = append(all.Values, entry.Values...), append(all.Edges, entry.Edges...)
			}
		}
		k.matched.Store(text, all)
	}
	return all
}

func loadStock(copyName string) (*stock, error) {
	s := &stock{}
	err := fixture.ReadEveryField("values.yaml", copyName, func(text []byte) error { return decodeYAML(text, s) })
	for i := 0; err == nil && i < len(s.Names); i++ {
		s.Names[i].matcher, err = regexp.Compile("(?i)" + s.Names[i].Pattern)
	}
	return s, err
}

// decodeYAML gives whole numbers the type that they have in a server's answer.
func decodeYAML(text []byte, into any) error {
	text, err := yaml.ToJSON(text)
	if err != nil {
		return err
	}
	return utiljson.Unmarshal(text, into)
}

func decoded(texts ...json.RawMessage) (values []any) {
	for _, text := range texts {
		var value any
		if utiljson.Unmarshal(text, &value) == nil && value != nil {
			values = append(values, value)
		}
	}
	return values
}

// isLeaf reports whether a schema has no parts that it describes.
func isLeaf(s *openapi.Schema) bool {
	return s.Items == nil && s.Values == nil && len(s.Properties) == 0
}

// format is that of the schema, or the name of a built-in type that stands for one.
func format(s *openapi.Schema) string {
	switch {
	case s.Is("Quantity"):
		return "quantity"
	case s.Is("MicroTime"):
		return "micro-time"
	case s.IntOrString:
		return "int-or-string"
	}
	return s.Format
}

// candidates lists values for a leaf, the likeliest first.
func (k *stock) candidates(s *openapi.Schema, path tree.Path) []any {
	if len(s.Enum) > 0 {
		enum := decoded(s.Enum...)
		return unique(slices.Concat(slices.DeleteFunc(slices.Clone(enum), IsZero), enum))
	}
	values := slices.Concat(k.named(path).Values, decoded(s.Example), k.Formats[format(s)], slices.DeleteFunc(decoded(s.Default), IsZero))
	switch s.Type {
	case "boolean":
		telling := !trueByDefault.MatchString(s.Description)
		values = append(values, telling, !telling)
	case "integer", "number":
		values = slices.Concat(values, numbers(s), []any{int64(0)})
	case "string":
		values = slices.Concat(values, []any{fixture.Word}, matching(s), quoted(s.Description), k.Others)
	default:
		values = append(values, tree.Object{fixture.Word: fixture.Word}, fixture.Word, int64(1))
		if s.Embedded {
			values = []any{embedded()}
		}
	}
	return unique(slices.DeleteFunc(values, func(value any) bool { return !suits(s, value) }))
}

var trueByDefault = regexp.MustCompile(`(?i)defaults? (to|is) true`)

func embedded() tree.Object {
	return tree.Object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": tree.Object{"name": fixture.Word}}
}

func numbers(s *openapi.Schema) (values []any) {
	candidates := []float64{1, 2, 10, 100, 3600}
	if s.Minimum != nil {
		candidates = append(candidates, math.Ceil(*s.Minimum), math.Ceil(*s.Minimum)+1)
	}
	if s.Maximum != nil {
		candidates = append(candidates, math.Floor(*s.Maximum), math.Floor(*s.Maximum)-1)
	}
	for _, n := range candidates {
		if s.MultipleOf != nil && *s.MultipleOf >= 1 {
			n = math.Ceil(n / *s.MultipleOf) * *s.MultipleOf
		}
		values = append(values, int64(n))
	}
	if s.Type == "number" && s.Minimum != nil && s.Maximum != nil && *s.Maximum-*s.Minimum <= 1 {
		values = append(values, (*s.Minimum+*s.Maximum)/2)
	}
	return values
}

// suits reports whether a value meets what the schema itself says.
func suits(s *openapi.Schema, value any) bool {
	switch value := value.(type) {
	case string:
		if s.Pattern != "" {
			if matches, err := regexp.MatchString(s.Pattern, value); !matches && err == nil {
				return false
			}
		}
		return (s.Type == "string" || s.Type == "") && len(value) >= s.MinLength && (s.MaxLength == 0 || len(value) <= s.MaxLength)
	case int64:
		numeric := s.Type == "integer" || s.Type == "number" || s.Type == "" || format(s) == "int-or-string"
		return numeric && (s.Minimum == nil || float64(value) >= *s.Minimum) && (s.Maximum == nil || float64(value) <= *s.Maximum)
	case float64:
		return s.Type == "number"
	case bool:
		return s.Type == "boolean" || s.Type == ""
	}
	return s.Type == "object" || s.Type == ""
}

// IsZero reports whether a value is one that a server may take for no value.
func IsZero(value any) bool {
	return value == "" || value == false || value == int64(0) || tree.Hollow(value)
}

func unique(values []any) (kept []any) {
	seen := map[string]bool{}
	for _, value := range values {
		if text := tree.Text(value); !seen[text] {
			seen[text], kept = true, append(kept, value)
		}
	}
	return kept
}

var quotation = regexp.MustCompile("[\"'`]([A-Za-z0-9*][A-Za-z0-9./:_*-]{0,62})[\"'`]")

// quoted returns the first few words that a description or a refusal quotes.
func quoted(text string) (values []any) {
	const most = 6
	for _, match := range quotation.FindAllStringSubmatch(text, -1) {
		values = append(values, match[1])
	}
	values = unique(values)
	return values[:min(len(values), most)]
}

var (
	goString   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	inProse    = regexp.MustCompile(`must be (?:one of|either) ([\w-]+(?:(?:,? or |, ?)[\w-]+)+)$`)
	separators = regexp.MustCompile(`,? or |, ?`)
)

// supported returns the values that a refusal lists as the only ones.
func supported(message string) (values []any) {
	if listed := inProse.FindStringSubmatch(message); listed != nil {
		for _, value := range separators.Split(listed[1], -1) {
			values = append(values, value)
		}
	}
	_, list, _ := strings.Cut(message, "supported values: ")
	for _, text := range goString.FindAllString(list, -1) {
		if value, err := strconv.Unquote(text); err == nil && value != "" {
			values = append(values, value)
		}
	}
	return values
}

// maxDepth ends the seeding of a type that requires itself.
const maxDepth = 24

// seed makes the least value that the schema asks for, with one item in each list and map.
func (k *stock) seed(s *openapi.Schema, path tree.Path) any {
	switch {
	case len(path) > maxDepth:
		return nil
	case s.Items != nil:
		items := []any{k.seed(s.Items, path.To(tree.First))}
		for i := 1; i < s.MinItems; i++ {
			item := items[0]
			if others := k.candidates(s.Items, path); isLeaf(s.Items) && i < len(others) {
				item = others[i]
			}
			items = append(items, item)
		}
		return items
	case s.Values != nil && len(s.Properties) == 0:
		key := k.keys(s.Values)[0]
		return tree.Object{key: k.seed(s.Values, path.To(key))}
	case isLeaf(s):
		return append(k.candidates(s, path), fixture.Word)[0]
	}
	object := tree.Object{}
	if s.Embedded {
		object = embedded()
	}
	for _, name := range s.Required {
		if inner := s.Properties[name]; inner != nil && object[name] == nil {
			object[name] = k.seed(inner, path.To(name))
		}
	}
	return object
}

// keys lists those to try in a map that has such values.
func (k *stock) keys(values *openapi.Schema) []string {
	if format(values) == "quantity" {
		return k.Keys
	}
	return append([]string{fixture.Word}, k.Keys...)
}

// accompany adds to an object what goes with the field at a path, which is known by the end of its name.
func (k *stock) accompany(object tree.Object, path tree.Path, field string) tree.Object {
	parts := strings.Split(field, ".")
	companions := k.Companions[strings.Join(parts[max(len(parts)-2, 0):], ".")]
	for _, key := range tree.Steps(companions) {
		steps := tree.Path(stepInField.FindAllString(key, -1))
		if !strings.HasPrefix(key, ".") {
			steps = path.Parent().To(steps...)
		}
		object = tree.Set(object, steps, companions[key])
	}
	return object
}
