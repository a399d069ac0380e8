package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// wreckPatience is how long to keep asking a cluster in which a component has failed.
const wreckPatience = 5 * time.Second

// examine gathers the evidence of a step that left every component running. The error is that of one that has failed since.
// The canaries and the twin are mostly waiting, so they run beside the rest.
func (j *journey) examine(ctx context.Context, planned plan.Step, step *evidence.Step) error {
	if j.traffic == nil {
		j.examineWreck(ctx, step)
		return nil
	}
	if err := j.tend(ctx); err != nil {
		return err
	}
	if step.Restarts {
		j.releaseCanaries(ctx, step)
	}
	var twin *twinBuild
	if planned.Number == len(j.plan.Steps) {
		j.observer.WaitAnew()
		if step.Refusal == nil && j.options.Twin == nil {
			twin = j.beginTwin(ctx, planned.After, step)
			defer twin.abandon()
		}
	}

	j.progress(Event{Doing: "waiting for the cluster to settle"})
	if err := j.comeToRest(ctx, planned, step); err != nil {
		return err
	}
	j.progress(Event{Doing: "reading the cluster"})
	probed := j.probeReleases(ctx, planned, step)
	reading, err := j.readLast(ctx, step, func() {
		twin.awaitReading()
		if step.Refusal != nil || !j.canariesMayStayOut(planned) {
			j.awaitCanaries(ctx)
		}
	})
	j.gather(ctx, planned.After, step, reading, err)
	step.Processes = append(step.Processes, probed...)
	j.checkProtected(ctx, planned, step)
	if reading != nil && j.wayBack != nil && j.options.Replayer != nil {
		j.progress(Event{Doing: "trying the way back on a copy"})
		step.Trial = j.tryWayBack(ctx, step, reading)
	}
	if twin != nil {
		j.progress(Event{Doing: "comparing with a fresh install"})
		j.record.Twin = twin.finish()
	}
	return errors.Join(j.tend(ctx), j.crashes(ctx, step))
}

// crashes returns the failures of components that exited and have been started again, as a kubelet does.
func (j *journey) crashes(ctx context.Context, step *evidence.Step) (crashed error) {
	if reporter, ok := j.cluster.(clusters.CrashReporter); ok {
		failures, err := reporter.Crashes(ctx)
		step.Lack(evidence.Processes, err)
		for _, failure := range failures {
			crashed = errors.Join(crashed, failure)
		}
	}
	return crashed
}

// examineWreck gathers what can still be had once a component has failed.
func (j *journey) examineWreck(ctx context.Context, step *evidence.Step) {
	failed := errors.New("a component had failed")
	step.Lack(evidence.Settled, failed)
	j.recallCanaries(failed)
	if step.Restarts {
		step.Canaries = nil
		step.Lack(evidence.Canaries, failed)
	}
	if step.Revision > 0 {
		return
	}
	delete(step.Gaps, evidence.Census)
	if j.observer == nil {
		step.Lack(evidence.Census, failed)
		step.Lack(evidence.Processes, failed)
		return
	}
	j.progress(Event{Doing: "reading what is left"})
	reading, err := j.observer.Read(ctx, wreckPatience)
	j.readAudit(ctx, step)
	j.gather(ctx, plan.State{}, step, reading, err)
}

// gather records a reading, and all the evidence that goes with it.
func (j *journey) gather(ctx context.Context, asked plan.State, step *evidence.Step, reading *observe.Reading, readErr error) {
	if step.Refusal != nil {
		asked = plan.State{}
	}
	running, err := j.cluster.Running(ctx)
	step.Lack(evidence.Processes, err)
	step.Processes = j.compare(asked, running)
	if readErr != nil || ctx.Err() != nil {
		step.Lack(evidence.Census, errors.Join(readErr, context.Cause(ctx)))
		return
	}
	step.State = reading.State
	step.Lack(evidence.API, reading.Incomplete)
	if j.traffic != nil {
		j.traffic.Verify(reading.Census)
	}
	step.Changes, err = j.observer.Changes(ctx, reading.Revision)
	step.Lack(evidence.Journal, err)
	// The dry runs before a move show what it changed. What this step has just applied needs none.
	beforeMove := step.Number < len(j.plan.Steps) && len(step.Failures) == 0 && j.effects(j.plan.Steps[step.Number]).Moves
	applied := j.plan.Steps[step.Number-1].Apply != nil
	j.observer.Wanted(ctx, j.actor.Ledger, reading, step, func(entry *ledger.Entry) bool {
		return step.Moves || beforeMove && (!applied || entry.Step != step.Number)
	})
}

// readAudit adds to a step the requests that have been logged since the last call.
func (j *journey) readAudit(ctx context.Context, step *evidence.Step) {
	log, err := j.cluster.Audit(ctx)
	requests, damage := observe.Requests(log)
	step.Requests = append(step.Requests, requests...)
	step.Lack(evidence.Audit, errors.Join(err, damage))
}

// compare sets what each process says beside what the plan asks for, and notes the etcd versions that ran.
func (j *journey) compare(asked plan.State, running []clusters.Process) []evidence.Process {
	var processes []evidence.Process
	for _, process := range running {
		compared := evidence.Process{Name: process.String(), Running: process.Version, Problem: evidence.Quote(process.Problem)}
		if process.Node != "" {
			compared.Name = "kubelet on " + process.Node
		}
		if i := slices.IndexFunc(asked.Instances, func(i clusters.Instance) bool { return i.Place == process.Place }); i >= 0 && !j.unsure[process.Place] {
			compared.Asked = asked.Instances[i].Release.Version
		}
		if process.Component == clusters.Etcd {
			if process.Member <= len(asked.Etcd) && j.options.Backend.Traits().MovesEtcd {
				compared.Asked = asked.Etcd[process.Member-1]
			}
			if seen := j.record.Etcd; process.Member == 1 && process.Version != "" && (len(seen) == 0 || seen[len(seen)-1] != process.Version) {
				j.record.Etcd = append(j.record.Etcd, process.Version)
			}
		}
		processes = append(processes, compared)
	}
	return processes
}
