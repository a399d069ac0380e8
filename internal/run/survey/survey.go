package survey

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/kube/openapi"
	"github.com/switchback-k8s/switchback/internal/scenario/fixture"
)

// Budgets are numbers of requests and not times, so that a survey comes out the same on any machine.
const (
	budgetOfKind  = 300
	budgetOfField = 80
	budgetOfValue = 20
)

const (
	// AtOnce is how many kinds are worked on side by side.
	AtOnce         = 3
	schemaDeadline = 30 * time.Second
)

// Probe is an object that puts one field or value to the test.
type Probe struct {
	Object tree.Object
	// Path leads to the field or value. It is empty for the bare object of a kind.
	Path tree.Path
	// Of is the field's own probe, if this one tries a further value. The server may well refuse such a probe.
	Of *Probe
	// Repeat is whether the field has an earlier probe in another place of the kind.
	Repeat bool
}

// Kind is what was found for one resource.
type Kind struct {
	*Resource
	// Bare is the least object that the server accepts. It is nil if none was found.
	Bare tree.Object
	// Probes has the bare object first, and every field after the one that holds it.
	Probes []*Probe
	// Embeds lists the places that hold another kind's spec, such as a pod template. Its fields are surveyed in that kind.
	Embeds []Embedding
	// fields says of each why no probe that the server keeps was found. The reason is empty if one was.
	fields map[string]miss
}

// Embedding is a place that holds the spec of another kind.
type Embedding struct {
	Path tree.Path
	Of   *Resource
	// Object is one that has the place.
	Object tree.Object
}

// Graft returns an object of the embedding kind that holds another object's spec.
func (e Embedding) Graft(object tree.Object) tree.Object {
	own, _ := tree.Get(e.Object, e.Path).(tree.Object)
	spec, _ := object["spec"].(tree.Object)
	return tree.Set(e.Object, e.Path, tree.Overlay(own, spec))
}

// Options narrow a survey.
type Options struct {
	// Values is whether enumerations and edge values are tried, beyond one valid value for each field.
	Values bool
	// Kinds, if not empty, are the only ones whose fields are surveyed.
	Kinds []string
	// Peer, if set, is a server that the probes will also be offered to. A bare object keeps what the peer requires,
	// or the peer would refuse every probe for the same reason.
	Peer *Server
}

// Survey returns a Kind for the main version of each stored resource.
func (s *Server) Survey(ctx context.Context, o Options) ([]*Kind, error) {
	if err := s.LoadSchemas(ctx); err != nil {
		return nil, err
	}
	var kinds []*Kind
	homes := map[string]*Resource{}
	for _, r := range s.Resources {
		if !r.Main {
			continue
		}
		kinds = append(kinds, &Kind{Resource: r, fields: map[string]miss{}})
		if spec := r.Schema.Properties["spec"]; spec != nil && homes[spec.Name] == nil {
			homes[spec.Name] = r
		}
	}
	var group errgroup.Group
	group.SetLimit(AtOnce)
	for _, kind := range kinds {
		w := &walk{Server: s, kind: kind, homes: homes, options: o, placed: map[string]bool{}}
		w.skip = len(o.Kinds) > 0 && !slices.Contains(o.Kinds, kind.Kind)
		group.Go(func() error { w.run(ctx); return nil })
	}
	_ = group.Wait() // Failures are in Err.
	return kinds, s.Err()
}

// walk goes through the schema of one kind.
type walk struct {
	*Server
	kind    *Kind
	homes   map[string]*Resource
	options Options
	// skip is whether only the bare object and the embeddings are wanted.
	skip   bool
	placed map[string]bool
}

// surveyed is false for the top-level fields that no user fills in with content.
func surveyed(name string) bool {
	return !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, name)
}

func (w *walk) goal(path tree.Path) goal {
	return goal{stock: w.stock, schema: w.kind.Schema, path: path}
}

func (w *walk) run(ctx context.Context) {
	k := w.kind
	required, _ := w.stock.seed(k.Schema, nil).(tree.Object)
	start := k.Template
	if !w.Try(ctx, start).Accepted() {
		start = tree.Overlay(required, start)
	}
	object, answer := w.solve(ctx, w.goal(nil), start, budgetOfKind)
	if answer.Accepted() {
		object = w.dress(w.least(ctx, object, func(smaller tree.Object) bool { return w.Try(ctx, smaller).Accepted() }))
		k.Bare = object
	}
	if answer.Accepted() && !w.skip {
		bare := &Probe{Object: object}
		k.Probes = append(k.Probes, bare)
		if w.options.Values {
			w.tryEdges(ctx, bare, namePath, &openapi.Schema{Type: "string"})
		}
	}
	w.fieldsOf(ctx, k.Schema, nil, object, nil)
}

// least shrinks an object for as long as it serves, and the peer still accepts it.
func (w *walk) least(ctx context.Context, object tree.Object, serves func(tree.Object) bool) tree.Object {
	peer := w.options.Peer
	shared := peer != nil && peer.Try(ctx, object).Accepted()
	return tree.Shrink(object, func(smaller tree.Object) bool {
		return Identified(smaller, object) && serves(smaller) && (!shared || peer.Try(ctx, smaller).Accepted())
	})
}

// dress adds what every probe of the kind should have. Some fields act only on an object that has the label which they name.
func (w *walk) dress(object tree.Object) tree.Object {
	if !w.kind.Custom() {
		object = tree.Overlay(object, w.stock.Bare[w.kind.Kind])
	}
	return tree.Set(object, tree.Path{"metadata", "labels", fixture.Word}, fixture.Word)
}

// Identified reports whether an object still has the type, name and namespace of another.
func Identified(object, as tree.Object) bool {
	return !slices.ContainsFunc([]tree.Path{{"apiVersion"}, {"kind"}, namePath, {"metadata", "namespace"}}, func(path tree.Path) bool {
		return tree.Get(object, path) != tree.Get(as, path)
	})
}

// fieldsOf surveys a struct, starting from an object that has it. Within names the types on the way there.
func (w *walk) fieldsOf(ctx context.Context, s *openapi.Schema, path tree.Path, object tree.Object, within []string) {
	// Some fields of a recursive type are valid only below its top. They get a second chance, in a map of that type.
	again := slices.Contains(within, s.Name)
	if again && (slices.Contains(within[slices.Index(within, s.Name)+1:], s.Name) ||
		w.kind.Schema.At(path.Parent()).Values == nil || !w.Try(ctx, object).Accepted()) {
		return
	}
	within = append(slices.Clone(within), s.Name)
	_, isObject := s.Properties["metadata"]
	for _, name := range s.Names() {
		field, at := s.Properties[name], path.To(name)
		if field.Is("ObjectMeta") || !surveyed(name) && (len(path) == 0 || isObject && (len(s.Kinds) > 0 || s.Embedded)) {
			continue
		}
		if again && w.placed[w.kind.Schema.FieldAt(at)] {
			continue
		}
		found := object
		if !w.skip {
			found = w.field(ctx, at, object)
		}
		if home := w.homes[field.Name]; home != nil && len(at) > 1 {
			w.kind.Embeds = append(w.kind.Embeds, Embedding{at, home, found})
		} else if inner, schema := w.goal(at).inner(found, at); !isLeaf(schema) {
			w.fieldsOf(ctx, schema, inner, found, within)
		}
	}
}

// field finds an object with one more field. It returns the object from which to go on into that field.
func (w *walk) field(ctx context.Context, path tree.Path, from tree.Object) tree.Object {
	k, g := w.kind, w.goal(path)
	name := k.Schema.FieldAt(path)
	object, answer := w.reach(ctx, g, from, name)
	if !answer.Accepted() || !tree.Has(answer.Object, path) {
		if _, known := k.fields[name]; !known {
			k.fields[name] = missed(path, answer)
		}
		return object
	}
	probe := &Probe{Object: object, Path: path, Repeat: w.placed[name]}
	leaf, schema := g.inner(object, path)
	if isLeaf(schema) {
		probe.Path = leaf
	}
	k.Probes, k.fields[name], w.placed[name] = append(k.Probes, probe), miss{path: path}, true
	if w.options.Values {
		w.tryValues(ctx, probe, path, schema)
		if tree.Has(from, path) { // It was needed there, so another version may do without it, or this one may.
			w.add(probe, path, tree.Set(object, path, nil))
		}
	}
	return object
}

// reach looks for an object in which the server keeps the field.
func (w *walk) reach(ctx context.Context, g goal, from tree.Object, name string) (tree.Object, Answer) {
	start, budget := from, budgetOfField
	if !w.Try(ctx, from).Accepted() {
		budget = 0 // What holds the field was refused, even with each of its fields.
	}
	if !tree.Has(start, g.path) {
		start = tree.Set(start, g.path, w.stock.seed(g.schema.At(g.path), g.path))
	}
	object, answer := w.solve(ctx, g, w.stock.accompany(start, g.path, name), budget)
	keeps := func(object tree.Object) bool {
		return !tree.Hollow(tree.Get(object, g.path)) && tree.Has(w.Try(ctx, object).Object, g.path)
	}
	if template := w.kind.Template; !tree.Has(answer.Object, g.path) && keeps(template) {
		object = w.dress(w.least(ctx, template, keeps))
		answer = w.Try(ctx, object)
	}
	return object, answer
}
