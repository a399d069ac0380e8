package survey

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/kube/openapi"
)

// edit puts a value at a path. Nil removes what is there.
type edit struct {
	path  tree.Path
	value any
}

// repairs yields the objects that might mend a refusal: first what its causes point at, and then guesses near them and the goal.
func (g goal) repairs(object tree.Object, causes []metav1.StatusCause) iter.Seq[tree.Object] {
	return func(yield func(tree.Object) bool) {
		for _, source := range []func(tree.Object, tree.Path, metav1.StatusCause) []edit{g.pointed, g.mentioned, g.others, g.guesses} {
			for _, cause := range causes {
				for _, e := range source(object, g.locate(cause.Field), cause) {
					if len(e.path) > 0 && !yield(tree.Set(object, e.path, e.value)) {
						return
					}
				}
			}
		}
	}
}

func edits(path tree.Path, values []any) (all []edit) {
	for _, value := range values {
		all = append(all, edit{path, value})
	}
	return all
}

// inner goes on through lists and maps, to the struct or leaf that the object holds there.
func (g goal) inner(object tree.Object, path tree.Path) (tree.Path, *openapi.Schema) {
	s := g.schema.At(path)
	for len(s.Properties) == 0 && !isLeaf(s) {
		step := tree.First
		if s.Items == nil {
			step = append(tree.Steps(tree.Get(object, path)), g.keys(s.Values)[0])[0]
		}
		path, s = path.To(step), s.Step(step)
	}
	return path, s
}

// pointed does what the cause says in so many words.
func (g goal) pointed(object tree.Object, at tree.Path, cause metav1.StatusCause) (all []edit) {
	leaf, s := g.inner(object, at)
	values := supported(cause.Message)
	// A union's discriminator is spelt like the member that it selects.
	for _, value := range values {
		if text, _ := value.(string); slices.ContainsFunc(g.path, func(step string) bool { return strings.EqualFold(step, text) }) {
			values = append([]any{value}, values...)
		}
	}
	if isLeaf(s) {
		all = edits(leaf, values)
	}
	// Some validation names the struct, and not the field in it.
	for _, name := range s.Names() {
		path := leaf.To(name)
		if s.Properties[name].Type == "string" && strings.Contains(cause.Message, tree.Text(tree.Get(object, path))) {
			all = append(all, edits(path, values)...)
		}
	}
	if !tree.Has(object, at) {
		return append(all, edit{at, g.seed(g.schema.At(at), at)})
	}
	if cause.Type == metav1.CauseTypeForbidden {
		all = append(all, edit{at, nil})
	}
	return all
}

var word = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]*`)

// mentioned sets or removes the fields that the cause's message names, nearest first.
func (g goal) mentioned(object tree.Object, at tree.Path, cause metav1.StatusCause) (all []edit) {
	complaint := complaintOf(cause)
	words := word.FindAllString(complaint, -1)
	said := func(text string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, text) })
	}
	from, _ := g.inner(object, at)
	for _, holder := range slices.Concat(holders(g.schema, from), holders(g.schema, g.path)) {
		s := g.schema.At(holder)
		for _, name := range s.Names() {
			path, field := holder.To(name), s.Properties[name]
			for _, value := range decoded(field.Enum...) {
				if text, _ := value.(string); said(text) {
					all = append(all, edit{path, value})
				}
			}
			if !said(name) || len(holder) == 0 && !surveyed(name) {
				continue
			}
			if field.Type == "string" && len(field.Enum) == 0 && !slices.Equal(path, from) {
				all = append(all, edits(path, quoted(complaint))...)
			}
			if tree.Has(object, path) {
				all = append(all, edit{path, nil})
			} else {
				all = append(all, edit{path, g.seed(field, path)})
			}
		}
	}
	return all
}

// holders lists the structs on a path, the innermost first.
func holders(root *openapi.Schema, path tree.Path) (all []tree.Path) {
	for end := len(path); end >= 0; end-- {
		if s := root.At(path[:end]); s != nil && len(s.Properties) > 0 {
			all = append(all, path[:end])
		}
	}
	return all
}

// others tries other values and keys at the place itself, or for a struct each field that it lacks.
func (g goal) others(object tree.Object, at tree.Path, cause metav1.StatusCause) (all []edit) {
	for _, path := range []tree.Path{at, at.Parent()} {
		held, _ := tree.Get(object, path).(tree.Object)
		if s := g.schema.At(path); s.Values != nil && len(held) == 1 {
			for _, key := range g.keys(s.Values) {
				all = append(all, edit{path, tree.Object{key: held[tree.Steps(held)[0]]}})
			}
		}
	}
	path, s := g.inner(object, at)
	if !isLeaf(s) {
		return slices.Concat(all, g.removals(object, path), g.additions(object, path))
	}
	examples := slices.DeleteFunc(quoted(complaintOf(cause)), func(value any) bool { return !suits(s, value) })
	values := g.candidates(s, path)
	likely := min(len(values), 3)
	return slices.Concat(all, edits(path, values[:likely]), []edit{{at, nil}}, edits(path, slices.Concat(examples, values[likely:])))
}

// guesses change the neighbours of the place and of the goal, and the goal's own value.
func (g goal) guesses(object tree.Object, at tree.Path, _ metav1.StatusCause) (all []edit) {
	var near []tree.Path
	for _, path := range []tree.Path{g.path.Parent(), at.Parent()} {
		if found := holders(g.schema, path); len(found) > 0 {
			near = append(near, found[0])
		}
	}
	for _, holder := range near {
		all = append(all, g.removals(object, holder)...)
		s := g.schema.At(holder)
		for _, name := range s.Names() {
			all = append(all, edits(holder.To(name), decoded(s.Properties[name].Enum...))...)
		}
	}
	all = append(all, g.others(object, g.path, metav1.StatusCause{})...)
	for _, holder := range near {
		all = append(all, g.additions(object, holder)...)
	}
	return all
}

func (g goal) removals(object tree.Object, holder tree.Path) (all []edit) {
	for _, name := range tree.Steps(tree.Get(object, holder)) {
		if len(holder) > 0 || surveyed(name) {
			all = append(all, edit{holder.To(name), nil})
		}
	}
	return all
}

func (g goal) additions(object tree.Object, holder tree.Path) (all []edit) {
	s := g.schema.At(holder)
	for _, name := range s.Names() {
		if path := holder.To(name); !tree.Has(object, path) && (len(holder) > 0 || surveyed(name)) {
			all = append(all, edit{path, g.seed(s.Properties[name], path)})
		}
	}
	return all
}
