package plan

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// checkCopies finds slips in the names of fixtures' copies. To delete what was never there succeeds, and so does to find it absent.
func (b *builder) checkCopies() {
	var applied []*scenario.Manifests
	for i, step := range b.scenario.Steps {
		b.path = []string{"steps", strconv.Itoa(i), step.Verb()}
		if step.Apply != nil && step.Apply.Fixture != "" {
			applied = append(applied, step.Apply)
		} else if step.Delete != nil && step.Delete.Fixture != "" {
			b.checkDeleted(step.Delete, applied)
		}
	}
	b.checkNamespaces(applied)
}

func (b *builder) checkDeleted(deleted *scenario.Manifests, applied []*scenario.Manifests) {
	var names []string
	for _, other := range applied {
		if other.Fixture == deleted.Fixture && !slices.Contains(names, other.As) {
			names = append(names, other.As)
		}
	}
	switch named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }); {
	case slices.Contains(names, deleted.As):
	case len(names) == 0:
		b.mistakef("fixture", "no earlier step applies fixture %s: apply it first, or remove this step", deleted.Fixture)
	case deleted.As == "":
		b.mistakef("fixture", "earlier steps apply only copies of fixture %s: name one, as in {as: %s}", deleted.Fixture, named[0])
	case len(named) == 0:
		b.mistakef("as", "no earlier step applies fixture %s as %q: remove as, to delete the one that was applied", deleted.Fixture,
			deleted.As)
	default:
		b.mistakef("as", "no earlier step applies fixture %s as %q%s", deleted.Fixture, deleted.As, suggest.Try(deleted.As, named))
	}
}

// checkNamespaces refuses a namespace that is named like a copy's and that no step makes, where nothing being there would pass.
func (b *builder) checkNamespaces(applied []*scenario.Manifests) {
	made, known := b.namespaces(applied)
	if !known {
		return
	}
	check := func(namespace string, path ...string) {
		likeCopy := slices.ContainsFunc(applied, func(m *scenario.Manifests) bool {
			return strings.HasPrefix(namespace+"-", m.Fixture+"-")
		})
		if likeCopy && !slices.Contains(made, namespace) {
			b.mistakes.Addf(b.scenario.Origin.Locate(path...), "no step makes the namespace %q%s", namespace, suggest.Try(namespace, made))
		}
	}
	checkAll := func(objects []*unstructured.Unstructured, path ...string) {
		for _, object := range objects {
			check(object.GetNamespace(), path...)
		}
	}
	for i, step := range b.scenario.Steps {
		if step.Delete != nil {
			checkAll(step.Delete.Objects, "steps", strconv.Itoa(i), "delete")
		} else if step.Assert != nil {
			checkAll(step.Assert.Absent, "steps", strconv.Itoa(i), "assert", "absent")
		}
	}
	for i, matcher := range b.scenario.Expect.Absent {
		check(matcher.Namespace, "expect", "absent", strconv.Itoa(i), "namespace")
	}
}

// namespaces lists those that the steps make. They are not known if a snapshot, a command or a release may bring others.
func (b *builder) namespaces(applied []*scenario.Manifests) (made []string, known bool) {
	for _, m := range applied {
		made = append(made, strings.TrimSuffix(m.Fixture+"-"+m.As, "-"))
	}
	for _, step := range b.scenario.Steps {
		if step.Exec != nil || step.Release != nil {
			return nil, false
		}
		for _, object := range step.Objects() {
			if object.GetKind() == "Namespace" {
				made = append(made, object.GetName())
			}
		}
	}
	slices.Sort(made)
	return slices.Compact(made), b.scenario.Cluster.Snapshot == ""
}
