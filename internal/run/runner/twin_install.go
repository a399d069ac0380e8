package runner

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/run/actions"
	"github.com/switchback-k8s/switchback/internal/run/dryrun"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/testbed"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// build makes a fresh install of the final state, with all that is still wanted, and reads it.
func (b *twinBuild) build(ctx context.Context) *evidence.Twin {
	twin := &evidence.Twin{}
	spec, later := b.describe()
	spec = b.spec(spec, "logs/twin")
	spec.AuditPolicy, spec.Machines = nil, b.plan.Spec.Release // What a node image brings along differs between images.
	spec.Report = func(event clusters.Event) { b.backendEvent(clusters.Event{Inside: event.Inside}) }
	cluster, err := b.options.Backend.Create(ctx, spec)
	if err == nil && len(later) > 0 {
		twin.Unmixed, err = mix(ctx, cluster, later)
	}
	if err == nil {
		err = b.fill(ctx, cluster, twin)
	}
	twin.Gap = evidence.QuoteOf(errors.Join(err, closeCluster(ctx, cluster)))
	return twin
}

// describe says how the twin starts. One member is enough, unless the control plane ends up mixed:
// then the twin starts as the oldest apiserver, and the instances that differ follow.
func (b *twinBuild) describe() (clusters.Spec, []clusters.Instance) {
	final := b.final
	members, base := plan.APIServers(final.Instances), final.OldestAPIServer()
	spec := clusters.Spec{Release: base.Release, Settings: base.Settings, ControlPlanes: 1, NodeGroups: final.NodeGroups}
	spec.Etcd = b.plan.EtcdAt(b.last.Number)
	var later []clusters.Instance
	for _, instance := range final.Instances {
		same := instance.Release == base.Release && reflect.DeepEqual(instance.Settings, base.Settings)
		if same || instance.Component == clusters.Kubelet {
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

func (b *twinBuild) fill(ctx context.Context, cluster clusters.Cluster, twin *evidence.Twin) (err error) {
	config := b.config
	config.Note = func(string) {}
	config.Tools = func(ctx context.Context, arguments []string, helmVersion string) (map[string]string, error) {
		return b.tools(ctx, plan.Step{After: b.final}, arguments, helmVersion)
	}
	bed, err := config.Attach(cluster, b.final.Instances, b.rawLogs.Join("logs/twin"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bed.Detach()) }()
	if err := bed.Begin(ctx); err != nil {
		return err
	}
	if err := b.install(ctx, bed, twin); err != nil {
		return err
	}
	for filled := time.Now(); ; {
		if err := bed.Settler.Settle(ctx); err != nil {
			return err
		}
		twin.Waited = time.Since(filled)
		reading, err := bed.Settler.Read(ctx, bed.Deadlines.Settle)
		if err != nil {
			return err
		}
		twin.State = reading.State
		if err := errors.Join(reading.Incomplete, bed.Installer.Supervise(ctx, func(time.Time) bool { return false })); err != nil {
			return err
		}
		left := b.timeLeft(ctx, twin)
		if left <= 0 {
			if ctx.Err() == nil && b.reading != nil && len(b.final.Releases()) > 0 {
				twin.Drift = dryrun.CompareWithTwin(b.reading, reading)
			}
			return b.tryUninstalled(ctx, bed, twin)
		}
		limited, cancel := context.WithDeadline(ctx, filled.Add(twin.Waited+left))
		bed.Reader.Journal.AwaitChange(limited, reading.Revision)
		cancel()
	}
}

// install puts each release in once, at its final version, in the place that its first step had among the scenario's
// own objects. It notes what the twin refuses.
func (b *twinBuild) install(ctx context.Context, bed *testbed.Testbed, twin *evidence.Twin) error {
	note := func(skipped []actions.Skipped, err error) error {
		for _, one := range skipped {
			twin.Skipped = slices.Compact(slices.Sorted(slices.Values(append(twin.Skipped, one.Steps...))))
			if one.Problem != nil {
				twin.Refused = append(twin.Refused, *one.Problem)
			}
		}
		return err
	}
	released := b.wanted.Extract(func(entry *ledger.Entry) bool { return entry.Release != "" })
	for _, last := range b.final.Releases() {
		first := slices.IndexFunc(b.plan.Steps, func(step plan.Step) bool { return step.Release != nil && step.Release.Name == last.Name })
		err := note(bed.Replay(ctx, b.wanted.Extract(func(entry *ledger.Entry) bool { return entry.Since <= first })))
		if err != nil {
			return err
		}
		own := released.Extract(func(entry *ledger.Entry) bool { return entry.Release == last.Name })
		if last.Uninstall || b.outdated(ctx, own) {
			err = note(bed.Installer.InstallWithoutTool(ctx, last, own))
		} else {
			err = bed.Installer.Install(ctx, last)
		}
		if err != nil {
			twin.RefusedRelease = refusedRelease(last.Name, err)
			return fmt.Errorf("install release %s afresh: %w", last.Name, err)
		}
	}
	return note(bed.Replay(ctx, b.wanted))
}

// tryUninstalled installs, once the twin has been read, what the path uninstalled, so that an uninstall hides no refusal.
func (b *twinBuild) tryUninstalled(ctx context.Context, bed *testbed.Testbed, twin *evidence.Twin) error {
	for _, last := range b.final.Uninstalled() {
		err := bed.Installer.Install(ctx, last)
		if twin.RefusedRelease = refusedRelease(last.Name, err); twin.RefusedRelease != nil {
			break
		} else if err != nil {
			return fmt.Errorf("install release %s afresh: %w", last.Name, err)
		}
	}
	return context.Cause(ctx)
}

// refusedRelease is nil unless an error is the refusal of a release.
func refusedRelease(name string, err error) *evidence.RefusedRelease {
	_, late := errors.AsType[*actions.Abort](err)
	if refusal, refused := errors.AsType[*clusters.Refusal](err); refused && !late {
		return &evidence.RefusedRelease{Name: name, Words: evidence.Quote(refusal.Words)}
	}
	return nil
}

// outdated reports whether some manifest names an API version that is no longer served, so that no tool could install it.
func (b *twinBuild) outdated(ctx context.Context, wanted *ledger.Ledger) bool {
	return slices.ContainsFunc(wanted.Entries(), func(entry *ledger.Entry) bool {
		_, err := b.original.API().Find(ctx, entry.Manifest.GetAPIVersion(), entry.Manifest.GetKind())
		return errors.Is(err, kube.ErrUnserved)
	})
}
