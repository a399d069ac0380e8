package runner

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/run/traffic"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// comeToRest waits until the controllers have done all that a step gave them to do. The error is that of a release's controller.
func (j *journey) comeToRest(ctx context.Context, planned plan.Step, step *evidence.Step) error {
	since := j.traffic.Written()
	flush := sync.OnceFunc(func() {
		if err := j.traffic.Flush(ctx, since, j.deadlines.Settle); err != nil && ctx.Err() == nil {
			j.note("traffic: " + err.Error())
		}
	})
	// A probe shows that some worker of a controller is free. It says nothing of one that sleeps on a request that failed.
	if len(j.traffic.Interruptions()) > 0 && j.outlivesAPIServer(planned) {
		flush()
		for _, interruption := range j.traffic.Interruptions() {
			if err := hold(ctx, min(time.Until(interruption.RetriedBy()), j.deadlines.Settle)); err != nil {
				return err
			}
		}
	}
	if err := j.tend(ctx); err != nil {
		return err
	}
	if err := j.releases.installer.AwaitProbation(ctx); err != nil {
		return err
	}
	step.Lack(evidence.Settled, j.settle(ctx, step))
	flush()
	return nil
}

// outlivesAPIServer reports whether some controller may have had work in hand while an apiserver was away.
// None has if each was started after its apiserver, as in an upgrade.
func (j *journey) outlivesAPIServer(planned plan.Step) bool {
	moved := apiservers(planned.Changes)
	return len(moved) == 0 || j.releases.installer.HasControllers() || slices.ContainsFunc(moved, func(server clusters.Instance) bool {
		at := func(component clusters.Component) int {
			place := clusters.Place{Component: component, Member: server.Member}
			return slices.IndexFunc(planned.Changes, func(i clusters.Instance) bool { return i.Place == place })
		}
		return min(at(clusters.ControllerManager), at(clusters.Scheduler)) < at(clusters.APIServer)
	})
}

// tend starts again the releases' controllers that exited for want of the API, and returns the failure of any other.
func (j *journey) tend(ctx context.Context) error {
	return j.releases.installer.Tend(ctx, func(exit time.Time) bool {
		return slices.ContainsFunc(j.traffic.Interruptions(), func(i traffic.Interruption) bool {
			const noticed = time.Second // A controller may see the API go before the traffic does.
			return exit.After(i.From.Add(-noticed)) && exit.Before(i.RetriedBy())
		})
	})
}

// readLast reads the cluster and its audit log, and does so again for as long as something has been written meanwhile,
// so that a step's evidence never shows more than its census does. An object that keeps being written causes one more reading.
// It calls await after the first reading.
func (j *journey) readLast(ctx context.Context, step *evidence.Step, await func()) (*observe.Reading, error) {
	await = sync.OnceFunc(await)
	late := map[string]bool{}
	var end time.Time
	for {
		reading, err := j.observer.ReadAtRest(ctx)
		await()
		j.readAudit(ctx, step)
		if err != nil || reading.Incomplete != nil || step.Gaps[evidence.Settled] != "" {
			return reading, err
		}
		keys, err := j.observer.WrittenAfter(ctx, reading.Revision)
		keys = slices.DeleteFunc(keys, func(key string) bool { return late[key] })
		if end.IsZero() {
			end = time.Now().Add(j.deadlines.Settle)
		} else if len(keys) > 0 && time.Now().After(end) {
			err = fmt.Errorf("after %s, objects were still written during each reading, such as %s", j.deadlines.Settle, keys[0])
		}
		if step.Lack(evidence.Settled, err); err != nil || len(keys) == 0 {
			return reading, nil
		}
		for _, key := range keys {
			late[key] = true
		}
		step.Lack(evidence.Settled, j.observer.Settle(ctx))
	}
}
