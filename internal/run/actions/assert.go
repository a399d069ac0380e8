package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// Assert waits until every pattern matches an object, and every absent one matches none.
func (a *Actor) Assert(ctx context.Context, step *scenario.Assert, deadline time.Duration) error {
	client, err := a.As(step.Via, step.User, step.Groups)
	if err != nil {
		return err
	}
	for _, pattern := range step.Absent {
		if err := a.checkKind(ctx, client, pattern); err != nil {
			return err
		}
	}
	return kube.Await(ctx, deadline, func(ctx context.Context) error {
		for i, pattern := range slices.Concat(step.Objects, step.Absent) {
			if err := check(ctx, client, pattern.DeepCopy(), i < len(step.Objects)); err != nil {
				return err
			}
		}
		return nil
	})
}

// checkKind refuses the absence of a kind that was never served, which would hold whatever the path did.
func (a *Actor) checkKind(ctx context.Context, client *kube.Client, pattern *unstructured.Unstructured) error {
	gvk := pattern.GroupVersionKind()
	served := a.Reader.Served(gvk.GroupVersion())
	if slices.Contains(served, gvk.Kind) {
		return nil
	}
	if _, err := client.Find(ctx, pattern.GetAPIVersion(), gvk.Kind); !errors.Is(err, kube.ErrUnserved) {
		return nil
	}
	words := fmt.Sprintf("no step so far has served %s in %s, so its absence proves nothing: check the apiVersion and kind%s",
		gvk.Kind, pattern.GetAPIVersion(), suggest.Try(gvk.Kind, served))
	return &Abort{&clusters.Refusal{By: "assert", Words: words}}
}

func check(ctx context.Context, client *kube.Client, pattern *unstructured.Unstructured, wanted bool) error {
	refuse := func(object *unstructured.Unstructured, words string) error {
		named := kube.Reported(object)
		named.Name = cmp.Or(named.Name, "*")
		return &Rejection{Refusal: &clusters.Refusal{By: "assert on " + named.String(), Words: words}, Object: named}
	}
	candidates, err := candidatesFor(ctx, client, pattern)
	switch {
	case err != nil && !kube.IsResponse(err):
		return err
	case err != nil && (wanted || !absent(err)):
		return refuse(pattern, err.Error())
	}
	words := "no such object exists"
	for i := range candidates {
		candidate := &candidates[i]
		difference := mismatch("", pattern.Object, candidate.Object, candidate.GetKind() == "Secret")
		switch {
		case difference == "" && wanted:
			return nil
		case difference == "":
			return refuse(candidate, "it exists, and should be absent")
		case len(candidates) == 1:
			words = difference
		case i == 0:
			words = fmt.Sprintf("none of %d matches; in %s, %s", len(candidates), candidate.GetName(), difference)
		}
	}
	if wanted {
		return refuse(pattern, words)
	}
	return nil
}

// candidatesFor gets a named object, or lists a namespace; without either, it lists all namespaces.
func candidatesFor(ctx context.Context, client *kube.Client, pattern *unstructured.Unstructured) ([]unstructured.Unstructured, error) {
	if pattern.GetName() != "" {
		objects, err := client.For(ctx, pattern)
		if err != nil {
			return nil, err
		}
		object, err := objects.Get(ctx, pattern.GetName(), metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return []unstructured.Unstructured{*object}, nil
	}
	resource, err := client.Find(ctx, pattern.GetAPIVersion(), pattern.GetKind())
	if err != nil {
		return nil, err
	}
	list, err := client.At(resource, pattern.GroupVersionKind().Version, pattern.GetNamespace()).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	// Switchback's own probes must not satisfy a pattern, or offend one.
	return slices.DeleteFunc(list.Items, func(item unstructured.Unstructured) bool {
		return strings.HasPrefix(cmp.Or(item.GetNamespace(), item.GetName()), evidence.ProbeNamespace)
	}), nil
}
