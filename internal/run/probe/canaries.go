package probe

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
)

// failedCanary is a canary that was set up and did not do what it should. Any other error means that it could not be tried.
type failedCanary string

func (f failedCanary) Error() string { return string(f) }

// Canaries checks that a cluster still works.
type Canaries struct {
	API      *kube.Client
	Deadline time.Duration
	// terminating names the namespace that HeadStart deleted.
	terminating string
	atRest      atomic.Bool
}

// Unsettled and AtRest say whether the cluster may yet mend by itself what makes a canary wait.
func (c *Canaries) Unsettled() { c.atRest.Store(false) }

// AtRest ends the wait for a namespace that an APIService without a server holds up.
func (c *Canaries) AtRest() { c.atRest.Store(true) }

// Run proves, side by side, that a pod schedules, a deletion cascades and a namespace goes away.
func (c *Canaries) Run(ctx context.Context) (canaries []evidence.Canary, untried error) {
	abilities := []string{"scheduling", "cascading deletion", "namespace deletion"}
	outcomes := make([]error, len(abilities))
	var workers sync.WaitGroup
	for i, try := range []func(context.Context) error{c.schedules, c.cascades, c.deletesNamespaces} {
		workers.Go(func() { outcomes[i] = try(ctx) })
	}
	workers.Wait()
	for i, outcome := range outcomes {
		if failed, ok := errors.AsType[failedCanary](outcome); ok || outcome == nil {
			canaries = append(canaries, evidence.Canary{Ability: abilities[i], Problem: evidence.Quote(failed)})
		} else {
			untried = errors.Join(untried, fmt.Errorf("%s could not be tried: %w", abilities[i], outcome))
		}
	}
	return canaries, untried
}

func (c *Canaries) schedules(ctx context.Context) error {
	pods := c.API.CoreV1().Pods(evidence.ProbeNamespace)
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: freshName("canary")}, Spec: idlePod()}
	// A scenario may have tainted or cordoned every node on purpose.
	pod.Spec.Tolerations, pod.Spec.RestartPolicy = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}, corev1.RestartPolicyNever
	nodes, err := c.API.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: clusters.NodeGroupLabel, Limit: 1})
	if err != nil {
		return err
	}
	if _, err := create(ctx, pods, pod); err != nil {
		return err
	}
	err = kube.Await(ctx, c.Deadline, func(ctx context.Context) error {
		current, err := pods.Get(ctx, pod.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		verdict := placement.Condition(current, corev1.PodScheduled)
		// With no workers, saying so is all that a scheduler can do.
		if current.Spec.NodeName != "" || len(nodes.Items) == 0 && verdict.Reason == corev1.PodReasonUnschedulable {
			return nil
		}
		return failedCanary(phrase.Join(": ", fmt.Sprintf("a pod that fits any node had none after %s", c.Deadline), verdict.Message))
	})
	if err != nil {
		return err
	}
	return remove(ctx, pods, pod.Name)
}

func (c *Canaries) cascades(ctx context.Context) error {
	configMaps := c.API.CoreV1().ConfigMaps(evidence.ProbeNamespace)
	owner, err := create(ctx, configMaps, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: freshName("owner")}})
	if err != nil {
		return err
	}
	dependent, err := create(ctx, configMaps, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Name:            freshName("dependent"),
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: owner.Name, UID: owner.UID}},
	}})
	if err != nil {
		return err
	}
	if err := remove(ctx, configMaps, owner.Name); err != nil {
		return err
	}
	return awaitGone(ctx, c.Deadline, configMaps, []string{dependent.Name}, func(context.Context, *corev1.ConfigMap) (string, bool) {
		return fmt.Sprintf("a dependent was still there %s after its owner was deleted", c.Deadline), false
	})
}

// awaitGone waits until any of the named objects is gone, or the last is certain to stay. It then describes that one.
func awaitGone[Object metav1.Object](
	ctx context.Context, deadline time.Duration, s store[Object], names []string, stays func(context.Context, Object) (string, bool),
) error {
	var certain bool
	return kube.Until(ctx, deadline, func(ctx context.Context) (err error) {
		var current Object
		for _, name := range names {
			if current, err = s.Get(ctx, name, metav1.GetOptions{}); apierrors.IsNotFound(err) {
				return nil
			} else if err != nil {
				return err
			}
		}
		var problem string
		problem, certain = stays(ctx, current)
		return failedCanary(problem)
	}, func(error) bool { return certain })
}
