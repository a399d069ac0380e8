package runner

import (
	"context"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// flight is one step's canaries while they are out.
type flight struct {
	step   *evidence.Step
	cancel context.CancelCauseFunc
	landed chan struct{}

	canaries []evidence.Canary
	err      error
}

// releaseCanaries starts a step's canaries, which may outlast the step.
func (j *journey) releaseCanaries(ctx context.Context, step *evidence.Step) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	f := &flight{step: step, cancel: cancel, landed: make(chan struct{})}
	j.flight = f
	go func() {
		defer close(f.landed)
		f.canaries, f.err = j.observer.Canaries(ctx)
	}()
}

// awaitCanaries records the canaries that are out, if any, once they are back or ctx has ended.
func (j *journey) awaitCanaries(ctx context.Context) {
	if j.flight != nil {
		select {
		case <-j.flight.landed:
		case <-ctx.Done():
		}
		j.recallCanaries(context.Cause(ctx))
	}
}

// recallCanaries records them at once. Those that are not back could not be tried, for the given reason.
func (j *journey) recallCanaries(why error) {
	if f := j.flight; f != nil {
		f.cancel(why)
		<-f.landed
		j.flight, f.step.Canaries = nil, f.canaries
		f.step.Lack(evidence.Canaries, f.err)
	}
}

// canariesMayStayOut reports whether the next step can neither break nor mend what they try. That is known only of
// Switchback's own fixtures. It saves the five seconds that the namespace controller waits before it deletes anything.
func (j *journey) canariesMayStayOut(planned plan.Step) bool {
	if planned.Number == len(j.plan.Steps) || j.options.After != nil {
		return false
	}
	next := j.plan.Steps[planned.Number]
	return next.Apply != nil && next.Apply.Fixture != ""
}
