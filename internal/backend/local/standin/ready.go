package standin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/internal/kube/placement"
)

func refusal(name types.NamespacedName) error {
	return fmt.Errorf("connection refused: Service %s %w", name, ErrNoPods)
}

// reachable fails for a Service that would be down on any cluster. One that is just being installed counts as up,
// so that no verdict depends on how soon its first pod starts.
func (s *Server) reachable(ctx context.Context, target *corev1.Service) error {
	name := types.NamespacedName{Namespace: target.Namespace, Name: target.Name}
	if len(target.Spec.Selector) == 0 {
		options := metav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=" + name.Name}
		found, err := s.admin.DiscoveryV1().EndpointSlices(name.Namespace).List(ctx, options)
		if err == nil && len(found.Items) == 0 {
			return refusal(name)
		}
		return nil
	}
	selector := labels.SelectorFromSet(target.Spec.Selector)
	pods, err := s.admin.CoreV1().Pods(name.Namespace).List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	if err != nil {
		return nil //nolint:nilerr // An apiserver that is starting says nothing against the Service.
	}
	var ready []types.UID
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil && placement.Condition(&pod, corev1.PodReady).Status == corev1.ConditionTrue {
			ready = append(ready, pod.UID)
		}
	}
	stuck := slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool {
		return placement.Condition(&pod, corev1.PodScheduled).Status == corev1.ConditionFalse
	})
	s.mu.Lock()
	known := s.known(name)
	if len(ready) > 0 && !slices.Contains(ready, known.pod) {
		if known.pod != "" {
			known.certificate = nil
		}
		known.pod = ready[0]
	}
	installing := known.pod == "" && !stuck
	s.mu.Unlock()
	if len(ready) > 0 || installing && s.awaitsPods(ctx, name.Namespace, selector) {
		return nil
	}
	return refusal(name)
}

// awaitsPods reports whether some workload means to have pods that a selector matches, and has not been refused them.
func (s *Server) awaitsPods(ctx context.Context, namespace string, selector labels.Selector) bool {
	apps, all := s.admin.AppsV1(), metav1.ListOptions{}
	deployments, deploymentsErr := apps.Deployments(namespace).List(ctx, all)
	statefulSets, statefulSetsErr := apps.StatefulSets(namespace).List(ctx, all)
	daemonSets, daemonSetsErr := apps.DaemonSets(namespace).List(ctx, all)
	matches := func(template corev1.PodTemplateSpec) bool { return selector.Matches(labels.Set(template.Labels)) }
	refused := func(c appsv1.DeploymentCondition) bool { return c.Type == appsv1.DeploymentReplicaFailure }
	return errors.Join(deploymentsErr, statefulSetsErr, daemonSetsErr) != nil ||
		slices.ContainsFunc(deployments.Items, func(d appsv1.Deployment) bool {
			return *d.Spec.Replicas > 0 && matches(d.Spec.Template) && !slices.ContainsFunc(d.Status.Conditions, refused)
		}) ||
		slices.ContainsFunc(statefulSets.Items, func(set appsv1.StatefulSet) bool {
			return *set.Spec.Replicas > 0 && matches(set.Spec.Template)
		}) ||
		slices.ContainsFunc(daemonSets.Items, func(set appsv1.DaemonSet) bool {
			return matches(set.Spec.Template) && (set.Status.ObservedGeneration == 0 || set.Status.DesiredNumberScheduled > 0)
		})
}
