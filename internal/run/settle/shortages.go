package settle

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
	"github.com/switchback-k8s/switchback/internal/run/observe"
)

// podCreators gives, by kind, the API group of a workload and the account that creates its pods.
var podCreators = map[string]struct{ group, account string }{
	"ReplicaSet":            {"apps", "replicaset-controller"},
	"ReplicationController": {"", "replication-controller"},
	"StatefulSet":           {"apps", "statefulset-controller"},
	"DaemonSet":             {"apps", "daemon-set-controller"},
}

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

// tryPod creates a workload's next pod as its controller would, in a dry run.
func (s *Settler) tryPod(ctx context.Context, w rollout) error {
	creator := podCreators[w.kind]
	client, err := s.api.As("system:serviceaccount:kube-system:"+creator.account, nil)
	if err != nil {
		return err
	}
	owner := metav1.NewControllerRef(&w.meta, schema.GroupVersionKind{Group: creator.group, Version: "v1", Kind: w.kind})
	pod := &corev1.Pod{Spec: w.next.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: w.meta.Name + "-next", Labels: w.next.Labels, Annotations: w.next.Annotations,
		OwnerReferences: []metav1.OwnerReference{*owner},
	}}
	_, err = client.CoreV1().Pods(w.meta.Namespace).Create(ctx, pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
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
