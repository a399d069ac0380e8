package kind

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kubeadm"
)

func (c *cluster) Lead(ctx context.Context, member int) error {
	if _, err := c.at(clusters.Place{Component: clusters.ControllerManager, Member: member}); err != nil {
		return err
	}
	c.leader = member
	return c.timed(fmt.Sprintf("handing the leases to member %d", member), func() error {
		if err := c.transferLeases(ctx); err != nil {
			return err
		}
		return c.recordCrashes(ctx, true)
	})
}

// transferLeases returns once the leader's controller-manager and scheduler hold their leases.
func (c *cluster) transferLeases(ctx context.Context) error {
	members := c.members()
	leader := members[c.leader-1]
	others := slices.Delete(members, c.leader-1, c.leader)
	return each(elected, func(component clusters.Component) error {
		if leader.leads(ctx, component) == nil {
			return nil
		}
		return c.elect(ctx, component, leader, others)
	})
}

// elect stops the other candidates, since an election has no other way to favour one, and starts them again.
func (c *cluster) elect(ctx context.Context, component clusters.Component, leader *node, others []*node) error {
	name := program(component)
	manifest := kubeadm.StaticPod{Program: name}.ManifestPath()
	parked := "/etc/switchback/" + name + ".yaml"
	err := each(others, func(n *node) error {
		if _, err := n.Run(ctx, `mv "$1" "$2"`, manifest, parked); err != nil {
			return fmt.Errorf("stop %s: %w", n.place(component), err)
		}
		return c.await(ctx, fmt.Sprintf("%s to stop", n.place(component)), func(ctx context.Context) error {
			_, err := n.Run(ctx, `! pidof "$1"`, name)
			return err
		})
	})
	if err == nil {
		err = c.releaseLease(ctx, name)
	}
	if err == nil {
		err = c.awaitComponent(ctx, leader, component, nil, func(ctx context.Context) error { return leader.leads(ctx, component) })
	}
	return errors.Join(err, each(others, func(n *node) error {
		if _, err := n.Run(context.WithoutCancel(ctx), `mv "$2" "$1"`, manifest, parked); err != nil {
			return fmt.Errorf("start %s: %w", n.place(component), err)
		}
		return c.awaitComponent(ctx, n, component, nil, nil)
	}))
}

// releaseLease spares the leader the wait until the lease of a stopped process expires.
func (c *cluster) releaseLease(ctx context.Context, name string) error {
	leases := c.client.CoordinationV1().Leases(metav1.NamespaceSystem)
	return c.await(ctx, "the lease "+name, func(ctx context.Context) error {
		lease, err := leases.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return ignoreNotFound(err)
		}
		lease.Spec.HolderIdentity = nil
		_, err = leases.Update(ctx, lease, metav1.UpdateOptions{})
		return err
	})
}

// leads asks the process itself, because a lease may still name its predecessor on the same node.
// One that takes no part in elections has no such metric, and counts as leading.
func (n *node) leads(ctx context.Context, component clusters.Component) error {
	answer, err := n.get(ctx, component, endpoints[component].version, `^leader_election_master_status\{name="`+program(component)+`"`)
	if err == nil && strings.HasSuffix(strings.TrimSpace(answer), " 0") {
		return errors.New("it does not hold its lease")
	}
	return err
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
