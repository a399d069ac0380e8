package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/run/rollout"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// onCopy starts a control plane like that of a step on a copy of the cluster's data, isolated as a real cluster's copy is.
func (e *execution) onCopy(ctx context.Context, planned plan.Step, use func(*kube.Client, clusters.NodeHost) error) (err error) {
	seed := clusters.Seed{Prefix: e.cluster.Access().EtcdPrefix, Idle: rollout.Idle}
	if e.plan.Original != nil {
		seed.ServiceRange = e.plan.Original.ServiceRange
	}
	data, err := census.Read(ctx, e.env.Reader.Etcd, census.Prefix(seed.Prefix))
	if err != nil {
		return err
	}
	seed.Data = data.Values
	like := planned.After.OldestAPIServer()
	spec := e.spec(clusters.Spec{Release: like.Release, Settings: like.Settings, Seed: &seed}, fmt.Sprintf("logs/copy-%d", planned.Number))
	spec.Etcd, spec.AuditPolicy, spec.Report = e.plan.EtcdAt(planned.Number), nil, nil
	cluster, err := e.options.Backend.Create(ctx, spec)
	defer func() { err = errors.Join(err, closeCluster(ctx, cluster)) }()
	if err != nil {
		return fmt.Errorf("start a copy: %w", err)
	}
	host, hosts := cluster.(clusters.NodeHost)
	if !hosts {
		return errors.New("this backend cannot add nodes to a copy")
	}
	api, err := kube.New(cluster.Access().API)
	if err != nil {
		return err
	}
	return use(api, host)
}
