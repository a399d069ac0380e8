package actions

import (
	"context"
	"encoding/json"
	"fmt"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

const concurrency = 6

func (a *Actor) Patch(ctx context.Context, step *scenario.Patch) error {
	merge, err := json.Marshal(step.Merge)
	if err != nil {
		return fmt.Errorf("encode the patch: %w", err)
	}
	object := stub(step.Object.APIVersion, step.Object.Kind, step.Object.Namespace, step.Object.Name)
	patch := ledger.Patch{Object: object, Merge: merge}
	live, err := send(ctx, a.Reader.Clients[step.Via], patch)
	if err != nil {
		return a.rejected("patch", object, err)
	}
	return a.Ledger.RecordPatch(a.Step, patch, live)
}

func send(ctx context.Context, client *kube.Client, patch ledger.Patch) (live *unstructured.Unstructured, err error) {
	options := metav1.PatchOptions{FieldManager: evidence.HarnessAgent, FieldValidation: metav1.FieldValidationStrict}
	err = request(ctx, client, patch.Object, func(ctx context.Context, objects kube.Objects) (err error) {
		live, err = objects.Patch(ctx, patch.Object.GetName(), types.MergePatchType, patch.Merge, options)
		return err
	})
	return live, err
}

// Rewrite writes, through one member, the wanted objects that ask to be written after each version change.
// What the member does not serve or refuses is left as it is, for the checks to find.
func (a *Actor) Rewrite(ctx context.Context, member int) error {
	client := a.Reader.Clients[member]
	var server *evidence.Server
	if err := kube.Retry(ctx, func(ctx context.Context) (err error) {
		server, err = client.Discover(ctx)
		return err
	}); err != nil {
		return fmt.Errorf("ask apiserver %d what it serves: %w", member, err)
	}
	label := fmt.Appendf(nil, `{"metadata":{"labels":{"switchback.test/rewritten":"step-%d"}}}`, a.Step)
	var writers errgroup.Group
	writers.SetLimit(concurrency)
	for _, entry := range a.Ledger.Entries() {
		id := kube.IDOf(entry.Manifest)
		if resource := server.Resource(id.Group, id.Kind); entry.Rewrite && resource != nil {
			writers.Go(func() error {
				if err := touch(ctx, client, resource, id, label, nil); err != nil && !kube.IsResponse(err) {
					return fmt.Errorf("rewrite %s: %w", id, err)
				}
				return nil
			})
		}
	}
	return writers.Wait()
}

// touch patches an object in its preferred version, or a subresource of it.
func touch(ctx context.Context, c *kube.Client, r *evidence.Resource, id evidence.ID, merge []byte, dryRun []string, sub ...string) error {
	options := metav1.PatchOptions{FieldManager: evidence.HarnessAgent, DryRun: dryRun}
	return kube.Retry(ctx, func(ctx context.Context) error {
		_, err := c.HeadsAt(r, r.Versions[0], id.Namespace).Patch(ctx, id.Name, types.MergePatchType, merge, options, sub...)
		return err
	})
}
