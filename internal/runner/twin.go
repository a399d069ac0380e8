package runner

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/census"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/ledger"
	"github.com/switchback-k8s/switchback/internal/plan"
	"github.com/switchback-k8s/switchback/internal/twins"
)

// twin takes the fresh install from the cache if it can. What a release's tool or controller does is known only by running it.
func (j *journey) twin(ctx context.Context, final plan.State, standing *ledger.Ledger) *evidence.Twin {
	build := func() *evidence.Twin { return j.buildTwin(ctx, final, standing) }
	if j.options.Twins == nil || len(final.Releases()) > 0 {
		return build()
	}
	spec, later := twinSpec(final)
	programs := &digests{journey: j}
	spec.Binaries = programs
	if err := j.options.Backend.Prepare(ctx, spec); err != nil {
		return &evidence.Twin{Gap: err.Error()}
	}
	twin := j.options.Twins.Get(twins.Recipe{Programs: programs.all, Spec: spec, Later: later, Standing: standing}, build)
	if twin.Reused {
		j.note("the twin is an earlier run's; --fresh-twin builds it anew")
	}
	return twin
}

// digests hands out a journey's programs, and notes which.
type digests struct {
	journey *journey
	all     []string
}

func (d *digests) Path(ctx context.Context, program string, release clusters.Release) (string, error) {
	binary, err := d.journey.use(ctx, d.journey.options.Binaries, program, release)
	d.all = append(d.all, binary.Digest)
	return binary.Path, err
}

// buildTwin makes a fresh install of the final state, with all that still stands, and reads it.
func (j *journey) buildTwin(ctx context.Context, final plan.State, standing *ledger.Ledger) *evidence.Twin {
	twin := &evidence.Twin{}
	spec, later := twinSpec(final)
	spec = j.spec(spec, "logs/twin")
	spec.AuditPolicy = nil
	spec.Report = func(event clusters.Event) { j.hear(clusters.Event{Inside: event.Inside}) }
	cluster, err := j.options.Backend.Create(ctx, spec)
	if err == nil && len(later) > 0 {
		twin.Unmixed, err = mix(ctx, cluster, later)
	}
	if err == nil {
		err = j.fillTwin(ctx, cluster, final, standing, twin)
	}
	if err = errors.Join(err, discard(ctx, cluster)); err != nil {
		twin.Gap = err.Error()
	}
	return twin
}

// twinSpec describes the twin. One member is enough, unless the control plane ends up mixed:
// then the twin starts as the oldest apiserver, and the instances that differ follow.
func twinSpec(final plan.State) (clusters.Spec, []clusters.Instance) {
	members := apiservers(final.Instances)
	base := oldest(members)
	spec := clusters.Spec{Release: base.Release, Settings: base.Settings, ControlPlanes: 1, NodeGroups: final.NodeGroups}
	var later []clusters.Instance
	for _, instance := range final.Instances {
		if instance.Component == clusters.Kubelet || instance.Release == base.Release && reflect.DeepEqual(instance.Settings, base.Settings) {
			continue
		}
		later = append(later, instance)
		spec.ControlPlanes = len(members)
		if !slices.Contains(spec.Later, instance.Release) {
			spec.Later = append(spec.Later, instance.Release)
		}
	}
	return spec, later
}

// mix moves some of the twin's instances on, and returns what it held before.
func mix(ctx context.Context, cluster clusters.Cluster, later []clusters.Instance) ([]*evidence.Object, error) {
	etcd, err := census.Connect(cluster.Access())
	if err != nil {
		return nil, err
	}
	defer etcd.Close()
	limited, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	before, err := census.Read(limited, etcd, census.DefaultPrefix)
	if err != nil {
		return nil, err
	}
	return before.Objects, cluster.Change(ctx, later)
}

func (j *journey) fillTwin(ctx context.Context, cluster clusters.Cluster, final plan.State, standing *ledger.Ledger, twin *evidence.Twin) (err error) {
	actor, err := j.attach(cluster, final.Instances)
	if err != nil {
		return err
	}
	observer := actor.Observer
	defer observer.Close()
	if err := observer.Begin(ctx); err != nil {
		return err
	}
	installer := j.newInstaller(actor, "logs/twin")
	defer func() { err = errors.Join(err, installer.Close()) }()
	if twin.Skipped, err = j.replay(ctx, installer, final, standing); err != nil {
		return err
	}
	if err := observer.Settle(ctx); err != nil {
		return err
	}
	reading, err := observer.Read(ctx, j.deadlines.Settle)
	if err != nil {
		return err
	}
	twin.State = reading.State
	return errors.Join(reading.Incomplete, installer.Tend(ctx, false))
}

// discard closes a side cluster, if there is one, even when the run has been interrupted.
func discard(ctx context.Context, cluster clusters.Cluster) error {
	if cluster == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeDeadline)
	defer cancel()
	return cluster.Close(ctx)
}

const closeDeadline = 5 * time.Minute
