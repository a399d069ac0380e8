package survey

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/kube/openapi"
)

var (
	// textEdges each cross one line that validation commonly draws.
	textEdges = []any{
		"a:b", "a_b", "a.b", "a/b", "a b", "A", "1a", ".", "*", strings.Repeat("a", 64), strings.Repeat("a.", 127) + "a",
	}
	// wildText crosses them all. A field that takes it is free text, and needs no further tries.
	wildText    = "1 A_:/*." + strings.Repeat("a", 254)
	numberEdges = []any{int64(0), int64(-1), int64(1), int64(65536), int64(math.MaxInt32)}
	formatEdges = map[string][]any{
		"quantity":      {"0", "-1", "1m", "1Ei"},
		"int-or-string": {int64(0), int64(-1), int64(65536), "0%", "100%", "101%", "a"},
		"byte":          {""},
		"date-time":     {},
		"micro-time":    {},
	}
)

// tryValues adds probes for the further values of a field, whose innermost schema is given.
func (w *walk) tryValues(ctx context.Context, of *Probe, field tree.Path, schema *openapi.Schema) {
	if isLeaf(schema) {
		choices := decoded(schema.Enum...)
		if schema.Type == "string" && format(schema) == "" {
			// The schema lists the values of some enumerations, and a refusal those of others.
			for _, cause := range w.Try(ctx, tree.Set(of.Object, of.Path, wildText)).Causes {
				if strings.Contains(strings.ToLower(cause.Field), strings.ToLower(field.Name())) {
					choices = append(choices, supported(cause.Message)...)
				}
			}
		}
		for _, value := range unique(choices) {
			g := w.goal(of.Path)
			g.pinned = true
			object, _ := w.solve(ctx, g, tree.Set(of.Object, of.Path, value), budgetOfValue)
			w.add(of, of.Path, object)
		}
		if len(choices) > 0 {
			w.add(of, of.Path, tree.Set(of.Object, of.Path, ""))
		} else if !of.Repeat {
			w.tryEdges(ctx, of, of.Path, schema)
		}
	}
	if of.Repeat {
		return
	}
	switch held := tree.Get(of.Object, field).(type) {
	case []any:
		w.add(of, field, tree.Set(of.Object, field, []any{}))
		w.add(of, field, tree.Set(of.Object, field, slices.Concat(held, held)))
	case tree.Object:
		if values := w.kind.Schema.At(field).Values; values != nil && len(held) == 1 {
			for _, key := range slices.Concat(w.stock.Keys, []string{"A_b", "a:b", strings.Repeat("a", 64)}) {
				w.add(of, field, tree.Set(of.Object, field, tree.Object{key: held[tree.Steps(held)[0]]}))
			}
		}
	}
}

func (w *walk) tryEdges(ctx context.Context, of *Probe, path tree.Path, schema *openapi.Schema) {
	values, formatted := formatEdges[format(schema)]
	switch {
	case formatted:
	case schema.Type == "boolean":
		values = []any{true, false}
	case schema.Type == "integer" || schema.Type == "number":
		values = numberEdges
	case schema.Type == "string":
		values = []any{""}
		if !w.Try(ctx, tree.Set(of.Object, path, wildText)).Accepted() {
			values = slices.Concat(values, quoted(schema.Description), textEdges)
		}
		values = append(values, wildText)
	}
	named := w.stock.named(path)
	unsuited := func(value any) bool { return !suits(schema, value) }
	values = slices.Concat(values, slices.DeleteFunc(slices.Concat(named.Values, named.Edges), unsuited))
	for _, value := range unique(values) {
		if value != "" || !slices.Equal(path, namePath) {
			w.add(of, path, tree.Set(of.Object, path, value))
		}
	}
}

func (w *walk) add(of *Probe, path tree.Path, object tree.Object) {
	if len(tree.Diff(of.Object, object)) > 0 {
		w.kind.Probes = append(w.kind.Probes, &Probe{Object: object, Path: path, Of: of})
	}
}

// IsWild reports whether a value is the text that tries all punctuation at once, and so says least about the cause.
func IsWild(value any) bool { return value == wildText }

// Counts reports whether a server really takes what a probe tries, as opposed to refusing or ignoring it.
func (s *Server) Counts(ctx context.Context, p *Probe) bool {
	answer := s.Try(ctx, p.Object)
	if tree.Has(answer.Object, p.Path) && answer.Accepted() {
		return true
	}
	// A zero is often not returned.
	return answer.Accepted() && p.Of != nil && IsZero(tree.Get(p.Object, p.Path)) && s.Counts(ctx, p.Of)
}
