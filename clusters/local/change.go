package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
)

func (c *cluster) Change(ctx context.Context, instances []clusters.Instance) error {
	defer c.reportWait(time.Now())
	// failed holds the controller-managers and schedulers that did not start. The rest of the control plane does without them.
	var failed error
	for len(instances) > 0 {
		// No order binds controller-managers to schedulers, so neighbours among them move side by side.
		count := slices.IndexFunc(instances, func(i clusters.Instance) bool { return !elected(i.Component) })
		if count < 0 {
			count = len(instances)
		}
		var err error
		switch next := instances[0]; {
		case count > 0:
			err = c.startElected(ctx, instances[:count])
			if _, own := errors.AsType[*clusters.StartError](err); own {
				failed, err = errors.Join(failed, err), nil
			} else if err == nil && has(instances[:count], clusters.ControllerManager) && has(instances[count:], clusters.APIServer) {
				c.awaitGarbageCollector(ctx)
			}
		case next.Component != clusters.Kubelet:
			err = c.start(ctx, next)
		case next.NodeGroup != "" && failed == nil:
			err = c.onNodes(ctx, next.NodeGroup, next.Release, func(ctx context.Context) error {
				return c.nodes.RestartGroup(ctx, next.NodeGroup, next.Release.Version)
			})
		}
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return errors.Join(failed, err)
		}
		instances = instances[max(count, 1):]
	}
	return failed
}

// startControlPlane starts a control plane of which nothing runs.
func (c *cluster) startControlPlane(ctx context.Context, instances []clusters.Instance) error {
	defer c.reportWait(time.Now())
	apiservers := of(instances, clusters.APIServer)
	// One goes first, since apiservers race to create the built-in objects.
	if err := c.start(ctx, apiservers[0]); err != nil {
		return err
	}
	if err := c.startAll(ctx, apiservers[1:]); err != nil {
		return err
	}
	if c.spec.Seed != nil {
		if err := c.detach(ctx); err != nil {
			return err
		}
	}
	// The leader goes first too, and so finds the lease free.
	rank := func(instance clusters.Instance) int {
		if instance.Member == c.leader {
			return 0
		}
		return instance.Member
	}
	leaderFirst := slices.SortedStableFunc(slices.Values(instances), func(a, b clusters.Instance) int { return rank(a) - rank(b) })
	return c.startElected(ctx, leaderFirst)
}

func has(instances []clusters.Instance, component clusters.Component) bool {
	return len(of(instances, component)) > 0
}

// startElected starts the controller-managers among the instances in turn, and beside them the schedulers.
func (c *cluster) startElected(ctx context.Context, instances []clusters.Instance) error {
	var group sync.WaitGroup
	errs := make([]error, len(electedComponents))
	for i, component := range electedComponents {
		group.Go(func() {
			for _, instance := range of(instances, component) {
				start := c.start
				if instance.Member == c.leader {
					start = c.transferLease
				}
				if errs[i] = start(ctx, instance); errs[i] != nil {
					return
				}
			}
		})
	}
	group.Wait()
	return errors.Join(errs...)
}

func of(instances []clusters.Instance, component clusters.Component) []clusters.Instance {
	return slices.DeleteFunc(slices.Clone(instances), func(i clusters.Instance) bool { return i.Component != component })
}

func (c *cluster) reportWait(start time.Time) {
	c.spec.Report(clusters.Event{Inside: time.Since(start)})
}

func (c *cluster) AddNodeGroup(ctx context.Context, group clusters.NodeGroup) error {
	return c.onNodes(ctx, group.Name, group.Release, func(ctx context.Context) error { return c.nodes.AddGroup(ctx, group) })
}

// onNodes gives a group's kubelets the start deadline to do something.
func (c *cluster) onNodes(ctx context.Context, group string, release clusters.Release, act func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, c.spec.StartDeadline)
	defer cancel()
	err := act(limited)
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return &clusters.StartError{
		Place:   clusters.Place{Component: clusters.Kubelet, NodeGroup: group},
		Version: release.Version,
		Cause:   fmt.Sprintf("was not ready after %s: %v", c.spec.StartDeadline, err),
	}
}

func (c *cluster) RemoveNodeGroup(ctx context.Context, name string) error {
	for _, node := range c.nodes.RemoveGroup(name) {
		if err := c.admin.CoreV1().Nodes().Delete(ctx, node, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("delete node %s: %w", node, err)
		}
	}
	return nil
}
