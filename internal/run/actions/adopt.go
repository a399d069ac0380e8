package actions

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/reports"
)

func (a *Actor) ApplyFor(ctx context.Context, release string, objects []*unstructured.Unstructured) error {
	entries := make([]ledger.Entry, len(objects))
	for i, object := range objects {
		entries[i] = ledger.Entry{Manifest: object, Step: a.Step, Release: release}
	}
	return a.applyAll(ctx, a.API(), entries, nil)
}

// Adopt enters in the ledger the objects that a release's own tool was to leave in place.
// One that was wanted before keeps its UID, so that its deletion is found. A new one that is missing is a Rejection,
// once all others have been entered.
func (a *Actor) Adopt(ctx context.Context, release string, objects []*unstructured.Unstructured) error {
	var missing []reports.Object
	for _, object := range objects {
		var live *unstructured.Unstructured
		var known *ledger.Entry
		err := kube.Until(ctx, a.Deadlines.Assert, func(ctx context.Context) (err error) {
			live, err = a.get(ctx, object)
			if known = a.existing(object); known != nil && absent(err) {
				return nil
			}
			return err
		}, func(err error) bool { return !absent(err) || len(missing) > 0 })
		switch {
		case absent(err):
			missing = append(missing, kube.Reported(object))
		case err != nil:
			return a.rejected("read", object, err)
		case known != nil && (live == nil || string(live.GetUID()) != known.UID):
			known.Manifest, known.Step, known.Release = object, a.Step, release
		default:
			a.Ledger.Record(ledger.Entry{Manifest: object, Step: a.Step, Release: release}, live)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	words := "its tool succeeded, but did not leave these in place:"
	for _, object := range missing {
		words += "\n" + object.String()
	}
	return &Rejection{Refusal: &clusters.Refusal{By: "release " + release, Words: words}, Object: missing[0]}
}

// ExplainRefusal finds the object behind a tool's refusal, whatever the tool's words: a wanted one whose new manifest the
// server refuses in a dry run. As the tool may have got part of the way, the release's fields count afresh.
func (a *Actor) ExplainRefusal(ctx context.Context, release string, refusal *clusters.Refusal, objects []*unstructured.Unstructured) error {
	for _, entry := range a.Ledger.Of(release) {
		if live, err := a.get(ctx, entry.Manifest.DeepCopy()); err == nil && string(live.GetUID()) == entry.UID {
			a.Ledger.Record(*entry, live)
		}
	}
	for _, object := range objects {
		err := request(ctx, a.API(), object, func(ctx context.Context, client kube.Objects) error {
			if a.existing(object) == nil {
				return nil
			}
			_, err := kube.Apply(ctx, client, object, metav1.DryRunAll)
			return err
		})
		if rejection, ok := errors.AsType[*Rejection](a.rejected("update", object, err)); ok && rejection.Update {
			rejection.Refusal = &clusters.Refusal{By: refusal.By + "'s update of " + rejection.Object.String(), Words: refusal.Words}
			return rejection
		}
	}
	return refusal
}

// existing returns the entry of a wanted object that was there when last looked for.
func (a *Actor) existing(object *unstructured.Unstructured) *ledger.Entry {
	if entry := a.Ledger.Find(kube.IDOf(object)); entry != nil && entry.UID != "" {
		return entry
	}
	return nil
}

func (a *Actor) get(ctx context.Context, object *unstructured.Unstructured) (live *unstructured.Unstructured, err error) {
	err = request(ctx, a.API(), object, func(ctx context.Context, objects kube.Objects) (err error) {
		live, err = objects.Get(ctx, object.GetName(), metav1.GetOptions{})
		return err
	})
	return live, err
}

func absent(err error) bool { return apierrors.IsNotFound(err) || errors.Is(err, kube.ErrUnserved) }

// WithoutLedger returns an actor whose objects do not become wanted.
func (a *Actor) WithoutLedger() *Actor {
	other := *a
	other.Ledger = &ledger.Ledger{}
	return &other
}
