package traffic

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"syscall"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

func TestAWriteIsRefusedOnlyIfItCertainlyHadNoEffect(t *testing.T) {
	for _, test := range []struct {
		err  error
		want evidence.Answer
		// working is whether the API was up, and turned it down.
		working bool
	}{
		{nil, evidence.Acknowledged, false},
		{apierrors.NewForbidden(schema.GroupResource{}, "a", errors.New("exceeded quota")), evidence.Rejected, true},
		{apierrors.NewInternalError(errors.New("failed calling webhook")), evidence.Rejected, true},
		{apierrors.NewTooManyRequests("busy", 1), evidence.Rejected, false},
		{&url.Error{Err: syscall.ECONNREFUSED}, evidence.Rejected, false},
		{&url.Error{Err: syscall.ECONNRESET}, evidence.Unknown, false},
		{&url.Error{Err: context.DeadlineExceeded}, evidence.Unknown, false},
		{apierrors.NewInternalError(errors.New("etcdserver: request timed out")), evidence.Unknown, false},
	} {
		if got := answer(test.err); got != test.want || declined(test.err) != test.working {
			t.Errorf("%v is %s, declined %t; want %s", test.err, got, declined(test.err), test.want)
		}
	}
}

func TestVerifyLooksOnlyForWritesThatTheCensusMustHold(t *testing.T) {
	const acknowledged = evidence.Acknowledged
	g := &Generator{step: 3}
	g.history.Writes = []evidence.Write{
		{Name: "held", Step: 3, Revision: 5, Answer: acknowledged},
		{Name: "lost", Step: 3, Revision: 10, Answer: acknowledged},
		{Name: "after-the-census", Step: 3, Revision: 11, Answer: acknowledged},
		{Name: "etcd-went-back", Step: 2, Revision: 12, Answer: acknowledged},
		{Name: "lost-earlier", Step: 1, Revision: 1, Answer: acknowledged, GoneAt: 2},
		{Name: "never-promised", Step: 1, Answer: evidence.Unknown},
	}
	g.Verify(&census.Census{Revision: 10, Values: map[string][]byte{"/registry/configmaps/switchback-probes/held": nil}})
	for i, want := range []int{0, 3, 0, 3, 2, 0} {
		if write := g.history.Writes[i]; write.GoneAt != want {
			t.Errorf("%s is gone at step %d, want %d", write.Name, write.GoneAt, want)
		}
	}
}

func TestAnOutageLastsFromTheFirstFailureToTheNextSuccess(t *testing.T) {
	g := &Generator{down: map[bool]*evidence.Outage{}}
	for second, err := range []error{nil, errors.New("first"), errors.New("second"), nil, nil} {
		g.sample(false, time.Unix(int64(second), 0), err)
		g.sample(true, time.Unix(int64(second), 0), nil)
	}
	if want := []evidence.Outage{{From: time.Unix(1, 0), To: time.Unix(3, 0), Error: "first"}}; !slices.Equal(g.history.Outages, want) {
		t.Errorf("got %+v", g.history.Outages)
	}
}
