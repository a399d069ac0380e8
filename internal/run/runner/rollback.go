package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/run/testbed"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// rollbackCheck tries, after each step that follows an upgrade, whether the earlier apiserver could still serve the data.
type rollbackCheck struct {
	*factory
	// target is the apiserver that a rollback would start, if any, and since the step that first left it.
	target *clusters.Instance
	since  int
}

// follow notes where a rollback would lead once a step has moved apiservers: with toStart, to the first version.
func (c *rollbackCheck) follow(planned plan.Step, toStart bool) {
	before := plan.APIServers(c.plan.Steps[planned.Number-2].After.Instances)
	for _, moved := range plan.APIServers(planned.Changes) {
		was := before[slices.IndexFunc(before, func(i clusters.Instance) bool { return i.Member == moved.Member })]
		upgraded := plan.CompareVersions(was, moved) < 0 || planned.Upgrade != nil && was.Release != moved.Release
		if upgraded && (c.target == nil || plan.CompareVersions(*c.target, was) != 0 && !toStart) {
			c.target, c.since = &was, planned.Number
		}
	}
	newest := slices.MaxFunc(plan.APIServers(planned.After.Instances), plan.CompareVersions)
	if planned.Upgrade == nil && c.target != nil && plan.CompareVersions(newest, *c.target) <= 0 {
		c.target = nil
	}
}

// try starts the earlier apiserver on a copy of a census, and asks it for every object. It is nil if no trial is due.
func (c *rollbackCheck) try(ctx context.Context, bed *testbed.Testbed, reading *observe.Reading) *evidence.RollbackTrial {
	if c.target == nil || c.options.Replayer == nil {
		return nil
	}
	c.doing("trying the way back on a copy")
	trial, logs := &evidence.RollbackTrial{Version: c.target.Release.Version, Since: c.since}, fmt.Sprintf("logs/rollback-%d", bed.Step)
	spec := c.spec(clusters.Spec{Release: c.target.Release, Settings: c.target.Settings, Seed: c.plan.Spec.Seed}, logs)
	spec.Etcd, spec.AuditPolicy, spec.Report = c.plan.EtcdAt(bed.Step), nil, nil
	replica, err := c.options.Replayer.Replay(ctx, spec, reading.Census.Values)
	timeout := bed.Deadlines.Settle
	failure, failed := errors.AsType[*clusters.StartError](err)
	if failed && failure.Component == clusters.APIServer && hostProblem(failure.LogTail) == "" {
		trial.Failure, timeout, err = failureOf(failure), timeoutAfterFailure, nil
	}
	var earlier *testbed.Testbed
	if err == nil {
		bed.Installer.ShareWebhooks(replica)
		earlier, err = c.config.Attach(replica, nil, spec.LogDir)
	}
	if err == nil {
		// The objects are those of the original, so that what the earlier apiserver itself writes does not count.
		answers := earlier.Reader.Readable(ctx, reading.Census.Clone(), timeout)
		if len(answers.Servers) > 0 {
			trial.Server = answers.Servers[0]
		}
		err = errors.Join(answers.Incomplete, earlier.Detach())
	}
	if err = errors.Join(err, closeCluster(ctx, replica)); trial.Failure == nil {
		trial.Gap = evidence.QuoteOf(err)
	}
	return trial
}
