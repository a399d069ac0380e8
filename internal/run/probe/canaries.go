package probe

import (
	"context"
	"errors"
	"fmt"
	"sync"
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
}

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
	return awaitGone(ctx, c.Deadline, configMaps, []string{dependent.Name}, func(*corev1.ConfigMap) string {
		return fmt.Sprintf("a dependent was still there %s after its owner was deleted", c.Deadline)
	})
}

// HeadStart deletes a namespace just before components are restarted, so that the namespace controller's five seconds
// of grace pass meanwhile. If it is still there once they are ready, it serves the next canaries as well as a fresh one.
func (c *Canaries) HeadStart(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	c.terminating, _ = c.deleteNewNamespace(ctx) // The canaries do without.
}

func (c *Canaries) deleteNewNamespace(ctx context.Context) (string, error) {
	name := freshName(evidence.ProbeNamespace)
	err := CreateNamespace(ctx, c.API, name)
	if err == nil {
		err = remove(ctx, c.API.CoreV1().Namespaces(), name)
	}
	if err != nil {
		return "", err
	}
	return name, nil
}

func (c *Canaries) deletesNamespaces(ctx context.Context) error {
	namespaces, early := c.API.CoreV1().Namespaces(), c.terminating
	c.terminating = ""
	name, err := c.deleteNewNamespace(ctx)
	if err != nil {
		return err
	}
	// One that a controller has begun on says nothing about those that run now.
	names := []string{name}
	held, err := namespaces.Get(ctx, early, metav1.GetOptions{})
	if err == nil && len(held.Spec.Finalizers) > 0 && len(held.Status.Conditions) == 0 {
		names = []string{early, name}
	}
	return awaitGone(ctx, c.Deadline, namespaces, names, func(namespace *corev1.Namespace) string {
		problem := fmt.Sprintf("an empty namespace was still there %s after it was deleted", c.Deadline)
		for _, condition := range namespace.Status.Conditions {
			if condition.Status == corev1.ConditionTrue {
				return phrase.Join(": ", problem, condition.Message)
			}
		}
		return problem
	})
}

// awaitGone waits until any of the named objects is gone, or else describes the last.
func awaitGone[Object metav1.Object](
	ctx context.Context, deadline time.Duration, s store[Object], names []string, problem func(Object) string,
) error {
	return kube.Await(ctx, deadline, func(ctx context.Context) (err error) {
		var current Object
		for _, name := range names {
			if current, err = s.Get(ctx, name, metav1.GetOptions{}); apierrors.IsNotFound(err) {
				return nil
			} else if err != nil {
				return err
			}
		}
		return failedCanary(problem(current))
	})
}
