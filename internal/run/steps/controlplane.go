package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

var controlPlaneActions = map[string]Action{
	"upgrade":   {Do: move},
	"downgrade": {Do: move},
	"restart":   {Do: move},
	"lead": {
		Title:   func(s plan.Step, _ scenario.Origin) string { return fmt.Sprintf("let member %d lead", s.Lead.Member) },
		Effects: always(evidence.Effects{Restarts: true}),
		Do: func(ctx context.Context, env *Env, s plan.Step) error {
			return with(env, "choose a leader", func(elector clusters.Elector) error { return elector.Lead(ctx, s.Lead.Member) })
		},
	},
	"hold": {
		Title: func(s plan.Step, _ scenario.Origin) string { return "hold for " + s.Hold.For.String() },
		Do:    func(ctx context.Context, _ *Env, s plan.Step) error { return Hold(ctx, s.Hold.For) },
	},
	"etcd": {
		Effects: func(s plan.Step) evidence.Effects {
			return evidence.Effects{Restarts: s.Etcd.To != "" || s.Etcd.Restore != ""}
		},
		Needs: func(_ scenario.Step, backend clusters.Traits) error { return NeedEtcd(backend) },
		Do: func(ctx context.Context, env *Env, s plan.Step) error {
			return with(env, "operate etcd", func(etcd clusters.EtcdOperator) error { return operateEtcd(ctx, env, etcd, s) })
		},
	},
}

// NeedEtcd refuses a backend that cannot move etcd by itself.
func NeedEtcd(backend clusters.Traits) error {
	if backend.MovesEtcd {
		return nil
	}
	return fmt.Errorf("sets or moves etcd's version, or uses its snapshots, but on %s etcd is kubeadm's: use --backend local", backend.Name)
}

// Hold lets some time pass.
func Hold(ctx context.Context, span time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(span):
		return nil
	}
}

func move(ctx context.Context, env *Env, s plan.Step) error {
	return change(ctx, env, s, func() error { return env.Cluster.Change(ctx, s.Changes) })
}

// change runs an action that brings the step's instances about, and then writes the objects that ask for it.
func change(ctx context.Context, env *Env, s plan.Step, action func() error) error {
	if env.Evidence.Restarts {
		env.Canaries.HeadStart(ctx)
	}
	err := env.Reader.DuringRestart(ctx, action)
	for _, instance := range s.Changes {
		env.Unconfirmed[instance.Place] = err != nil || s.ExpectRefusal != ""
	}
	if failures := StartErrors(err); err == nil || len(failures) > 0 && !slices.ContainsFunc(failures, EndsMove) {
		env.Reader.Configure(s.Changes)
	}
	moved := plan.APIServers(s.Changes)
	if err != nil || !env.Evidence.Moves || len(moved) == 0 {
		return err
	}
	return env.Rewrite(ctx, moved[0].Member)
}

// EndsMove reports whether no other component can be moved once one has failed.
func EndsMove(failure *clusters.StartError) bool {
	return failure.Component != clusters.ControllerManager && failure.Component != clusters.Scheduler
}

// StartErrors returns every failure of a component that an error holds.
func StartErrors(err error) (failures []*clusters.StartError) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range joined.Unwrap() {
			failures = append(failures, StartErrors(one)...)
		}
	} else if failure, ok := errors.AsType[*clusters.StartError](err); ok {
		failures = append(failures, failure)
	}
	return failures
}

type etcdSnapshot struct {
	revision int64
	ledger   *ledger.Ledger
}

func operateEtcd(ctx context.Context, env *Env, etcd clusters.EtcdOperator, s plan.Step) error {
	switch verb := s.Etcd; {
	case verb.Cancel:
		return etcd.CancelEtcdDowngrade(ctx)
	case verb.Snapshot != "":
		// Taken first, this revision is certainly in the snapshot.
		limited, cancel := context.WithTimeout(ctx, env.Deadlines.Settle)
		defer cancel()
		revision, err := census.Revision(limited, env.Reader.Etcd)
		if err != nil {
			return err
		}
		env.snapshots[verb.Snapshot] = etcdSnapshot{revision, env.Ledger.Clone()}
		return etcd.SnapshotEtcd(ctx, verb.Snapshot)
	case verb.Restore != "":
		// What was applied since the snapshot is given up with it.
		taken, protected := env.snapshots[verb.Restore], env.Ledger.Protected
		env.Evidence.RestoredTo, env.Ledger = taken.revision, taken.ledger.Clone()
		env.Ledger.Protected = protected
		return change(ctx, env, s, func() error {
			if err := etcd.RestoreEtcd(ctx, verb.Restore, s.Changes); err != nil {
				return err
			}
			return env.Begin(ctx)
		})
	default:
		return etcd.MoveEtcd(ctx, clusters.Release{Version: verb.To}, verb.Members, verb.Prepare == nil || *verb.Prepare)
	}
}
