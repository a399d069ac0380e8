package runner

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/drain"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// cordon closes all of a group's nodes to new pods, and returns their names.
func (j *journey) cordon(ctx context.Context, group string) ([]string, error) {
	api := j.observer.Routes[evidence.Balancer]
	var names []string
	err := kube.Retry(ctx, func(ctx context.Context) error {
		nodes, err := api.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: clusters.NodeGroupLabel + "=" + group})
		if err != nil {
			return fmt.Errorf("list the nodes of %s: %w", group, err)
		}
		for _, node := range nodes.Items {
			names = append(names, node.Name)
		}
		return nil
	})
	for i := 0; err == nil && i < len(names); i++ {
		_, err = drain.Cordon(ctx, api, names[i], true)
	}
	return names, declined("the cordon of "+group, err)
}

// drain cordons the whole group first, so that no pod moves twice, and then empties one node after another.
func (j *journey) drain(ctx context.Context, group string) error {
	nodes, err := j.cordon(ctx, group)
	for i := 0; err == nil && i < len(nodes); i++ {
		j.progress(Event{Doing: "draining " + nodes[i]})
		err = drain.Evict(ctx, j.observer.Routes[evidence.Balancer], nodes[i], j.deadlines.Drain)
	}
	return err
}

// replace adds the new group, moves the pods to it and removes the old one. A blocked drain leaves both in place.
// The drain also follows a restart, to take the pods that no rollout moves.
func (j *journey) replace(ctx context.Context, planned plan.Step) error {
	old := planned.ReplaceNodeGroup.Name
	j.progress(Event{Doing: "adding " + planned.Group.Name})
	if err := j.cluster.AddNodeGroup(ctx, planned.Group); err != nil {
		return err
	}
	if err := j.awaitPods(ctx); err != nil {
		return err
	}
	if planned.ReplaceNodeGroup.By == scenario.ByRestart {
		if err := j.restartWorkloads(ctx, old); err != nil {
			return err
		}
	}
	if err := j.drain(ctx, old); err != nil {
		return err
	}
	if err := j.awaitPods(ctx); err != nil {
		return err
	}
	j.progress(Event{Doing: "removing " + old})
	return j.cluster.RemoveNodeGroup(ctx, old)
}

func (j *journey) restartWorkloads(ctx context.Context, group string) error {
	nodes, err := j.cordon(ctx, group)
	if err != nil {
		return err
	}
	j.progress(Event{Doing: "restarting the workloads on " + group})
	if err := drain.Restart(ctx, j.observer.Routes[evidence.Balancer], nodes); err != nil {
		return declined("the rolling restart", err)
	}
	return j.awaitPods(ctx)
}

// awaitPods waits until every pod that can run does. What has not come to rest is for the examination to report.
func (j *journey) awaitPods(ctx context.Context) error {
	j.progress(Event{Doing: "waiting for pods"})
	_ = j.observer.Settle(ctx)
	return context.Cause(ctx)
}

// declined turns an apiserver's answer into a refusal, and passes other errors on.
func declined(by string, err error) error {
	switch {
	case kube.IsSimulated(err):
		return fmt.Errorf("%s: %w", by, kube.ErrSimulated)
	case kube.IsResponse(err):
		return &clusters.Refusal{By: by, Words: err.Error()}
	}
	return err
}
