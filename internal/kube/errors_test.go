package kube

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestErrorClasses(t *testing.T) {
	pods := schema.GroupResource{Resource: "pods"}
	internal := func(text string) error { return apierrors.NewInternalError(errors.New(text)) }
	forbidden := func(text string) error { return apierrors.NewForbidden(pods, "a", errors.New(text)) }
	for _, test := range []struct {
		err                            error
		response, transient, simulated bool
	}{
		{},
		{err: context.Canceled},
		{err: &url.Error{Op: "Get", Err: syscall.ECONNREFUSED}, transient: true},
		{err: errors.New("unexpected error when reading response body. Please retry"), transient: true},

		{err: ErrUnserved, response: true},
		{err: apierrors.NewNotFound(pods, "a"), response: true},
		{err: apierrors.NewBadRequest("unknown field"), response: true},
		{err: forbidden("exceeded quota"), response: true},
		{err: internal(`no kind "DeviceClass" is registered for version "resource.k8s.io/v1alpha3"`), response: true},
		{err: internal("etcdserver: request is too large"), response: true},
		{err: internal("failed calling webhook: " + SimulatedTarget), response: true, simulated: true},

		{err: apierrors.NewTooManyRequests("storage is (re)initializing", 1), response: true, transient: true},
		{err: apierrors.NewServiceUnavailable("shutting down"), response: true, transient: true},
		{err: apierrors.NewTimeoutError("slow", 1), response: true, transient: true},
		{err: apierrors.NewConflict(pods, "a", errors.New("modified")), response: true, transient: true},
		{err: internal("etcdserver: leader changed"), response: true, transient: true},
		{err: internal("rpc error: code = Unavailable desc = closing"), response: true, transient: true},
		{err: forbidden(`serviceaccount "default" not found`), response: true, transient: true},
		{err: forbidden("not yet ready to handle request"), response: true, transient: true},
	} {
		err := test.err
		if err != nil {
			err = fmt.Errorf("get a: %w", err)
		}
		got := [3]bool{IsResponse(err), IsTransient(err), IsSimulated(err)}
		if want := [3]bool{test.response, test.transient, test.simulated}; got != want {
			t.Errorf("%v: response, transient and simulated are %v, want %v", err, got, want)
		}
	}
}

func TestUntil(t *testing.T) {
	again, final, interrupted := errors.New("again"), errors.New("final"), errors.New("interrupted")
	for _, test := range []struct {
		name string
		// answers are given in turn. After them an attempt hangs until its context ends.
		answers  []error
		patience time.Duration
		want     error
	}{
		{"succeeds", []error{again, again, nil}, time.Hour, nil},
		{"fails for good", []error{again, final, nil}, time.Hour, final},
		{"the deadline keeps the last real answer", []error{again}, time.Hour, again},
		{"the deadline with no answer", nil, time.Hour, context.DeadlineExceeded},
		{"the caller gives up", []error{again}, time.Second, interrupted},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeoutCause(t.Context(), test.patience, interrupted)
			defer cancel()
			err := Until(ctx, time.Minute, func(ctx context.Context) (err error) {
				if len(test.answers) == 0 {
					<-ctx.Done()
					return ctx.Err()
				}
				err, test.answers = test.answers[0], test.answers[1:]
				return err
			}, func(err error) bool { return !errors.Is(err, again) })
			if !errors.Is(err, test.want) {
				t.Errorf("%s: got %v, want %v", test.name, err, test.want)
			}
		})
	}
}

func TestWordsKeepAReasonAndDropTheComparisonAfterIt(t *testing.T) {
	invalid := apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, "a", field.ErrorList{
		field.Forbidden(field.NewPath("spec"), "may not change\n- old\n+ new"), field.Required(field.NewPath("image"), ""),
	})
	if got, want := Message(invalid), `Pod "a" is invalid: [spec: Forbidden: may not change, image: Required value]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if denied := apierrors.NewBadRequest("denied:\n\nby a rule"); Message(denied) != denied.Error() {
		t.Errorf("a webhook's words become %q", Message(denied))
	}
}
