package survey

import (
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/openapi"
	"github.com/switchback-k8s/switchback/reports"
)

// miss is the first place of a field, and why no object has the field. The reason is empty if one has.
type miss struct {
	path   tree.Path
	reason reports.MissReason
	words  evidence.Quote
}

func missed(path tree.Path, answer Answer) miss {
	if answer.Accepted() {
		return miss{path: path, reason: reports.NotKept}
	}
	return miss{path, reports.NoValidValue, evidence.Quote(Words(answer.SortedCauses()[0]))}
}

// Coverage counts each field once for the type that declares it, however many kinds and places use that type.
func Coverage(kinds []*Kind) evidence.FieldCoverage {
	return coverage(kinds, func(string) bool { return true })
}

// Held is an object as it was applied, and as the server stored it.
type Held struct{ Manifest, Live tree.Object }

// CoverageBy is Coverage of only what both sides of some objects have.
func CoverageBy(kinds []*Kind, objects []Held) evidence.FieldCoverage {
	held := map[string]bool{}
	var visit func(s *openapi.Schema, manifest, live any)
	visit = func(s *openapi.Schema, manifest, live any) {
		for _, step := range tree.Steps(manifest) {
			if inner, kept := s.Step(step), tree.Get(live, tree.Path{step}); inner != nil && kept != nil {
				held[s.FieldAt(tree.Path{step})] = true
				visit(inner, tree.Get(manifest, tree.Path{step}), kept)
			}
		}
	}
	for _, k := range kinds {
		for _, object := range objects {
			if object.Manifest["kind"] == k.Kind && object.Manifest["apiVersion"] == k.APIVersion {
				visit(k.Schema, object.Manifest, object.Live)
			}
		}
	}
	return coverage(kinds, func(field string) bool { return held[field] })
}

func coverage(kinds []*Kind, held func(field string) bool) evidence.FieldCoverage {
	covered, missing := map[string]bool{}, map[string]evidence.MissingField{}
	for _, k := range kinds {
		for field, m := range k.fields {
			if m.reason == "" && !held(field) {
				m.reason = reports.LeftOut
			}
			if _, known := missing[field]; m.reason == "" {
				covered[field] = true
			} else if !known {
				missing[field] = evidence.MissingField{Kind: k.Kind, Path: m.path.String(), Reason: m.reason, Words: m.words}
			}
		}
	}
	maps.DeleteFunc(missing, func(field string, _ evidence.MissingField) bool { return covered[field] })
	return evidence.FieldCoverage{
		Fields: len(covered) + len(missing),
		Missing: slices.SortedFunc(maps.Values(missing), func(a, b evidence.MissingField) int {
			return strings.Compare(a.Kind+" "+a.Path, b.Kind+" "+b.Path)
		}),
	}
}
