package observe

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
)

// Wanted looks, through every member, for each wanted object's fields. It also applies the manifests that
// tryAgain picks, as a dry run. It then lets the ledger catch up, so that one loss is recorded once.
func (o *Observer) Wanted(ctx context.Context, book *ledger.Ledger, reading *Reading, step *evidence.Step, tryAgain func(*ledger.Entry) bool) {
	view := reading.View()
	entries := slices.DeleteFunc(book.Entries(), func(entry *ledger.Entry) bool {
		id := kube.IDOf(entry.Manifest)
		serving := view.Serving(id.Group, id.Kind)
		if replacement := view.Named(id); entry.UID == "" && replacement != nil {
			entry.UID, entry.Fields = replacement.UID, nil
		}
		// An extension server keeps its objects where no census can see them.
		return entry.UID == "" || len(serving) > 0 && view.Aggregated(entry.Manifest.GetAPIVersion())
	})
	step.Wanted = make([]evidence.Wanted, len(entries))
	var mu sync.Mutex
	var workers errgroup.Group
	workers.SetLimit(concurrency)
	for i, entry := range entries {
		wanted := &step.Wanted[i]
		*wanted = evidence.Wanted{Object: kube.Reported(entry.Manifest), UID: entry.UID, AppliedAt: entry.Step, Release: entry.Release}
		stored := view.WithUID(entry.UID)
		if stored == nil {
			entry.UID = ""
			continue
		}
		if view.Unreadable(stored) {
			continue
		}
		workers.Go(func() error {
			fieldsErr := o.checkFields(ctx, entry, stored, reading, wanted)
			var dryRunErr error
			if tryAgain(entry) && stored.Deleting.IsZero() {
				dryRunErr = o.dryRun(ctx, entry, reading, wanted)
			}
			mu.Lock()
			defer mu.Unlock()
			step.Lack(evidence.Fields, fieldsErr)
			step.Lack(evidence.DryRuns, dryRunErr)
			return nil
		})
	}
	_ = workers.Wait() // The failures are in the step.
}

// eachServing calls visit for each member that was read and serves a manifest's kind,
// and says whether it does so in the manifest's version.
func (r *Reading) eachServing(manifest *unstructured.Unstructured, visit func(member int, resource *evidence.Resource, inVersion bool) error) error {
	gvk := manifest.GroupVersionKind()
	for _, server := range r.Servers {
		if resource := server.Resource(gvk.Group, gvk.Kind); resource != nil && r.bodies[server.Member] != nil {
			if err := visit(server.Member, resource, slices.Contains(resource.Versions, gvk.Version)); err != nil {
				return fmt.Errorf("%s through apiserver %d: %w", kube.Reported(manifest), server.Member, err)
			}
		}
	}
	return nil
}

func (o *Observer) checkFields(ctx context.Context, entry *ledger.Entry, stored *evidence.Object, reading *Reading, wanted *evidence.Wanted) error {
	var bodies []*ledger.Content
	err := reading.eachServing(entry.Manifest, func(member int, resource *evidence.Resource, inVersion bool) error {
		body := reading.bodies[member][stored.ID]
		if !inVersion || body == nil {
			return nil
		}
		if body.GetAPIVersion() != entry.Manifest.GetAPIVersion() {
			client := o.Routes[member].At(resource, entry.Manifest.GroupVersionKind().Version, stored.Namespace)
			if err := kube.Retry(ctx, func(ctx context.Context) (err error) {
				body, err = client.Get(ctx, stored.Name, metav1.GetOptions{})
				return err
			}); err != nil {
				return err
			}
		}
		bodies = append(bodies, ledger.Search(body.Object))
		return nil
	})
	if err != nil || len(bodies) == 0 {
		return err
	}

	wanted.Fields = len(entry.Fields)
	inEtcd := sync.OnceValue(func() *ledger.Content { return ledger.Search(census.Content(reading.Census.Values[stored.Key])) })
	for _, field := range entry.Fields {
		showing := 0
		for _, body := range bodies {
			if body.Has(field) {
				showing++
			}
		}
		if showing < len(bodies) {
			isStored := showing > 0 || stored.Modified <= entry.WholeAt || inEtcd().Has(field)
			wanted.Missing = append(wanted.Missing, evidence.Field{Path: field.Path(), Stored: isStored})
		}
	}
	if len(wanted.Missing) == 0 {
		entry.WholeAt = stored.Modified
	}
	return nil
}

func (o *Observer) dryRun(ctx context.Context, entry *ledger.Entry, reading *Reading, wanted *evidence.Wanted) error {
	return reading.eachServing(entry.Manifest, func(member int, resource *evidence.Resource, inVersion bool) error {
		if wanted.DryRun == nil {
			wanted.DryRun = &evidence.DryRun{}
		}
		if !inVersion {
			wanted.DryRun.VersionUnserved = true
			return nil
		}
		client := o.Routes[member].At(resource, entry.Manifest.GroupVersionKind().Version, entry.Manifest.GetNamespace())
		err := kube.Retry(ctx, func(ctx context.Context) error {
			_, err := kube.Apply(ctx, client, entry.Manifest, metav1.DryRunAll)
			return err
		})
		switch {
		case err == nil:
		case kube.IsSimulated(err):
			return kube.ErrSimulated
		case !kube.IsResponse(err), kube.IsTransient(err), apierrors.IsBadRequest(err) && kube.ErrorContains(err, "does not support dry run"):
			return err
		default:
			wanted.DryRun.Refusal, wanted.DryRun.Undeclared = evidence.Quote(kube.Message(err)), kube.ErrorContains(err, evidence.UndeclaredField)
		}
		return nil
	})
}
