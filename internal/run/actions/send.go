package actions

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
)

// bulk is how many neighbours of one kind are taken for bulk data, in which order does not matter.
const bulk = 200

// applyAll applies entries in order, and records them. When one fails, it goes on only if onError returns nil. It may be nil.
func (a *Actor) applyAll(ctx context.Context, client *kube.Client, entries []ledger.Entry, onError func(index int, err error) error) error {
	for first := 0; first < len(entries); {
		group := entries[first:][:together(entries[first:])]
		answers, errs := a.submitAll(ctx, client, group)
		var failure error
		for i, live := range answers {
			if entry := group[i]; errs[i] == nil {
				entry.Manifest.SetName(live.GetName())
				a.Ledger.Record(entry, live)
			} else if failure == nil {
				if failure = a.rejected("apply", entry.Manifest, errs[i]); onError != nil {
					failure = onError(first+i, failure)
				}
			}
		}
		if failure == nil && slices.ContainsFunc(answers, hasCABundle) {
			failure = a.TrustStandIns(ctx)
		}
		if failure != nil {
			return failure
		}
		first += len(answers)
	}
	return nil
}

// hasCABundle reports whether an object names a Service, and the authority that it trusts for it.
func hasCABundle(object *unstructured.Unstructured) bool {
	if object == nil || !kube.IDOf(object).Configures() {
		return false
	}
	configs := []any{object.Object["spec"], census.Field[any](object.Object, "spec", "conversion", "webhook", "clientConfig")}
	for _, webhook := range census.Field[[]any](object.Object, "webhooks") {
		configs = append(configs, census.Field[any](webhook, "clientConfig"))
	}
	return slices.ContainsFunc(configs, func(config any) bool {
		return census.Field[string](config, "caBundle") != "" && census.Field[string](config, "service", "name") != ""
	})
}

// submitAll sends entries side by side, and begins no more once one has failed. It returns the outcomes of those that it sent.
func (a *Actor) submitAll(ctx context.Context, client *kube.Client, entries []ledger.Entry) ([]*unstructured.Unstructured, []error) {
	answers, errs := make([]*unstructured.Unstructured, len(entries)), make([]error, len(entries))
	var senders sync.WaitGroup
	var failed atomic.Bool
	busy, sent := make(chan struct{}, concurrency), 0
	for i, entry := range entries {
		if busy <- struct{}{}; failed.Load() {
			break
		}
		sent++
		senders.Go(func() {
			if answers[i], errs[i] = a.submit(ctx, client, entry.Manifest); errs[i] != nil {
				failed.Store(true)
			}
			<-busy
		})
	}
	senders.Wait()
	return answers[:sent], errs[:sent]
}

// together returns how many entries at the front may be sent side by side.
func together(entries []ledger.Entry) int {
	if len(entries) < bulk {
		return 1
	}
	kind, seen := entries[0].Manifest.GroupVersionKind(), map[evidence.ID]bool{}
	for _, entry := range entries[:bulk] {
		id := kube.IDOf(entry.Manifest)
		if seen[id] || entry.Manifest.GroupVersionKind() != kind {
			return 1
		}
		seen[id] = true
	}
	return bulk
}

// submit only reads the ledger.
func (a *Actor) submit(ctx context.Context, client *kube.Client, manifest *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	var live *unstructured.Unstructured
	send := func(ctx context.Context, objects kube.Objects) (err error) {
		if manifest.GetName() == "" {
			options := metav1.CreateOptions{FieldManager: evidence.HarnessAgent, FieldValidation: metav1.FieldValidationStrict}
			live, err = objects.Create(ctx, manifest, options)
		} else {
			live, err = kube.Apply(ctx, objects, manifest)
		}
		return err
	}
	err := a.onceDefined(ctx, manifest, func(ctx context.Context) error { return request(ctx, client, manifest, send) })
	return live, err
}

// onceDefined repeats a request for as long as the CRD that should serve its object has not taken effect.
func (a *Actor) onceDefined(ctx context.Context, object *unstructured.Unstructured, send func(context.Context) error) error {
	final := func(err error) bool {
		// The last is the answer of a handler that still has the CRD's earlier schema.
		return !errors.Is(err, kube.ErrUnserved) && !apierrors.IsUnexpectedServerError(err) &&
			!kube.ErrorContains(err, evidence.UndeclaredField)
	}
	defines := func(entry *ledger.Entry) bool {
		crd := entry.Manifest
		return entry.Step == a.Step && crd.GetKind() == "CustomResourceDefinition" &&
			strings.HasSuffix(crd.GetName(), "."+object.GroupVersionKind().Group)
	}
	if err := send(ctx); final(err) || !slices.ContainsFunc(a.Ledger.Entries(), defines) {
		return err
	}
	return kube.Until(ctx, a.Deadlines.Assert, send, final)
}
