package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/observe"
	"github.com/switchback-k8s/switchback/internal/plan"
)

// wreckPatience is how long to keep asking a cluster in which a component has failed.
const wreckPatience = 5 * time.Second

// examine gathers the evidence of a step that left every component running.
// The canaries and the twin are mostly waiting, so they run beside the rest.
func (j *journey) examine(ctx context.Context, planned plan.Step, step *evidence.Step) {
	if j.traffic == nil {
		j.examineWreck(ctx, step)
		return
	}
	var beside sync.WaitGroup
	if step.Restarts {
		j.releaseCanaries(ctx, step)
	}
	if planned.Number == len(j.plan.Steps) && step.Refusal == nil && j.options.Twin == nil {
		standing := j.actor.Ledger.Clone()
		beside.Go(func() { j.record.Twin = j.twin(ctx, planned.After, standing) })
	}

	j.progress(Event{Doing: "waiting for the cluster to settle"})
	since := j.traffic.Written()
	step.Lack(evidence.Settled, j.settle(ctx, step))
	if err := j.traffic.Flush(ctx, since, j.deadlines.Settle); err != nil && ctx.Err() == nil {
		j.note("traffic: " + err.Error())
	}
	j.progress(Event{Doing: "reading the cluster"})
	probed := j.probeReleases(ctx, planned, step)
	reading, err := j.observer.ReadAtRest(ctx)
	j.gather(ctx, planned.After, step, reading, err)
	step.Processes = append(step.Processes, probed...)
	j.checkProtected(ctx, planned, step)
	if reading != nil && j.wayBack != nil && j.options.Replayer != nil {
		j.progress(Event{Doing: "trying the way back on a copy"})
		step.Trial = j.tryWayBack(ctx, step, reading)
	}

	j.progress(Event{Doing: "finishing the checks"})
	beside.Wait()
	if step.Refusal != nil || !j.canariesMayStayOut(planned) {
		j.awaitCanaries(ctx)
	}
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
	reading.Teach(&j.hider)
	step.Lack(evidence.API, reading.Incomplete)
	if j.traffic != nil {
		j.traffic.Verify(reading.Census)
	}
	step.Changes, err = j.observer.Changes(ctx, reading.Revision)
	step.Lack(evidence.Journal, err)
	j.observer.Wanted(ctx, j.actor.Ledger, reading, step)

	log, err := j.cluster.Audit(ctx)
	if err == nil {
		step.Requests, err = observe.Requests(log)
	}
	step.Lack(evidence.Audit, err)
}

// compare sets what each process says beside what the plan asks for, and notes the etcd versions that ran.
func (j *journey) compare(asked plan.State, running []clusters.Process) []evidence.Process {
	var processes []evidence.Process
	for _, process := range running {
		compared := evidence.Process{Name: process.String(), Running: process.Version, Problem: process.Problem}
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
