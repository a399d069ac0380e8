// Package local runs a cluster as plain child processes: real etcd, kube-apiserver, kube-controller-manager
// and kube-scheduler, with simulated kubelets. It needs Linux, but neither root nor containers.
package local

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

// Backend makes local clusters. They are also Supervisors, Electors, ServiceHosts, Copies and EtcdOperators.
type Backend struct{}

// New returns the backend.
func New() *Backend { return &Backend{} }

// Traits describes the backend.
func (*Backend) Traits() clusters.Traits {
	return clusters.Traits{Name: "local", Simulated: []string{"kubelets", "pods", "volumes"}, MovesEtcd: true, Copies: true}
}

// Prepare fetches the binaries of every release on the path.
func (*Backend) Prepare(ctx context.Context, spec clusters.Spec) error {
	if runtime.GOOS != "linux" {
		const remedy = "use --backend kind, or the command line, which runs it in a container"
		return fmt.Errorf("the local backend needs Linux, since Kubernetes has no servers for %s: %s", runtime.GOOS, remedy)
	}
	for _, release := range append([]clusters.Release{spec.Release}, spec.Later...) {
		for _, component := range controlPlane {
			if _, err := spec.Binaries.Path(ctx, program(component), release); err != nil {
				return err
			}
		}
	}
	first, err := firstEtcd(spec)
	if err != nil {
		return err
	}
	for _, release := range append([]clusters.Release{first}, spec.LaterEtcd...) {
		if _, err := spec.Binaries.Path(ctx, program(clusters.Etcd), release); err != nil {
			return err
		}
	}
	return nil
}

// Create starts a cluster.
func (*Backend) Create(ctx context.Context, spec clusters.Spec) (clusters.Cluster, error) {
	return create(ctx, spec, func(c *cluster) error { return c.boot(ctx) })
}

// Replay starts one apiserver on the given data. With a Seed it is isolated as a copy is, but the Seed's own data is not used.
func (*Backend) Replay(ctx context.Context, spec clusters.Spec, data map[string][]byte) (clusters.Cluster, error) {
	spec.ControlPlanes = 1
	return create(ctx, spec, func(c *cluster) error {
		if err := c.load(ctx, data); err != nil {
			return err
		}
		return c.start(ctx, c.initial(clusters.APIServer)[0])
	})
}

// create starts etcd, and leaves the rest to boot.
func create(ctx context.Context, spec clusters.Spec, boot func(*cluster) error) (clusters.Cluster, error) {
	etcd, err := firstEtcd(spec)
	if err != nil {
		return nil, err
	}
	spec.Etcd = etcd
	c, err := newCluster(ctx, spec)
	if err != nil {
		return nil, err
	}
	if err = c.startAll(ctx, c.initial(clusters.Etcd)); err == nil {
		err = boot(c)
	}
	// What had started and then died is why the next one did not start.
	if err != nil && len(c.deaths) > 0 {
		err = <-c.deaths
	}
	if _, examinable := errors.AsType[*clusters.StartError](err); err != nil && !examinable {
		return nil, errors.Join(err, c.Close(ctx))
	}
	return c, err
}

func firstEtcd(spec clusters.Spec) (clusters.Release, error) {
	if spec.Etcd != (clusters.Release{}) {
		return spec.Etcd, nil
	}
	kubernetes, err := version.Parse(spec.Release.Version)
	if err != nil {
		return clusters.Release{}, fmt.Errorf("choose etcd's version: %w", err)
	}
	return clusters.Release{Version: version.EtcdFor(kubernetes).String()}, nil
}

var controlPlane = []clusters.Component{clusters.APIServer, clusters.ControllerManager, clusters.Scheduler}

// program is the name of a component's binary, and of its lease if it elects a leader.
func program(component clusters.Component) string {
	if component == clusters.Etcd {
		return "etcd"
	}
	return "kube-" + string(component)
}
