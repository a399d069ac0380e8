package simulator

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
)

// syncPod takes a pod one stage further. It patches the status, since an update would drop the fields of releases newer than our client.
func (s *Simulator) syncPod(ctx context.Context, pod *corev1.Pod) error {
	m, on := s.machine(pod.Spec.NodeName)
	pods, phase := s.client.CoreV1().Pods(pod.Namespace), nextPhase(pod)
	if ptr.Equal(pod.DeletionGracePeriodSeconds, new(int64(0))) && len(pod.Finalizers) == 0 {
		return nil // The apiserver is removing it.
	}
	if on && phase == "" && pod.DeletionTimestamp != nil {
		options := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID))}
		return pods.Delete(ctx, pod.Name, options)
	}
	if !on || phase == "" {
		return nil
	}
	metadata := map[string]string{"resourceVersion": pod.ResourceVersion}
	patch, err := json.Marshal(map[string]any{"metadata": metadata, "status": s.podStatus(pod, m, phase)})
	if err == nil {
		_, err = pods.Patch(ctx, pod.Name, types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "status")
	}
	return err
}

// nextPhase is the phase to report, or empty. A pod starts at once, a Job's pod then succeeds, and a deleted pod stops at once.
func nextPhase(pod *corev1.Pod) corev1.PodPhase {
	switch owner := metav1.GetControllerOf(pod); {
	case pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed:
		return ""
	case pod.DeletionTimestamp != nil:
		return corev1.PodFailed
	case pod.Status.Phase == corev1.PodRunning && (owner != nil && owner.Kind == "Job" || isHook(pod)):
		return corev1.PodSucceeded
	case pod.Status.Phase != corev1.PodRunning || isTrue(pod, corev1.PodReady) != mayBeReady(pod):
		return corev1.PodRunning
	}
	return ""
}

// isHook reports whether Helm waits for a pod to end.
func isHook(pod *corev1.Pod) bool {
	return pod.Annotations["helm.sh/hook"] != "" && pod.Spec.RestartPolicy != corev1.RestartPolicyAlways
}

func (s *Simulator) podStatus(pod *corev1.Pod, m machine, phase corev1.PodPhase) corev1.PodStatus {
	now, running := metav1.Now(), phase == corev1.PodRunning
	status := corev1.PodStatus{Phase: phase, HostIP: cmp.Or(pod.Status.HostIP, m.address)}
	if pod.Status.PodIP == "" {
		status.PodIP, status.StartTime = s.podAddress(pod, m), &now
		status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	}
	condition := func(kind corev1.PodConditionType, isTrue bool) corev1.PodCondition {
		c := corev1.PodCondition{Type: kind, Status: corev1.ConditionFalse, LastTransitionTime: now}
		if isTrue {
			c.Status = corev1.ConditionTrue
		}
		return c
	}
	status.Conditions = []corev1.PodCondition{
		condition(corev1.PodInitialized, true),
		condition(corev1.ContainersReady, running),
		condition(corev1.PodReady, running && mayBeReady(pod)),
	}
	for _, container := range pod.Spec.InitContainers {
		sidecar := container.RestartPolicy != nil
		status.InitContainerStatuses = append(status.InitContainerStatuses, containerStatus(container, running && sidecar, false, now))
	}
	for _, container := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, containerStatus(container, running, phase == corev1.PodFailed, now))
	}
	return status
}

func containerStatus(container corev1.Container, running, killed bool, now metav1.Time) corev1.ContainerStatus {
	status := corev1.ContainerStatus{Name: container.Name, Image: container.Image, Ready: running, Started: &running}
	switch {
	case running:
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: now}
	case killed:
		status.State.Terminated = &corev1.ContainerStateTerminated{ExitCode: 143, Reason: "Error", StartedAt: now, FinishedAt: now}
	default:
		status.State.Terminated = &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: now, FinishedAt: now}
	}
	return status
}

func (s *Simulator) podAddress(pod *corev1.Pod, m machine) string {
	if pod.Spec.HostNetwork {
		return m.address
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastPod++
	return address(128, s.lastPod)
}

func isTrue(pod *corev1.Pod, kind corev1.PodConditionType) bool {
	return placement.Condition(pod, kind).Status == corev1.ConditionTrue
}

func mayBeReady(pod *corev1.Pod) bool {
	return pod.Annotations[kube.UnreadyAnnotation] == "" &&
		!slices.ContainsFunc(pod.Spec.ReadinessGates, func(g corev1.PodReadinessGate) bool { return !isTrue(pod, g.ConditionType) })
}
