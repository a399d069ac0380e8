// Package crdiff looks for objects that one version of a CRD accepts, and that the next refuses or alters. The schemas only say where
// to look. Each answer is a real apiserver's, which has both versions under made-up groups.
package crdiff

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/kube/openapi"
	"github.com/switchback-k8s/switchback/internal/run/lab"
	"github.com/switchback-k8s/switchback/internal/run/survey"
)

// Compare takes the CRDs that both lists have. It starts an apiserver only if some schema may have become stricter.
func Compare(
	ctx context.Context, in *lab.Lab, side lab.Side, earlier, later []*unstructured.Unstructured,
) (*evidence.CRDComparison, error) {
	var searches []*search
	var definitions []unstructured.Unstructured
	for _, was := range earlier {
		i := slices.IndexFunc(later, func(is *unstructured.Unstructured) bool { return is.GetName() == was.GetName() })
		if i < 0 {
			continue
		}
		for _, s := range searchesOf(was.Object, later[i].Object) {
			s.oldGroup = fmt.Sprintf("old-%d.switchback.test", len(searches))
			s.newGroup = fmt.Sprintf("new-%d.switchback.test", len(searches))
			searches, definitions = append(searches, s), append(definitions, alias(was.Object, was.Object, s.oldGroup, s.version))
			if !s.gone {
				definitions = append(definitions, alias(later[i].Object, was.Object, s.newGroup, s.version))
			}
		}
	}
	comparison := &evidence.CRDComparison{}
	if len(searches) == 0 {
		return comparison, nil
	}
	server, err := (&lab.Lab{Replayer: in.Replayer, Binary: in.Binary, Etcd: in.Etcd}).Start(ctx, side, definitions)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(survey.AtOnce)
	for _, s := range searches {
		s.Server = server
		group.Go(func() error { s.run(ctx); return nil })
	}
	_ = group.Wait() // Failures are in Err.
	for _, s := range searches {
		comparison.Breaks, comparison.Untried = append(comparison.Breaks, s.breaks...), append(comparison.Untried, s.untried...)
	}
	return comparison, errors.Join(server.Err(), server.Close(ctx))
}

// searchesOf returns one for each version that has gone or changed. Of versions that have changed alike, one stands for all.
func searchesOf(was, is tree.Object) (searches []*search) {
	tried := map[string]bool{}
	for _, version := range slices.SortedStableFunc(slices.Values(versionsOf(was)), storageFirst) {
		name, next := census.Field[string](version, "name"), named(is, census.Field[string](version, "name"))
		s := &search{
			crd: census.Field[string](was, "metadata", "name"), group: census.Field[string](was, "spec", "group"), version: name,
			kind: census.Field[string](was, "spec", "names", "kind"), plural: census.Field[string](was, "spec", "names", "plural"),
			gone: !census.Field[bool](next, "served"),
		}
		if !census.Field[bool](version, "served") {
			continue
		}
		if !s.gone {
			s.changes = openapi.Changes(schemaOf(version), schemaOf(next))
			// Without a webhook, what the storage version does not know is pruned too.
			storage := slices.MinFunc(versionsOf(is), storageFirst)
			if !converts(is) && !census.Field[bool](next, "storage") && tree.Text(was) != tree.Text(is) {
				s.changes = append(s.changes, slices.DeleteFunc(openapi.Changes(schemaOf(version), schemaOf(storage)),
					func(c openapi.Change) bool { return c.Is != nil })...)
			}
		}
		if key := tree.Text(s.changes); s.gone || len(s.changes) > 0 && !tried[key] {
			searches, tried[key] = append(searches, s), true
		}
	}
	return searches
}

func versionsOf(crd tree.Object) []any { return census.Field[[]any](crd, "spec", "versions") }

func named(crd tree.Object, name string) any {
	for _, version := range versionsOf(crd) {
		if census.Field[string](version, "name") == name {
			return version
		}
	}
	return nil
}

func storageFirst(a, b any) int {
	return strings.Compare(fmt.Sprint(census.Field[bool](b, "storage")), fmt.Sprint(census.Field[bool](a, "storage")))
}

func schemaOf(version any) tree.Object {
	return census.Field[tree.Object](version, "schema", "openAPIV3Schema")
}

func converts(crd tree.Object) bool {
	return census.Field[string](crd, "spec", "conversion", "strategy") == "Webhook"
}

// alias puts one version of a CRD in another group, with the names and scope of a model. It keeps its storage version,
// unless a webhook would convert to that.
func alias(crd, model tree.Object, group, name string) unstructured.Unstructured {
	version, _ := named(crd, name).(tree.Object)
	versions := []any{version, slices.MinFunc(versionsOf(crd), storageFirst)}
	if converts(crd) || version["storage"] == true {
		versions = []any{tree.Set(version, tree.Path{"storage"}, true)}
	}
	aliased := unstructured.Unstructured{Object: tree.Object{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"spec": tree.Object{
			"group": group, "names": census.Field[any](model, "spec", "names"), "scope": census.Field[any](model, "spec", "scope"),
			"versions": versions,
		},
	}}
	aliased.SetName(census.Field[string](model, "spec", "names", "plural") + "." + group)
	return aliased
}
