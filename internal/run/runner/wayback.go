package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// wayBack is the apiserver that a rollback would start.
type wayBack struct {
	clusters.Instance
	// since is the step that first left it.
	since int
}

// followWayBack notes where a rollback would lead once a step has moved apiservers. For a copy, that stays the version that it began at.
func (j *journey) followWayBack(planned plan.Step) {
	before := apiservers(j.plan.Steps[planned.Number-2].After.Instances)
	for _, moved := range apiservers(planned.Changes) {
		was := before[slices.IndexFunc(before, func(i clusters.Instance) bool { return i.Member == moved.Member })]
		ownBuild := planned.Upgrade != nil && was.Release != moved.Release
		if (byAge(was, moved) < 0 || ownBuild) && (j.wayBack == nil || byAge(j.wayBack.Instance, was) != 0 && !j.isCopy()) {
			j.wayBack = &wayBack{was, planned.Number}
		}
	}
	if planned.Upgrade == nil && j.wayBack != nil && byAge(slices.MaxFunc(apiservers(planned.After.Instances), byAge), j.wayBack.Instance) <= 0 {
		j.wayBack = nil
	}
}

// tryWayBack starts the earlier apiserver on a copy of a census, and asks it for every object.
func (j *journey) tryWayBack(ctx context.Context, step *evidence.Step, reading *observe.Reading) *evidence.Trial {
	trial := &evidence.Trial{Version: j.wayBack.Release.Version, Since: j.wayBack.since}
	spec := clusters.Spec{Release: j.wayBack.Release, Settings: j.wayBack.Settings, Seed: j.plan.Spec.Seed}
	spec = j.spec(spec, fmt.Sprintf("logs/rollback-%d", step.Number))
	spec.AuditPolicy, spec.Report = nil, nil
	replica, err := j.options.Replayer.Replay(ctx, spec, reading.Census.Values)
	if failure, failed := errors.AsType[*clusters.StartError](err); failed && failure.Component == clusters.APIServer && hostTrouble(failure.LogTail) == "" {
		trial.Failure, err = failureOf(failure), nil
	}
	if err == nil {
		j.releases.installer.Lend(replica)
		err = j.readReplica(ctx, replica, reading, trial)
	}
	if err = errors.Join(err, discard(ctx, replica)); err != nil && trial.Failure == nil {
		trial.Gap = evidence.QuoteOf(err)
	}
	return trial
}

func (j *journey) readReplica(ctx context.Context, replica clusters.Cluster, reading *observe.Reading, trial *evidence.Trial) error {
	observer, err := observe.New(replica.Access(), j.deadlines, j.salt, &j.hider)
	if err != nil {
		return err
	}
	defer observer.Close()
	patience := j.deadlines.Settle
	if trial.Failure != nil {
		patience = wreckPatience
	}
	// The objects are those of the original, so that what the earlier apiserver itself writes does not count.
	earlier := observer.ReadCensus(ctx, reading.Census.Clone(), patience)
	if len(earlier.Servers) > 0 {
		trial.Server = earlier.Servers[0]
	}
	return earlier.Incomplete
}
