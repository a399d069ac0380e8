package observe

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
)

// look is the pods and workloads at one moment, less Switchback's own.
type look struct {
	live      map[string]bool
	pods      map[string][]*corev1.Pod
	workloads []rollout
	// refused holds, by a workload's UID, the words in which its next pod is refused.
	refused map[string]string
}

func newLook(nodes []corev1.Node, pods []corev1.Pod, workloads []rollout) look {
	l := look{live: map[string]bool{}, pods: map[string][]*corev1.Pod{}}
	for _, node := range nodes {
		l.live[node.Name] = slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		})
	}
	for i, pod := range pods {
		if !strings.HasPrefix(pod.Namespace, evidence.ProbeNamespace) {
			l.pods[pod.Namespace] = append(l.pods[pod.Namespace], &pods[i])
		}
	}
	l.workloads = slices.DeleteFunc(workloads, func(w rollout) bool {
		return w.meta.DeletionTimestamp != nil || strings.HasPrefix(w.meta.Namespace, evidence.ProbeNamespace)
	})
	return l
}

// podOf returns one of a workload's pods for which a condition holds, or nil.
func (l look) podOf(w rollout, holds func(*corev1.Pod) bool) *corev1.Pod {
	selector, err := metav1.LabelSelectorAsSelector(w.selector)
	for _, pod := range l.pods[w.meta.Namespace] {
		if err == nil && holds(pod) && selector.Matches(labels.Set(pod.Labels)) {
			return pod
		}
	}
	return nil
}

func (l look) parked(pod *corev1.Pod) bool { return isParked(pod, l.live) }

// starting reports whether a pod is on its way to being Ready.
func (l look) starting(pod *corev1.Pod) bool {
	finished := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	return !l.parked(pod) && !finished && placement.Condition(pod, corev1.PodReady).Status != corev1.ConditionTrue
}

// restless describes, by UID, the pods and workloads that are still on their way somewhere.
func (l look) restless() map[string]string {
	moving := map[string]string{}
	for _, pods := range l.pods {
		for _, pod := range pods {
			if l.starting(pod) {
				moving[string(pod.UID)] = notReady(pod)
			}
		}
	}
	for _, w := range l.workloads {
		uid := string(w.meta.UID)
		if !ofDeployment(&w.meta) && (w.observed < w.meta.Generation || !w.done && l.refused[uid] == "" && l.podOf(w, l.parked) == nil) {
			moving[uid] = w.String() + " has not finished rolling out"
		}
	}
	return moving
}

// ofDeployment reports whether a ReplicaSet is a Deployment's, which then speaks for it.
func ofDeployment(object metav1.Object) bool {
	owner := metav1.GetControllerOfNoCopy(object)
	return owner != nil && owner.Kind == "Deployment"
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

func notReady(pod *corev1.Pod) string {
	text := fmt.Sprintf("pod %s/%s is not ready", pod.Namespace, pod.Name)
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.State.Waiting != nil {
			return text + " (" + status.State.Waiting.Reason + ")"
		}
	}
	return text
}
