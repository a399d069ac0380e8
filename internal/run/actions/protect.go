package actions

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// Protect waits until the objects exist and their reader can read them, and enters them in the ledger.
func (a *Actor) Protect(ctx context.Context, protect *scenario.Protect) error {
	var protected []*ledger.Protected
	for _, written := range protect.Objects {
		object := stub(written.GetAPIVersion(), written.GetKind(), written.GetNamespace(), written.GetName())
		readable := &scenario.Assert{Objects: []*unstructured.Unstructured{object}, User: protect.User, Groups: protect.Groups}
		if err := a.Assert(ctx, readable, a.Deadlines.Assert); err != nil {
			return err
		}
		live, err := a.get(ctx, object)
		if err != nil {
			return a.rejected("protect", object, err)
		}
		wanted := evidence.Wanted{Object: kube.Reported(object), UID: string(live.GetUID()), AppliedAt: a.Step}
		protected = append(protected, &ledger.Protected{Wanted: wanted, By: protect})
	}
	a.Ledger.Protected = append(a.Ledger.Protected, protected...)
	return nil
}
