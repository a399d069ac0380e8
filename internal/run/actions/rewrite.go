package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/reports"
)

// RewriteAll sends an empty patch to every object that is served and readable, which stores it as this apiserver would.
// A dry run only tells which objects it would refuse.
func (a *Actor) RewriteAll(ctx context.Context, dryRun ...string) (*evidence.Rewrite, error) {
	view, err := a.readAll(ctx)
	if err != nil {
		return nil, err
	}
	outcome := &evidence.Rewrite{}
	var mu sync.Mutex
	writers, ctx := errgroup.WithContext(ctx)
	writers.SetLimit(concurrency)
	for _, object := range view.Objects {
		serving := view.Serving(object.Group, object.Kind)
		if len(serving) == 0 || view.Unreadable(object) || object.Expires {
			continue
		}
		outcome.Tried++
		writers.Go(func() error {
			switch err := touch(ctx, a.API(), serving[0], object.ID, []byte("{}"), dryRun); {
			case err == nil, apierrors.IsNotFound(err):
			case kube.IsSimulated(err):
				return kube.ErrSimulated
			case !kube.IsResponse(err), kube.IsTransient(err):
				return err
			default:
				mu.Lock()
				defer mu.Unlock()
				outcome.Refused = append(outcome.Refused, object.Reported(reasonsOf(err)))
			}
			return nil
		})
	}
	err = writers.Wait()
	slices.SortFunc(outcome.Refused, func(a, b reports.Object) int { return strings.Compare(a.String(), b.String()) })
	return outcome, err
}

// readAll fails unless every member answered about everything.
func (a *Actor) readAll(ctx context.Context) (*evidence.View, error) {
	reading, err := a.Reader.Read(ctx, a.Deadlines.Settle)
	if err != nil {
		return nil, err
	}
	return reading.View(), reading.Incomplete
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
