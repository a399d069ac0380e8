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
// Pods of one controller that are stored in that way already are many and alike, so one speaks for the rest unless it is refused.
func (a *Actor) RewriteAll(ctx context.Context) (*evidence.Rewrite, error) {
	return a.rewriteChosen(ctx, func(*evidence.View, *evidence.Object) bool { return true }, nil)
}

// RewriteFirst is RewriteAll as a copy starts. It leaves out what is stored as this apiserver would store it, and is tried with the dry
// runs of every step. A dry run only tells which objects would be refused.
func (a *Actor) RewriteFirst(ctx context.Context, dryRun ...string) (*evidence.Rewrite, error) {
	return a.rewriteChosen(ctx, func(view *evidence.View, object *evidence.Object) bool {
		return object.Encoding != evidence.Protobuf || view.Stale(object) || object.ByAPIServer || view.Leaving(object)
	}, dryRun)
}

func (a *Actor) rewriteChosen(
	ctx context.Context, chosen func(*evidence.View, *evidence.Object) bool, dryRun []string,
) (*evidence.Rewrite, error) {
	view, err := a.readAll(ctx)
	if err != nil {
		return nil, err
	}
	var first []*evidence.Object
	pods := map[string][]*evidence.Object{}
	for _, object := range view.Objects {
		if len(view.Serving(object.Group, object.Kind)) == 0 || view.Unreadable(object) || object.Expires || !chosen(view, object) {
			continue
		}
		if i := object.ControllerIndex(); i >= 0 && object.Is("", "Pod") && !view.Stale(object) {
			controller := object.Owners[i].UID
			if pods[controller] = append(pods[controller], object); len(pods[controller]) > 1 {
				continue
			}
		}
		first = append(first, object)
	}
	outcome := &evidence.Rewrite{}
	if err := a.rewrite(ctx, view, first, dryRun, outcome); err != nil {
		return outcome, err
	}
	refused := map[evidence.ID]bool{}
	for _, object := range outcome.Refused {
		refused[evidence.IDOf(object)] = true
	}
	var rest []*evidence.Object
	for _, alike := range pods {
		if refused[alike[0].ID] {
			rest = append(rest, alike[1:]...)
		}
	}
	return outcome, a.rewrite(ctx, view, rest, dryRun, outcome)
}

func (a *Actor) rewrite(
	ctx context.Context, view *evidence.View, objects []*evidence.Object, dryRun []string, outcome *evidence.Rewrite,
) error {
	var mu sync.Mutex
	writers, ctx := errgroup.WithContext(ctx)
	writers.SetLimit(concurrency)
	for _, object := range objects {
		outcome.Tried++
		writers.Go(func() error {
			switch err := touch(ctx, a.API(), view.Serving(object.Group, object.Kind)[0], object.ID, []byte("{}"), dryRun); {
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
	err := writers.Wait()
	slices.SortFunc(outcome.Refused, func(a, b reports.Object) int { return strings.Compare(a.String(), b.String()) })
	return err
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
