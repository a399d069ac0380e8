package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/collect"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/run/steps"
	"github.com/switchback-k8s/switchback/internal/run/traffic"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

// timeoutAfterFailure is how long to keep asking a cluster in which a component has failed.
const timeoutAfterFailure = 5 * time.Second

// examiner gathers the evidence after each step.
type examiner struct {
	*factory
	baseline baseline
	rollback rollbackCheck
	// env is nil if no cluster was made, and traffic if it did not start.
	env       *steps.Env
	traffic   *traffic.Generator
	canaryRun *canaryRun
	memory    collect.Memory
}

// examine gathers the evidence of a step that left every component running. The error is that of one that has failed since.
// The canaries and the twin are mostly waiting, so they run beside the rest.
func (x *examiner) examine(ctx context.Context, planned plan.Step, step *evidence.Step) error {
	if x.traffic == nil {
		x.collectAfterFailure(ctx, step)
		return nil
	}
	if err := x.superviseControllers(ctx); err != nil {
		return err
	}
	if x.needsCanaries(ctx, planned, step) {
		x.startCanaries(ctx, step)
	}
	var twin *twinBuild
	if planned.Number == len(x.plan.Steps) {
		x.env.Settler.ResetDeadlines()
		if step.Refusal == nil && x.options.Twin == nil {
			twin = startTwin(ctx, x.factory, x.env.Testbed, step)
			defer twin.abandon()
		}
	}

	x.doing("waiting for the cluster to settle")
	if err := x.settle(ctx, planned, step); err != nil {
		return err
	}
	x.doing("reading the cluster")
	probed := x.probeReleases(ctx, planned, step)
	reading, err := x.readUntilCurrent(ctx, step, func() {
		twin.awaitReading()
		x.env.Canaries.AtRest()
		if step.Refusal != nil || !x.canariesMayOverlap(planned) {
			x.awaitCanaries(ctx)
		}
	})
	x.collect(ctx, planned.After, step, reading, err)
	step.Processes = append(step.Processes, probed...)
	if reading != nil && planned.RollNodes == nil { // That leaves the data as it was.
		step.Trial = x.rollback.try(ctx, x.env.Testbed, reading)
	}
	if twin != nil {
		x.doing("comparing with a fresh install")
		x.record.Twin = twin.finish(reading)
	}
	return errors.Join(x.superviseControllers(ctx), x.crashes(ctx, step))
}

// crashes returns the failures of components that exited and have been started again, as a kubelet does.
func (x *examiner) crashes(ctx context.Context, step *evidence.Step) (crashed error) {
	if reporter, ok := x.env.Cluster.(clusters.CrashReporter); ok {
		failures, err := reporter.Crashes(ctx)
		step.AddGap(evidence.Processes, err)
		for _, failure := range failures {
			crashed = errors.Join(crashed, failure)
		}
	}
	return crashed
}

// collectAfterFailure gathers what can still be had once a component has failed.
func (x *examiner) collectAfterFailure(ctx context.Context, step *evidence.Step) {
	failed := errors.New("a component had failed")
	step.AddGap(evidence.Settled, failed)
	x.stopCanaries(failed)
	if step.Restarts || step.Gaps[evidence.Canaries] != "" {
		step.Canaries = nil
		step.AddGap(evidence.Canaries, failed)
	}
	if step.Revision > 0 {
		return
	}
	delete(step.Gaps, evidence.Census)
	if x.env == nil {
		step.AddGap(evidence.Census, failed)
		step.AddGap(evidence.Processes, failed)
		return
	}
	x.doing("reading what is left")
	reading, err := x.env.Settler.Read(ctx, timeoutAfterFailure)
	x.readAudit(ctx, step)
	x.collect(ctx, plan.State{}, step, reading, err)
}

// collect records a reading and the evidence that goes with it, and brings the ledger up to date.
func (x *examiner) collect(ctx context.Context, asked plan.State, step *evidence.Step, reading *observe.Reading, readErr error) {
	if step.Refusal != nil {
		asked = plan.State{}
	}
	running, err := x.env.Cluster.Running(ctx)
	step.AddGap(evidence.Processes, err)
	step.Processes, step.Controlled = x.compareVersions(asked, running), x.env.Installer.Controlled()
	if readErr != nil || ctx.Err() != nil {
		step.AddGap(evidence.Census, errors.Join(readErr, context.Cause(ctx)))
		return
	}
	if x.traffic != nil {
		x.traffic.Verify(reading.Census)
	}
	planned, view, book := x.plan.Steps[step.Number-1], reading.View(), x.env.Ledger
	// A protection that has lapsed stays in the ledger, since the restore of a snapshot may bring it back.
	protected := slices.DeleteFunc(slices.Clone(book.Protected), func(p *ledger.Protected) bool {
		return len(step.Failures) > 0 || !slices.Contains(planned.After.Protections, p.By)
	})
	book.AdoptReplacements(view, protected)
	in := collect.Input{
		Testbed: x.env.Testbed, Memory: &x.memory, Reading: reading, View: view, Protected: protected, Course: x.course(planned, asked),
	}
	collect.All(ctx, in, step)
	book.CatchUp(view, step.Wanted, protected)
}

// readAudit adds to a step the requests that have been logged since the last call.
func (x *examiner) readAudit(ctx context.Context, step *evidence.Step) {
	log, err := x.env.Cluster.Audit(ctx)
	requests, attempts, damage := collect.Requests(log)
	step.Requests, x.memory.Attempts = append(step.Requests, requests...), append(x.memory.Attempts, attempts...)
	step.AddGap(evidence.Audit, errors.Join(err, damage))
}

func (x *examiner) stop() {
	x.stopCanaries(errors.New("the path had ended"))
	if x.env != nil {
		x.noteStandIns()
	}
	if budgets := x.plan.Scenario.Budgets; x.traffic != nil {
		x.record.Traffic = x.traffic.Stop()
		x.record.Traffic.APIBudget, x.record.Traffic.WorkloadBudget = budgets.APIOutage, budgets.WorkloadOutage
	}
}

// noteStandIns lists what simulated pods kept from being judged.
func (x *examiner) noteStandIns() {
	if host, ok := x.env.Cluster.(clusters.StandInHost); ok {
		for _, omission := range host.StandIns() {
			x.record.Unjudged = append(x.record.Unjudged, reports.Unjudged{What: omission.What, Why: omission.Why})
		}
	}
}
