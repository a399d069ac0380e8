package suites

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/reports"
)

// Walk is one run that goes only as far as it is told, so that a test can look at the cluster between steps.
// Traffic goes on while it waits, and what the test creates and leaves there counts as left behind.
// Its methods must not be called concurrently.
type Walk struct {
	runs *batch.Batch
	// goals takes the number of the step after which to wait next, and reached answers with the way in.
	goals   chan int
	reached chan clusters.Access
	at      int
	access  clusters.Access

	// interrupt is nil until the run has begun. result and err may be read once ended is closed.
	interrupt context.CancelFunc
	ended     chan struct{}
	result    *reports.Result
	err       error
}

// NewWalk plans a run of one scenario and one variant. It starts nothing. The caller closes it.
func NewWalk(ctx context.Context, name string, o Options) (*Walk, error) {
	runs, err := o.plan(ctx, name)
	if err != nil {
		return nil, err
	}
	if len(runs.Jobs) != 1 {
		return nil, fmt.Errorf("%s stands for %d runs: name one scenario, and choose a Variant", name, len(runs.Jobs))
	}
	return &Walk{runs: runs, goals: make(chan int), reached: make(chan clusters.Access), ended: make(chan struct{})}, nil
}

// Through takes and checks the steps up to the one with the given id or number. Step "1" starts the cluster.
// If ctx ends first, the run is interrupted.
func (w *Walk) Through(ctx context.Context, step string) (clusters.Access, error) {
	path := w.runs.Jobs[0].Plan
	number, found := path.StepNumber(step)
	switch {
	case !found:
		return clusters.Access{}, errors.New(path.NoSuchStep(step))
	case number < w.at:
		return clusters.Access{}, fmt.Errorf("the run is past step %s, or has ended: go through the steps in their order", step)
	case number > w.at && !w.advance(ctx, number):
		return clusters.Access{}, errors.Join(fmt.Errorf("the path ended before step %s was done", step), w.err)
	}
	return w.access, nil
}

// Finish takes the remaining steps and tears the cluster down. Its error is as that of Run.
func (w *Walk) Finish(ctx context.Context) (*reports.Result, error) {
	w.advance(ctx, math.MaxInt)
	return w.result, w.err
}

// Close interrupts the run unless it is over, and returns once its reports are written and its cluster is gone.
func (w *Walk) Close() {
	if w.interrupt != nil {
		w.interrupt()
		<-w.ended
	}
}

// advance reports whether the run now waits after the goal. Otherwise it has ended.
func (w *Walk) advance(ctx context.Context, goal int) bool {
	if w.at = goal; w.interrupt == nil {
		w.begin(context.WithoutCancel(ctx), goal)
	} else {
		select {
		case w.goals <- goal:
		case <-w.ended:
		}
	}
	select {
	case w.access = <-w.reached:
		return true
	case <-w.ended:
	case <-ctx.Done():
	}
	w.at = math.MaxInt
	w.Close()
	return false
}

func (w *Walk) begin(ctx context.Context, goal int) {
	ctx, w.interrupt = context.WithCancel(ctx)
	w.runs.Jobs[0].Options.After = func(ctx context.Context, step int, access clusters.Access) {
		if step != goal {
			return
		}
		select {
		case w.reached <- access:
		case <-ctx.Done():
		}
		select {
		case goal = <-w.goals:
		case <-ctx.Done():
		}
	}
	go func() {
		defer close(w.ended)
		w.err = w.runs.Run(ctx, 1, func(_ int, result *reports.Result, dir string) error {
			w.result = result
			return runError(result, dir)
		})
	}()
}
