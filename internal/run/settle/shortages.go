package settle

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/nextpod"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
	"github.com/switchback-k8s/switchback/internal/run/observe"
)

// refusals tries the next pod of each workload that lacks one. What its controller last said would not do:
// that refusal may have been in passing, and the controller may only be backing off.
func (s *Settler) refusals(ctx context.Context, all workloads) map[string]string {
	refused := map[string]string{}
	// A pod that is on its way out still counts against a quota.
	leaving := func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil && !all.blocked(pod) }
	for _, w := range all.rollouts {
		if w.next == nil || slices.ContainsFunc(all.pods[w.meta.Namespace], leaving) {
			continue
		}
		err := s.tryPod(ctx, w)
		if kube.IsResponse(err) && !kube.IsTransient(err) && !kube.IsSimulated(err) && !apierrors.IsAlreadyExists(err) {
			refused[string(w.meta.UID)] = kube.Message(err)
			if observe.OfDeployment(&w.meta) {
				refused[string(metav1.GetControllerOf(&w.meta).UID)] = kube.Message(err)
			}
		}
	}
	return refused
}

func (s *Settler) tryPod(ctx context.Context, w rollout) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(w.next)
	if err != nil {
		return err
	}
	workload := &unstructured.Unstructured{Object: content}
	workload.SetKind(w.kind)
	if workload.SetAPIVersion("apps/v1"); w.kind == "ReplicationController" {
		workload.SetAPIVersion("v1")
	}
	_, err = nextpod.Try(ctx, s.api, workload)
	return err
}

// explain says, by UID, why workloads are short of pods once there is nothing left to wait for. Overdue is what is still moving.
// It leaves out a workload whose pods wait for something that does not run here, such as another scheduler.
func (s *Settler) explain(ctx context.Context, all workloads, overdue map[string]string) map[string]*evidence.Shortage {
	shortages := map[string]*evidence.Shortage{}
	unscheduled := func(pod *corev1.Pod) bool {
		return placement.Active(pod) && placement.Condition(pod, corev1.PodScheduled).Status == corev1.ConditionFalse
	}
	stuck := func(pod *corev1.Pod) bool {
		node := pod.Spec.NodeName
		return all.starting(pod) || all.blocked(pod) && node != "" && (pod.DeletionTimestamp != nil || !all.live[node])
	}
	for _, w := range all.rollouts {
		if !w.short || observe.OfDeployment(&w.meta) {
			continue
		}
		uid := string(w.meta.UID)
		because := func(cause evidence.ShortageCause, words string) {
			shortages[uid] = &evidence.Shortage{Cause: cause, Words: evidence.Quote(words)}
		}
		if all.refused[uid] != "" {
			because(evidence.PodsRefused, all.refused[uid])
		} else if pod := all.podOf(w, unscheduled); pod != nil {
			because(evidence.PodsUnscheduled, placement.Condition(pod, corev1.PodScheduled).Message)
		} else if pod := all.podOf(w, stuck); pod != nil {
			because(evidence.PodsUnready, notReady(pod))
		} else if overdue[uid] != "" {
			because(evidence.PodsUnready, s.lastWarning(ctx, w))
		}
	}
	return shortages
}

func (s *Settler) lastWarning(ctx context.Context, w rollout) string {
	options := metav1.ListOptions{FieldSelector: "type=Warning,involvedObject.uid=" + string(w.meta.UID)}
	events, err := s.api.CoreV1().Events(w.meta.Namespace).List(ctx, options)
	if err != nil || len(events.Items) == 0 {
		return ""
	}
	return slices.MaxFunc(events.Items, func(a, b corev1.Event) int { return cmp.Compare(kube.Revision(&a), kube.Revision(&b)) }).Message
}
