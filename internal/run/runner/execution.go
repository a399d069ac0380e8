package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/report/publish"
	"github.com/switchback-k8s/switchback/internal/run/steps"
	"github.com/switchback-k8s/switchback/internal/run/traffic"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

// execution takes a plan's steps on one cluster.
type execution struct {
	examiner
	// cluster is nil until step 1 has made it.
	cluster clusters.Cluster
}

// takeSteps goes on until the path is over, a step is refused, or the environment fails.
func (e *execution) takeSteps(ctx context.Context) {
	e.doing("getting binaries ready")
	err := e.open()
	if err == nil {
		err = e.options.Backend.Prepare(ctx, e.spec(e.plan.Spec, "logs"))
	}
	for i := 0; err == nil && i < len(e.plan.Steps); i++ {
		step := e.record.Steps[i]
		if err = e.takeStep(ctx, e.plan.Steps[i], step); err != nil {
			step.Outcome = reports.Aborted
			err = fmt.Errorf("step %d: %w", step.Number, err)
		} else if step.Outcome == reports.Refused {
			break
		} else if e.options.After != nil {
			e.options.After(ctx, step.Number, e.cluster.Access())
			err = context.Cause(ctx)
		}
	}
	e.stop()
	if ctx.Err() != nil {
		e.record.Interrupted = true
	} else if err != nil {
		e.record.Failure = err.Error()
	}
}

// takeStep does one step and examines the cluster after it. The error is a failure of the environment.
func (e *execution) takeStep(ctx context.Context, planned plan.Step, step *evidence.Step) error {
	e.enter(step)
	defer e.leave(step)
	step.Effects = steps.Effects(e.plan, planned)

	// A move goes on without a controller-manager or scheduler, so that their failure hides no worse one.
	err := e.supervise(ctx, len(planned.Changes) > 0, func(ctx context.Context) error { return e.act(ctx, planned, step) })
	if err := e.classify(ctx, planned, step, err); err != nil {
		return err
	}
	if len(step.Failures) == 0 {
		err := e.supervise(ctx, false, func(ctx context.Context) error { return e.examine(ctx, planned, step) })
		if err := e.classify(ctx, plan.Step{}, step, err); err != nil {
			return err
		}
	}
	if err := e.baseline.checkStarted(step); err != nil {
		return err
	}
	if len(step.Failures) > 0 {
		e.collectAfterFailure(ctx, step)
	}
	e.baseline.afterStep(planned, step)
	step.Outcome = reports.Done
	if len(step.Failures) > 0 || step.Refusal != nil {
		step.Outcome = reports.Refused
	}
	return context.Cause(ctx)
}

func (e *execution) act(ctx context.Context, planned plan.Step, step *evidence.Step) error {
	if planned.Number == 1 {
		return e.start(ctx, planned, step)
	}
	e.env.Step, e.env.Evidence = step.Number, step
	e.env.Reader.Clients.Forget()
	e.traffic.Enter(step.Number)
	err := steps.Do(ctx, e.env, planned)
	// The components may have moved even if the writes that follow a move failed.
	if len(planned.Changes) > 0 && (err == nil || !e.env.Unconfirmed[planned.Changes[0].Place]) {
		e.rollback.follow(planned, e.baseline.isCopy())
	}
	return err
}

func (e *execution) start(ctx context.Context, planned plan.Step, step *evidence.Step) error {
	step.Restarts = e.baseline.isCopy()
	cluster, createErr := e.options.Backend.Create(ctx, e.spec(e.plan.Spec, "logs"))
	if cluster == nil {
		return createErr
	}
	e.cluster = cluster
	bed, err := e.config.Attach(cluster, planned.After.Instances, e.rawLogs.Join("logs"))
	if err != nil {
		return err
	}
	e.env = steps.NewEnv(bed, e.doing)
	e.env.Lab, e.env.OnCopy = e.newLab(), e.onCopy
	if e.plan.Original != nil {
		e.env.Unready = e.plan.Original.Unready
	}
	if createErr != nil {
		return createErr
	}
	e.baseline.started(bed)
	if err := bed.Begin(ctx); err != nil {
		return err
	}
	e.traffic = traffic.Start(bed.Reader.Clients)
	if caller, ok := cluster.(clusters.ServiceCaller); ok {
		e.doing("starting a workload to call")
		if err := e.traffic.CallWorkload(ctx, bed.API(), caller, bed.Deadlines.Start); err != nil {
			e.note(err.Error())
		}
	}
	return nil
}

// tearDown publishes the logs, with more of them for a run that did not go well, and removes the cluster.
func (e *execution) tearDown(ctx context.Context, result *reports.Result) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	if e.env != nil {
		err = e.env.Detach()
	}
	exporter, exports := e.cluster.(clusters.LogExporter)
	if exports && !result.Interrupted && (result.Verdict == reports.Fail || !result.Conclusive) {
		err = errors.Join(err, exporter.ExportLogs(ctx))
	}
	return errors.Join(err, e.publishLogs(), publish.LinkFiles(e.dir, result), closeCluster(ctx, e.cluster), e.close())
}
