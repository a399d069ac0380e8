package runner

import (
	"context"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

type canaryRun struct {
	step   *evidence.Step
	cancel context.CancelCauseFunc
	done   chan struct{}

	canaries []evidence.Canary
	err      error
}

// needsCanaries reports whether a step may have broken what they try. Switchback's own fixtures do not.
func (x *examiner) needsCanaries(ctx context.Context, planned plan.Step, step *evidence.Step) bool {
	if step.Restarts || step.Refusal != nil {
		return step.Restarts
	}
	if step.Number == 1 || planned.Apply != nil && planned.Apply.Fixture != "" || planned.Delete != nil && planned.Delete.Fixture != "" {
		return false
	}
	configured, err := x.env.Reader.Wrote(ctx, evidence.ID.Configures)
	return step.Release != "" || configured || err != nil
}

// startCanaries starts a step's canaries, which may outlast the step.
func (x *examiner) startCanaries(ctx context.Context, step *evidence.Step) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	run := &canaryRun{step: step, cancel: cancel, done: make(chan struct{})}
	x.canaryRun = run
	x.env.Canaries.Unsettled()
	go func() {
		defer close(run.done)
		run.canaries, run.err = x.env.Canaries.Run(ctx)
	}()
}

// awaitCanaries records the canaries that run, if any, once they are done or ctx has ended.
func (x *examiner) awaitCanaries(ctx context.Context) {
	if x.canaryRun != nil {
		select {
		case <-x.canaryRun.done:
		case <-ctx.Done():
		}
		x.stopCanaries(context.Cause(ctx))
	}
}

// stopCanaries records them at once. Those that are not done could not be tried, for the given reason.
func (x *examiner) stopCanaries(why error) {
	if run := x.canaryRun; run != nil {
		run.cancel(why)
		<-run.done
		x.canaryRun, run.step.Canaries = nil, run.canaries
		run.step.AddGap(evidence.Canaries, run.err)
	}
}

// canariesMayOverlap reports whether the next step can neither break nor mend what they try. That is known only of
// Switchback's own fixtures. It saves the five seconds that the namespace controller waits before it deletes anything.
func (x *examiner) canariesMayOverlap(planned plan.Step) bool {
	if planned.Number == len(x.plan.Steps) || x.options.After != nil {
		return false
	}
	next := x.plan.Steps[planned.Number]
	return next.Apply != nil && next.Apply.Fixture != ""
}
