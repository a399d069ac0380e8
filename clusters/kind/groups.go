package kind

import (
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/component"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kindconfig"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kubeadm"
)

func (c *cluster) AddNodeGroup(ctx context.Context, group clusters.NodeGroup) error {
	if len(c.inGroup(group.Name)) > 0 {
		return fmt.Errorf("the cluster already has a node group %q", group.Name)
	}
	if _, err := c.bundle(group.Release); err != nil || group.Count == 0 {
		return err
	}
	nodes, err := c.provision(ctx, planGroup(group))
	if err != nil {
		return err
	}
	if err := c.copyAdminCert(ctx, nodes); err != nil {
		return err
	}
	if err := c.joinWorkers(ctx, nodes); err != nil {
		return err
	}
	return c.finishJoin(ctx, nodes)
}

func (c *cluster) RemoveNodeGroup(ctx context.Context, name string) error {
	nodes := c.inGroup(name)
	if len(nodes) == 0 {
		return fmt.Errorf("the cluster has no node group %q", name)
	}
	c.forget(nodes)
	return c.timed("removing "+names(nodes), func() error {
		var containers []string
		for _, n := range nodes {
			containers = append(containers, n.container)
		}
		if err := c.engine.Remove(ctx, containers...); err != nil {
			return err
		}
		return each(nodes, func(n *node) error {
			if err := c.client.CoreV1().Nodes().Delete(ctx, n.name, metav1.DeleteOptions{}); ignoreNotFound(err) != nil {
				return fmt.Errorf("delete node %s: %w", n.name, err)
			}
			return nil
		})
	})
}

func (c *cluster) inGroup(name string) []*node {
	return c.where(func(n *node) bool { return n.member == 0 && n.group == name })
}

func planGroup(group clusters.NodeGroup) []nodePlan {
	plans := make([]nodePlan, group.Count)
	for i := range plans {
		name, labels := component.NodeOf(group, i)
		plans[i] = nodePlan{
			Node:  kindconfig.Node{Name: name, Taints: group.Taints},
			group: group.Name, labels: labels, release: group.Release, settings: group.Settings,
		}
	}
	return plans
}

func (c *cluster) joinWorkers(ctx context.Context, workers []*node) error {
	if len(workers) == 0 {
		return nil
	}
	join := kubeadm.Join()
	return c.timed(join.Name+" on "+names(workers), func() error {
		return each(workers, func(n *node) error { return c.runKubeadm(ctx, n, join, clusters.Kubelet) })
	})
}

// finishJoin labels and connects nodes that have joined, and waits until they can run pods.
func (c *cluster) finishJoin(ctx context.Context, nodes []*node) error {
	return c.timed("waiting for "+names(nodes), func() error {
		if err := each(nodes, func(n *node) error { return c.label(ctx, n) }); err != nil {
			return err
		}
		if c.image.Assembled {
			if err := c.addPodRoutes(ctx, nodes); err != nil {
				return err
			}
		}
		if err := each(nodes, func(n *node) error { return c.awaitNode(ctx, n) }); err != nil {
			return err
		}
		return c.awaitAddOns(ctx)
	})
}

// label goes through the API, because a kubelet may not give itself labels such as a role.
func (c *cluster) label(ctx context.Context, n *node) error {
	if len(n.labels) == 0 {
		return nil
	}
	patch, err := json.Marshal(map[string]metav1.ObjectMeta{"metadata": {Labels: n.labels}})
	if err != nil {
		return err
	}
	return c.await(ctx, "the labels of "+n.name, func(ctx context.Context) error {
		_, err := c.client.CoreV1().Nodes().Patch(ctx, n.name, types.MergePatchType, patch, metav1.PatchOptions{})
		return err
	})
}
