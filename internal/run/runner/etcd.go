package runner

import (
	"context"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

func (j *journey) operateEtcd(ctx context.Context, etcd clusters.EtcdOperator, planned plan.Step, step *evidence.Step) error {
	switch verb := planned.Etcd; {
	case verb.Cancel:
		return etcd.CancelEtcdDowngrade(ctx)
	case verb.Snapshot != "":
		// Taken first, this revision is certainly in the snapshot.
		limited, cancel := context.WithTimeout(ctx, j.deadlines.Settle)
		defer cancel()
		revision, err := census.Revision(limited, j.observer.Etcd)
		if err != nil {
			return err
		}
		j.snapshots[verb.Snapshot] = savepoint{revision, j.actor.Ledger.Clone()}
		return etcd.SnapshotEtcd(ctx, verb.Snapshot)
	case verb.Restore != "":
		// What was applied since the snapshot is given up with it.
		taken := j.snapshots[verb.Restore]
		step.RestoredTo, j.actor.Ledger = taken.revision, taken.ledger.Clone()
		return j.change(ctx, planned, step, func() error {
			if err := etcd.RestoreEtcd(ctx, verb.Restore, planned.Changes); err != nil {
				return err
			}
			return j.observer.Begin(ctx)
		})
	default:
		return etcd.MoveEtcd(ctx, clusters.Release{Version: verb.To}, verb.Members, verb.Prepare == nil || *verb.Prepare)
	}
}
