package observe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/placement"
)

// rollout is how far a workload has got.
type rollout struct {
	kind     string
	meta     metav1.ObjectMeta
	selector *metav1.LabelSelector
	observed int64
	// done is whether it has all the pods that it should, of the right revision.
	done bool
	// outdated is whether it has pods of an earlier revision that it means to replace.
	outdated bool
}

func (r rollout) String() string {
	return fmt.Sprintf("%s %s/%s", r.kind, r.meta.Namespace, r.meta.Name)
}

// restless describes, by UID, the pods and workloads that are still on their way somewhere.
func restless(nodes []corev1.Node, pods []corev1.Pod, workloads []rollout) map[string]string {
	live := map[string]bool{}
	for _, node := range nodes {
		live[node.Name] = slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		})
	}

	moving := map[string]string{}
	parked := map[string][]labels.Set{}
	for i := range pods {
		switch pod := &pods[i]; {
		case strings.HasPrefix(pod.Namespace, evidence.ProbeNamespace):
		case isParked(pod, live):
			parked[pod.Namespace] = append(parked[pod.Namespace], pod.Labels)
		case pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed && placement.Condition(pod, corev1.PodReady).Status != corev1.ConditionTrue:
			moving[string(pod.UID)] = fmt.Sprintf("pod %s/%s is not ready%s", pod.Namespace, pod.Name, waitingFor(pod))
		}
	}
	for _, w := range workloads {
		selector, err := metav1.LabelSelectorAsSelector(w.selector)
		held := err != nil || slices.ContainsFunc(parked[w.meta.Namespace], func(set labels.Set) bool { return selector.Matches(set) })
		exempt := w.meta.DeletionTimestamp != nil || strings.HasPrefix(w.meta.Namespace, evidence.ProbeNamespace)
		if !exempt && (w.observed < w.meta.Generation || !w.done && !held) {
			moving[string(w.meta.UID)] = w.String() + " has not finished rolling out"
		}
	}
	return moving
}

// isParked reports whether a pod waits for something that neither the scheduler nor a kubelet will bring about.
func isParked(pod *corev1.Pod, live map[string]bool) bool {
	if pod.DeletionTimestamp != nil {
		return len(pod.Finalizers) > 0 || !live[pod.Spec.NodeName]
	}
	if pod.Spec.NodeName == "" {
		return placement.Condition(pod, corev1.PodScheduled).Status == corev1.ConditionFalse || pod.Spec.SchedulerName != corev1.DefaultSchedulerName
	}
	gated := len(pod.Spec.ReadinessGates) > 0 && placement.Condition(pod, corev1.ContainersReady).Status == corev1.ConditionTrue
	return !live[pod.Spec.NodeName] || gated
}

func waitingFor(pod *corev1.Pod) string {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.State.Waiting != nil {
			return " (" + status.State.Waiting.Reason + ")"
		}
	}
	return ""
}

func rollouts(ctx context.Context, api *kube.Client) ([]rollout, error) {
	all := metav1.ListOptions{}
	deployments, deploymentsErr := api.AppsV1().Deployments("").List(ctx, all)
	statefulSets, statefulSetsErr := api.AppsV1().StatefulSets("").List(ctx, all)
	daemonSets, daemonSetsErr := api.AppsV1().DaemonSets("").List(ctx, all)
	if err := errors.Join(deploymentsErr, statefulSetsErr, daemonSetsErr); err != nil {
		return nil, err
	}
	var found []rollout
	for _, d := range deployments.Items {
		want, s := *d.Spec.Replicas, d.Status
		refused := slices.ContainsFunc(s.Conditions, func(c appsv1.DeploymentCondition) bool { return c.Type == appsv1.DeploymentReplicaFailure })
		done := d.Spec.Paused || refused || s.Replicas == want && s.UpdatedReplicas == want && s.ReadyReplicas == want
		found = append(found, rollout{"Deployment", d.ObjectMeta, d.Spec.Selector, s.ObservedGeneration, done, !d.Spec.Paused && s.UpdatedReplicas < s.Replicas})
	}
	for _, set := range statefulSets.Items {
		want, s, strategy := *set.Spec.Replicas, set.Status, set.Spec.UpdateStrategy
		toUpdate := want
		if strategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
			toUpdate = 0
		} else if strategy.RollingUpdate != nil && strategy.RollingUpdate.Partition != nil {
			toUpdate -= *strategy.RollingUpdate.Partition
		}
		done := s.Replicas == want && s.ReadyReplicas == want && s.UpdatedReplicas >= toUpdate
		found = append(found, rollout{"StatefulSet", set.ObjectMeta, set.Spec.Selector, s.ObservedGeneration, done, s.UpdatedReplicas < min(toUpdate, s.Replicas)})
	}
	for _, set := range daemonSets.Items {
		want, s := set.Status.DesiredNumberScheduled, set.Status
		updated := s.UpdatedNumberScheduled >= want || set.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType
		found = append(found, rollout{"DaemonSet", set.ObjectMeta, set.Spec.Selector, s.ObservedGeneration, updated && s.NumberReady >= want, !updated})
	}
	return found, nil
}
