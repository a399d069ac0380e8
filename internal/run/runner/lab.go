package runner

import (
	"context"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/run/lab"
)

// newLab returns one whose programs are recorded as the run's.
func (r *recorder) newLab() *lab.Lab {
	store := r.options.Binaries
	binary := func(ctx context.Context, program string, release clusters.Release) (binaries.Binary, error) {
		return r.binary(ctx, store, program, release)
	}
	return &lab.Lab{Replayer: backend.Replayer(), Binary: binary, CacheDir: store.CacheDir(), Etcd: r.plan.EtcdAt(1)}
}
