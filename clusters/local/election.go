package local

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/clusters"
)

var electedComponents = []clusters.Component{clusters.ControllerManager, clusters.Scheduler}

func elected(component clusters.Component) bool { return slices.Contains(electedComponents, component) }

func (c *cluster) Lead(ctx context.Context, member int) error {
	if member < 1 || member > c.spec.ControlPlanes {
		return fmt.Errorf("no member %d to lead: the cluster has %d", member, c.spec.ControlPlanes)
	}
	former := c.leader
	if member == former {
		return nil
	}
	c.leader = member
	group, ctx := errgroup.WithContext(ctx)
	for _, component := range electedComponents {
		group.Go(func() error { return c.transferLease(ctx, c.child(at(component, former)).Instance) })
	}
	return group.Wait()
}

// transferLease starts an instance in the place that holds the lease, and sees that the leading member gets the lease.
// The election is real, but all other candidates are frozen until it is over.
func (c *cluster) transferLease(ctx context.Context, instance clusters.Instance) error {
	for _, ch := range c.allChildren() {
		if ch.Component == instance.Component && ch.Member != c.leader && ch.Member != instance.Member {
			ch.Signal(syscall.SIGSTOP)
			defer ch.Signal(syscall.SIGCONT)
		}
	}
	c.stop(ctx, instance.Place)
	if err := c.releaseLease(ctx, instance.Component); err != nil {
		return err
	}
	if instance.Member != c.leader {
		if err := c.awaitLeader(ctx, instance.Component); err != nil {
			return err
		}
		return c.start(ctx, instance)
	}
	if err := c.start(ctx, instance); err != nil {
		return err
	}
	return c.awaitLeader(ctx, instance.Component)
}

// releaseLease does for a stopped leader what a controller-manager does not do for itself.
func (c *cluster) releaseLease(ctx context.Context, component clusters.Component) error {
	return c.await(ctx, c.child(at(clusters.APIServer, c.leader)), "did not let a lease be released", func(ctx context.Context) error {
		leases, release := c.admin.CoordinationV1().Leases(metav1.NamespaceSystem), []byte(`{"spec":{"holderIdentity":""}}`)
		_, err := leases.Patch(ctx, program(component), types.MergePatchType, release, metav1.PatchOptions{})
		if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	})
}

func (c *cluster) awaitLeader(ctx context.Context, component clusters.Component) error {
	leader := c.child(at(component, c.leader))
	return c.await(ctx, leader, "had not taken the lead", func(ctx context.Context) error {
		if component == clusters.ControllerManager {
			return c.controllersStarted(ctx, leader.Place)
		}
		if leader.Settings.ExtraArgs[component]["leader-elect"] == "false" {
			return nil
		}
		lease, err := c.admin.CoordinationV1().Leases(metav1.NamespaceSystem).Get(ctx, program(component), metav1.GetOptions{})
		if err == nil && (lease.Spec.HolderIdentity == nil || *lease.Spec.HolderIdentity == "") {
			return errors.New("its lease is still free, since it waits until it can list all that it watches")
		}
		return err
	})
}

// controllersStarted tells by a controller-manager's health checks, which gain one for each controller once all are built.
// Until then it exits if its apiserver goes away, as the next one to be moved would.
func (c *cluster) controllersStarted(ctx context.Context, place clusters.Place) error {
	const ownChecks = 2
	checks, err := c.get(ctx, place, "/healthz?verbose")
	if err == nil && strings.Count(checks, "[+]") <= ownChecks {
		return errors.New("it has not started its controllers")
	}
	return err
}
