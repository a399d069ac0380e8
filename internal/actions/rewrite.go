package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// RewriteAll sends an empty patch to every object that is served and readable, which stores it as this apiserver would.
// It returns the server's words for each object that it refused.
func (a *Actor) RewriteAll(ctx context.Context) (map[evidence.ID]string, error) {
	reading, err := a.Observer.Read(ctx, a.Deadlines.Settle)
	if err != nil {
		return nil, err
	}
	if reading.Incomplete != nil {
		return nil, reading.Incomplete
	}
	view, refused := reading.View(), map[evidence.ID]string{}
	var mu sync.Mutex
	writers, ctx := errgroup.WithContext(ctx)
	writers.SetLimit(concurrency)
	for _, object := range view.Objects {
		serving := view.Serving(object.Group, object.Kind)
		if len(serving) == 0 || view.Unreadable(object) || object.Expires {
			continue
		}
		writers.Go(func() error {
			switch err := touch(ctx, a.Observer.Routes[evidence.Balancer], serving[0], object.ID, []byte("{}")); {
			case err == nil, apierrors.IsNotFound(err):
			case kube.Simulated(err):
				return kube.ErrSimulated
			case !kube.Answered(err), kube.Passing(err):
				return err
			default:
				mu.Lock()
				defer mu.Unlock()
				refused[object.ID] = reasonsOf(err)
			}
			return nil
		})
	}
	return refused, writers.Wait()
}

// reasonsOf names the fields that were refused, and leaves out their values.
func reasonsOf(err error) string {
	status, _ := errors.AsType[*apierrors.StatusError](err)
	if status == nil || status.ErrStatus.Details == nil || len(status.ErrStatus.Details.Causes) == 0 {
		return cmp.Or(string(apierrors.ReasonForError(err)), "an error")
	}
	var reasons []string
	for _, cause := range status.ErrStatus.Details.Causes {
		reasons = append(reasons, fmt.Sprintf("%s at %s", cause.Type, cause.Field))
	}
	return strings.Join(reasons, ", ")
}
