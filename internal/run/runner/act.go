package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/actions"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/run/traffic"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// effects tells the rules what sort of step this is.
func (j *journey) effects(planned plan.Step) evidence.Effects {
	effects := evidence.Effects{
		Restarts:  planned.Number == 1 && j.isCopy() || len(planned.Changes) > 0 || planned.Lead != nil || planned.Etcd != nil && (planned.Etcd.To != "" || planned.Etcd.Restore != ""),
		Withdraws: planned.Delete != nil || planned.RemoveNodeGroup != nil || planned.ReplaceNodeGroup != nil || planned.Release != nil,
		Vacates:   planned.Drain != nil || planned.RemoveNodeGroup != nil || planned.ReplaceNodeGroup != nil,
		Opaque:    planned.Exec != nil,
	}
	if planned.Release != nil {
		effects.Release, effects.Installs = planned.Release.Name, !planned.Release.Uninstall
	}
	effects.Moves = slices.ContainsFunc(planned.Changes, func(change clusters.Instance) bool {
		before := j.plan.Steps[planned.Number-2].After.Instances
		return !slices.ContainsFunc(before, func(was clusters.Instance) bool { return reflect.DeepEqual(was, change) })
	})
	return effects
}

// act carries out a step's verb, within the step's timeout.
func (j *journey) act(ctx context.Context, planned plan.Step, step *evidence.Step) error {
	timeout := planned.Timeout
	if planned.Exec != nil || planned.Release != nil {
		timeout = cmp.Or(timeout, j.deadlines.Exec)
	}
	// An assert's timeout is its deadline, and its own words say more than that it was late.
	if timeout == 0 || planned.Assert != nil {
		return j.dispatch(ctx, planned, step)
	}
	late := &actions.GivenUp{Refusal: &clusters.Refusal{By: planned.Verb(), Words: fmt.Sprintf("it had not finished after %s", timeout)}}
	limited, cancel := context.WithTimeoutCause(ctx, timeout, late)
	defer cancel()
	err := j.dispatch(limited, planned, step)
	if _, refused := errors.AsType[*clusters.Refusal](err); err != nil && !refused && limited.Err() != nil {
		return late
	}
	return err
}

func (j *journey) dispatch(ctx context.Context, planned plan.Step, step *evidence.Step) error {
	switch {
	case planned.Number == 1:
		return j.start(ctx, planned)
	case planned.Apply != nil:
		return j.actor.Apply(ctx, planned.Apply)
	case planned.Delete != nil:
		if err := j.actor.CheckDeletable(ctx, planned.Delete); err != nil {
			return err
		}
		return j.actor.Delete(ctx, planned.Delete)
	case planned.Patch != nil:
		return j.actor.Patch(ctx, planned.Patch)
	case planned.Assert != nil:
		return j.actor.Assert(ctx, planned.Assert, cmp.Or(planned.Timeout, j.deadlines.Assert))
	case planned.MigrateStorage != nil:
		return j.actor.MigrateStorage(ctx, planned.MigrateStorage.Resources)
	case planned.Rewrite != nil:
		var err error
		step.Rewrite, err = j.actor.RewriteAll(ctx)
		return err
	case planned.Exec != nil:
		return j.exec(ctx, planned)
	case planned.Release != nil:
		return j.releases.installer.Install(ctx, planned.Release)
	case planned.Protect != nil:
		return j.protect(ctx, planned.Protect)
	case planned.Hold != nil:
		return hold(ctx, planned.Hold.For)
	case planned.Lead != nil:
		return with(j, "choose a leader", func(elector clusters.Elector) error { return elector.Lead(ctx, planned.Lead.Member) })
	case planned.Etcd != nil:
		return with(j, "operate etcd", func(etcd clusters.EtcdOperator) error { return j.operateEtcd(ctx, etcd, planned, step) })
	case planned.AddNodeGroup != nil:
		return j.cluster.AddNodeGroup(ctx, planned.Group)
	case planned.Cordon != nil:
		_, err := j.cordon(ctx, planned.Cordon.Name)
		return err
	case planned.Drain != nil:
		return j.drain(ctx, planned.Drain.Name)
	case planned.ReplaceNodeGroup != nil:
		return j.replace(ctx, planned)
	case planned.RemoveNodeGroup != nil:
		return j.cluster.RemoveNodeGroup(ctx, planned.RemoveNodeGroup.Name)
	case planned.Upgrade != nil, planned.Downgrade != nil, planned.Restart != nil:
		return j.change(ctx, planned, step, func() error { return j.cluster.Change(ctx, planned.Changes) })
	}
	return fmt.Errorf("nothing carries out the verb %q, which is a bug in Switchback", planned.Verb())
}

// with uses one of the cluster's optional abilities.
func with[Ability any](j *journey, what string, use func(Ability) error) error {
	ability, ok := j.cluster.(Ability)
	if !ok {
		return fmt.Errorf("the %s backend cannot %s", j.record.Backend, what)
	}
	return use(ability)
}

func hold(ctx context.Context, span time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(span):
		return nil
	}
}

// start creates the cluster, and begins to watch it and to send it traffic.
func (j *journey) start(ctx context.Context, planned plan.Step) error {
	cluster, createErr := j.options.Backend.Create(ctx, j.spec(j.plan.Spec, "logs"))
	if cluster == nil {
		return createErr
	}
	j.cluster = cluster
	actor, err := j.attach(cluster, planned.After.Instances)
	if err != nil {
		return err
	}
	j.actor, j.observer = actor, actor.Observer
	j.releases.installer = j.newInstaller(actor, "logs")
	if createErr != nil {
		return createErr
	}
	if copied, ok := cluster.(clusters.Copy); ok {
		j.noteOmissions(copied)
	}
	if err := j.observer.Begin(ctx); err != nil {
		return err
	}
	j.traffic = traffic.Start(j.observer.Routes)
	if caller, ok := cluster.(clusters.ServiceCaller); ok {
		j.progress(Event{Doing: "starting a workload to call"})
		if err := j.traffic.CallWorkload(ctx, j.observer.Routes[evidence.Balancer], caller, j.deadlines.Start); err != nil {
			j.note(err.Error())
		}
	}
	return nil
}

// attach makes the means to observe and act on a cluster. The caller closes the observer.
func (j *journey) attach(cluster clusters.Cluster, instances []clusters.Instance) (*actions.Actor, error) {
	observer, err := observe.New(cluster.Access(), j.deadlines, j.salt, &j.hider)
	if err != nil {
		return nil, err
	}
	observer.Configure(instances)
	observer.Note = j.note
	return &actions.Actor{Cluster: cluster, Observer: observer, Ledger: &ledger.Ledger{}, Deadlines: j.deadlines, Step: 1, Note: j.note}, nil
}

// change runs an action that brings the step's instances about, and then writes the objects that ask for it.
func (j *journey) change(ctx context.Context, planned plan.Step, step *evidence.Step, action func() error) error {
	if step.Restarts {
		j.observer.HeadStart(ctx)
	}
	err := j.observer.Shadow(ctx, action)
	for _, instance := range planned.Changes {
		j.unsure[instance.Place] = err != nil || planned.ExpectRefusal != ""
	}
	if failures := startErrors(err); err == nil || len(failures) > 0 && !slices.ContainsFunc(failures, endsMove) {
		j.observer.Configure(planned.Changes)
	}
	if err != nil {
		return err
	}
	j.followWayBack(planned)
	moved := apiservers(planned.Changes)
	if !step.Moves || len(moved) == 0 {
		return nil
	}
	return j.actor.Rewrite(ctx, moved[0].Member)
}

func (j *journey) exec(ctx context.Context, planned plan.Step) error {
	log := j.rawLogs.Join("logs", fmt.Sprintf("step-%d.log", planned.Number))
	if planned.Exec.Node != "" {
		return with(j, "run a command in a node", func(shell clusters.NodeShell) error {
			output, err := shell.Exec(ctx, planned.Exec.Node, planned.Exec.Command)
			return errors.Join(err, os.WriteFile(log, output, public))
		})
	}
	return j.actor.Exec(ctx, actions.Command{Args: planned.Exec.Command, Dir: j.releases.home, Tools: j.kubectl(ctx, planned), Log: log})
}

// kubectl returns the one that matches the oldest apiserver. A command may well do without.
func (j *journey) kubectl(ctx context.Context, planned plan.Step) []string {
	path, err := j.options.Binaries.ForHost().Path(ctx, "kubectl", oldest(apiservers(planned.After.Instances)).Release)
	if err != nil {
		j.note(fmt.Sprintf("commands ran without a matching kubectl: %v", err))
		return nil
	}
	return []string{path}
}

func apiservers(instances []clusters.Instance) []clusters.Instance {
	return slices.DeleteFunc(slices.Clone(instances), func(i clusters.Instance) bool { return i.Component != clusters.APIServer })
}

func oldest(instances []clusters.Instance) clusters.Instance { return slices.MinFunc(instances, byAge) }

// byAge orders instances by the minor that they act as, and then by their binaries.
func byAge(a, b clusters.Instance) int {
	acts := func(i clusters.Instance) version.Version {
		return version.MustParse(cmp.Or(i.Settings.EmulatedVersion, i.Release.Version)).Series()
	}
	return cmp.Or(acts(a).Compare(acts(b)), version.MustParse(a.Release.Version).Compare(version.MustParse(b.Release.Version)))
}
