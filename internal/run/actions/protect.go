package actions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// Guard follows the objects of one protect step.
type Guard struct {
	protect *scenario.Protect
	// objects have an empty UID while they are known to be gone.
	objects []evidence.Wanted
}

// Protect waits until the objects exist and their reader can read them.
func (a *Actor) Protect(ctx context.Context, protect *scenario.Protect) (*Guard, error) {
	guard := &Guard{protect: protect}
	for _, written := range protect.Objects {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(written.GroupVersionKind())
		object.SetNamespace(written.GetNamespace())
		object.SetName(written.GetName())
		readable := &scenario.Assert{Objects: []*unstructured.Unstructured{object}, User: protect.User, Groups: protect.Groups}
		if err := a.Assert(ctx, readable, a.Deadlines.Assert); err != nil {
			return nil, err
		}
		live, err := a.get(ctx, object)
		if err != nil {
			return nil, a.rejected("protect", object, err)
		}
		guard.objects = append(guard.objects, evidence.Wanted{Object: kube.Reported(object), UID: string(live.GetUID()), AppliedAt: a.Step})
	}
	return guard, nil
}

// Check adds a guard's objects to those that a step wanted, and says of each whether its reader is denied it.
// The guard then catches up, so that one loss is recorded once.
func (a *Actor) Check(ctx context.Context, guard *Guard, step *evidence.Step) {
	view := step.View()
	for i := range guard.objects {
		object := &guard.objects[i]
		stored := view.Named(evidence.IDOf(object.Object))
		if object.UID == "" && stored != nil {
			object.UID = stored.UID
		}
		if object.UID == "" {
			continue
		}
		at := slices.IndexFunc(step.Wanted, func(w evidence.Wanted) bool { return w.UID == object.UID })
		if at < 0 {
			at, step.Wanted = len(step.Wanted), append(step.Wanted, *object)
		}
		if view.WithUID(object.UID) == nil {
			object.UID = ""
		} else if denied, err := a.denied(ctx, guard.protect, view, stored); denied {
			step.Wanted[at].DeniedTo = strings.Join(slices.DeleteFunc(append([]string{guard.protect.User}, guard.protect.Groups...), func(name string) bool { return name == "" }), ", ")
		} else {
			step.Lack(evidence.Readers, err)
		}
	}
}

// denied leaves an object that is unserved or unreadable for everyone to the storage rules.
func (a *Actor) denied(ctx context.Context, protect *scenario.Protect, view *evidence.View, object *evidence.Object) (bool, error) {
	serving := view.Serving(object.Group, object.Kind)
	if protect.User == "" && len(protect.Groups) == 0 || len(serving) == 0 || view.Unreadable(object) {
		return false, nil
	}
	reader, err := a.Observer.Routes[evidence.Balancer].As(cmp.Or(protect.User, anyMember), protect.Groups)
	if err != nil {
		return false, err
	}
	if err = kube.Retry(ctx, func(ctx context.Context) error {
		_, err := reader.At(serving[0], serving[0].Versions[0], object.Namespace).Get(ctx, object.Name, metav1.GetOptions{})
		return err
	}); err != nil && !apierrors.IsNotFound(err) {
		return apierrors.IsForbidden(err), fmt.Errorf("read %s as its reader: %w", object.ID, err)
	}
	return false, nil
}
