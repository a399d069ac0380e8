package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/scenario/fixture"
)

// idleness is one entry of fixtures/every-field/idle.yaml, which describes its parts.
type idleness struct {
	Set      tree.Object `json:"set"`
	Apart    []string    `json:"apart"`
	In       []string    `json:"in"`
	Template bool        `json:"template"`
}

// joinTries is how many objects a field is offered to before it gets one of its own.
const joinTries = 3

// packing gathers the fields of one kind into few objects.
type packing struct {
	*Server
	kind *Kind
	idleness
	// bins take further fields, and alone do not.
	bins, alone []tree.Object
}

// Pack joins the probes of a survey into few objects that do nothing, each with a name of its own.
func (s *Server) Pack(ctx context.Context, kinds []*Kind) ([]*unstructured.Unstructured, error) {
	var idle map[string]idleness
	if err := fixture.ReadEveryField("idle.yaml", s.namespace, func(text []byte) error { return decodeYAML(text, &idle) }); err != nil {
		return nil, err
	}
	packings := make([]*packing, len(kinds))
	var group errgroup.Group
	group.SetLimit(AtOnce)
	for i, kind := range kinds {
		p := &packing{Server: s, kind: kind}
		if packings[i] = p; !kind.Custom() {
			p.idleness = idle[kind.Kind]
		}
		group.Go(func() error {
			for _, probe := range kind.Probes {
				if len(p.In) == 0 && !probe.Repeat || len(probe.Path) == 0 && p.Set != nil {
					p.add(ctx, probe.Object, probe.Path)
				}
			}
			return nil
		})
	}
	_ = group.Wait() // Failures are in Err.
	for _, guest := range packings {
		guest.lodge(ctx, packings)
	}
	var objects []*unstructured.Unstructured
	for _, p := range packings {
		for i, object := range slices.Concat(p.bins, p.alone) {
			name := fmt.Sprintf("f%d-%s", i+1, s.namespace)
			if p.kind.Namespaced {
				name = fmt.Sprintf("%.48s-%d", strings.ToLower(p.kind.Kind), i+1)
			}
			named, err := fixture.Finish(tree.Text(object), name, s.namespace)
			if err != nil {
				return nil, err
			}
			objects = append(objects, named)
		}
	}
	return objects, s.Err()
}

// lodge puts each field of a kind that cannot be idle into the first of its hosts that takes it.
func (p *packing) lodge(ctx context.Context, all []*packing) {
	for _, probe := range p.kind.Probes {
		lodged := probe.Repeat || len(probe.Path) == 0
		for _, name := range p.In {
			for _, host := range all {
				for _, e := range host.kind.Embeds {
					if !lodged && host.kind.Kind == name && e.Of == p.kind.Resource {
						lodged = host.add(ctx, e.Graft(probe.Object), e.Path.To(probe.Path[1:]...))
					}
				}
			}
		}
	}
}

// add reports whether some object now has the field at a path.
func (p *packing) add(ctx context.Context, object tree.Object, path tree.Path) bool {
	if p.Template {
		object = tree.Overlay(p.kind.Template, object)
	}
	object, _ = override(object, p.Set).(tree.Object)
	has := func(object tree.Object) bool {
		if !tree.Has(object, path) {
			return false
		}
		answer := p.Try(ctx, object)
		return answer.Accepted() && tree.Has(answer.Object, path)
	}
	if slices.ContainsFunc(slices.Concat(p.bins, p.alone), has) {
		return true
	}
	apart := len(path) > 0 && slices.Contains(p.Apart, path[0])
	// The objects that have most of the way to the field come first, since the others may have what excludes it.
	order := make([]int, len(p.bins))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return depthIn(p.bins[b], path) - depthIn(p.bins[a], path) })
	tries := 0
	for _, i := range order {
		joined, fits := tree.Merge(p.bins[i], object)
		if apart || !fits || tries == joinTries {
			continue
		}
		if tries++; has(joined) && len(tree.Missing(p.bins[i], p.Try(ctx, p.bins[i]).Object, p.Try(ctx, joined).Object)) == 0 {
			p.bins[i] = joined
			return true
		}
	}
	switch {
	case !has(object):
		return false
	case apart:
		p.alone = append(p.alone, object)
	default:
		p.bins = append(p.bins, object)
	}
	return true
}

func depthIn(object tree.Object, path tree.Path) (depth int) {
	for depth < len(path) && tree.Has(object, path[:depth+1]) {
		depth++
	}
	return depth
}

// override applies an idleness's Set.
func override(value, with any) any {
	switch with := with.(type) {
	case tree.Object:
		object, _ := value.(tree.Object)
		for key, inner := range with {
			if overridden := override(object[key], inner); overridden == nil || !tree.Hollow(overridden) || object[key] != nil {
				object = tree.Set(object, tree.Path{key}, overridden)
			}
		}
		return object
	case []any:
		items, _ := value.([]any)
		if _, each := with[0].(tree.Object); !each {
			return with
		}
		overridden := []any{}
		for _, item := range items {
			overridden = append(overridden, override(item, with[0]))
		}
		return overridden
	}
	return with
}
