package actions

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
)

// Skipped is an object or a patch that a fresh cluster refused.
type Skipped struct {
	// Steps are those that wrote it.
	Steps []int
	// Problem is nil for a patch, and for an object that only lacked another.
	Problem *evidence.Problem
}

// Replay installs on a fresh cluster all that is in another cluster's ledger.
// It returns the objects and patches that this cluster serves and yet refused.
func (a *Actor) Replay(ctx context.Context, wanted *ledger.Ledger) (skipped []Skipped, err error) {
	client, originals := a.API(), wanted.Entries()
	entries := make([]ledger.Entry, len(originals))
	for i, entry := range originals {
		entries[i] = ledger.Entry{Manifest: entry.Manifest.DeepCopy(), Step: a.Step}
	}
	err = a.applyAll(ctx, client, entries, func(i int, err error) error {
		if _, refused := errors.AsType[*clusters.Refusal](err); refused {
			var served bool
			if served, err = createLeniently(ctx, client, originals[i]); served && kube.IsResponse(err) {
				steps := []int{originals[i].Since, originals[i].Step}
				skipped, err = append(skipped, Skipped{steps, problemOf(originals[i], err)}), nil
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// A patch may be to something that only the controllers make.
	if len(wanted.Patches) > 0 {
		if err := a.Settler.Settle(ctx); err != nil {
			return nil, err
		}
	}
	for _, patch := range wanted.Patches {
		patch.Object = patch.Object.DeepCopy()
		if _, err := send(ctx, client, patch); err != nil && !kube.IsResponse(err) {
			return nil, err
		} else if err != nil && !absent(err) {
			skipped = append(skipped, Skipped{Steps: []int{patch.Step}})
		}
	}
	return skipped, nil
}

func problemOf(entry *ledger.Entry, refusal error) *evidence.Problem {
	problem := &evidence.Problem{Object: kube.Reported(entry.Manifest), Cause: evidence.Refused}
	problem.Words = evidence.Quote(kube.Message(refusal))
	switch {
	case absent(refusal), apierrors.IsAlreadyExists(refusal):
		return nil
	case apierrors.IsInvalid(refusal):
		problem.Cause = evidence.Invalid
	}
	return problem
}

// createLeniently makes an object in its kind's preferred version, without the fields that the server does not know.
func createLeniently(ctx context.Context, client *kube.Client, entry *ledger.Entry) (served bool, err error) {
	id := kube.IDOf(entry.Manifest)
	server, err := client.Discover(ctx)
	if err != nil {
		return false, err
	}
	resource := server.Resource(id.Group, id.Kind)
	if resource == nil {
		return false, nil
	}
	manifest := entry.Manifest.DeepCopy()
	gvk := manifest.GroupVersionKind()
	if !slices.Contains(resource.Versions, gvk.Version) {
		gvk.Version = resource.Versions[0]
		manifest.SetGroupVersionKind(gvk)
	}
	return true, request(ctx, client, manifest, func(ctx context.Context, objects kube.Objects) error {
		_, err := objects.Create(ctx, manifest, metav1.CreateOptions{FieldValidation: metav1.FieldValidationIgnore})
		return err
	})
}
