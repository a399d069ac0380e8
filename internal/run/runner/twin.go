package runner

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/twins"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// twinBuild is the twin while it is built beside the last step. It stays up until it can be compared with the cluster.
type twinBuild struct {
	journey *journey
	end     *evidence.Step
	cancel  context.CancelFunc
	// read is closed once the twin has been read, gathered once the cluster has, and done once twin is set.
	read, gathered, done chan struct{}
	markRead             func()
	twin                 *evidence.Twin
}

func (j *journey) beginTwin(ctx context.Context, final plan.State, end *evidence.Step) *twinBuild {
	b := &twinBuild{journey: j, end: end, read: make(chan struct{}), gathered: make(chan struct{}), done: make(chan struct{})}
	b.markRead = sync.OnceFunc(func() { close(b.read) })
	ctx, b.cancel = context.WithCancel(ctx)
	standing := j.actor.Ledger.Clone()
	go func() {
		defer close(b.done)
		defer b.markRead()
		b.twin = j.twin(ctx, final, standing, func(twin *evidence.Twin) time.Duration { return b.owed(ctx, twin) })
	}()
	return b
}

// owed returns how much longer a twin's controllers must be given, before what it lacks can be called residue.
func (b *twinBuild) owed(ctx context.Context, twin *evidence.Twin) time.Duration {
	b.markRead()
	select {
	case <-ctx.Done():
		return 0
	case <-b.gathered:
		return rules.TwinPatience(b.journey.record, b.end, twin) - twin.Waited
	}
}

// awaitReading does nothing if there is no twin.
func (b *twinBuild) awaitReading() {
	if b != nil {
		<-b.read
	}
}

// finish is called once the step's evidence is complete.
func (b *twinBuild) finish() *evidence.Twin {
	b.end.Ended = time.Now().UTC()
	close(b.gathered)
	<-b.done
	return b.twin
}

func (b *twinBuild) abandon() {
	b.cancel()
	<-b.done
}

// patience is twinBuild.owed.
type patience func(*evidence.Twin) time.Duration

// twin takes the fresh install from the cache if it can. What a release's tool or controller does is known only by running it.
func (j *journey) twin(ctx context.Context, final plan.State, standing *ledger.Ledger, owed patience) *evidence.Twin {
	build := func() *evidence.Twin { return j.buildTwin(ctx, final, standing, owed) }
	if j.options.Twins == nil || len(final.Releases()) > 0 {
		return build()
	}
	spec, later := twinSpec(final)
	programs := &digests{journey: j}
	spec.Binaries = programs
	if err := j.options.Backend.Prepare(ctx, spec); err != nil {
		return &evidence.Twin{Gap: evidence.QuoteOf(err)}
	}
	recipe := twins.Recipe{Programs: programs.all, Spec: spec, Later: later, Standing: standing}
	twin := j.options.Twins.Get(recipe, func(kept *evidence.Twin) bool { return owed(kept) <= 0 }, build)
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
func (j *journey) buildTwin(ctx context.Context, final plan.State, standing *ledger.Ledger, owed patience) *evidence.Twin {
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
		err = j.fillTwin(ctx, cluster, final, standing, twin, owed)
	}
	if err = errors.Join(err, discard(ctx, cluster)); err != nil {
		twin.Gap = evidence.QuoteOf(err)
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

func (j *journey) fillTwin(
	ctx context.Context, cluster clusters.Cluster, final plan.State, standing *ledger.Ledger, twin *evidence.Twin, owed patience,
) (err error) {
	actor, err := j.attach(cluster, final.Instances)
	if err != nil {
		return err
	}
	observer := actor.Observer
	observer.Note = func(string) {}
	defer observer.Close()
	if err := observer.Begin(ctx); err != nil {
		return err
	}
	installer := j.newInstaller(actor, "logs/twin")
	defer func() { err = errors.Join(err, installer.Close()) }()
	if twin.Skipped, err = j.replay(ctx, installer, final, standing); err != nil {
		return err
	}
	for filled := time.Now(); ; {
		if err := observer.Settle(ctx); err != nil {
			return err
		}
		twin.Waited = time.Since(filled)
		reading, err := observer.Read(ctx, j.deadlines.Settle)
		if err != nil {
			return err
		}
		twin.State = reading.State
		if err := errors.Join(reading.Incomplete, installer.Tend(ctx, func(time.Time) bool { return false })); err != nil {
			return err
		}
		left := owed(twin)
		if left <= 0 {
			return context.Cause(ctx)
		}
		limited, cancel := context.WithDeadline(ctx, filled.Add(twin.Waited+left))
		observer.AwaitChange(limited, reading.Revision)
		cancel()
	}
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
