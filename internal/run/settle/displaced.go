package settle

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
)

const (
	// collectorDelay is how long the pod garbage collector may leave the pods of a deleted node alone:
	// it looks every 20 s, and then gives the node 40 s to come back.
	collectorDelay = time.Minute
	// longestBackOff is the scheduler's longest pause between two attempts at a pod.
	longestBackOff = 10 * time.Second
)

// displacements follows the pods that have lost their nodes, from one look at the cluster to the next.
type displacements struct {
	// seenNodes holds every node so far, and peak the most pods that each workload has had on nodes.
	seenNodes map[string]bool
	peak      map[string]int
	// displacedSince says, by UID, when the wait for a pod began, and requeued whether the scheduler was asked to try it again.
	displacedSince map[string]time.Time
	requeued       map[string]bool

	// unplaced and abandoned are the pods that the latest look found without a node, and on a deleted one for good.
	unplaced  map[string]*evidence.Unplaced
	abandoned map[string]bool
	// collected is whether a look has waited for the pod garbage collector.
	collected bool
}

// awaitDisplaced fails while a pod that has lost its node may yet get another.
// Unlike other waits, these end in evidence and not in a gap when their deadlines pass.
func (s *Settler) awaitDisplaced(ctx context.Context, nodes []corev1.Node, pods []corev1.Pod) error {
	s.unplaced, s.abandoned = map[string]*evidence.Unplaced{}, map[string]bool{}
	awaited := s.awaitCollection(nodes, pods)
	replacements := s.replacements(pods)
	if len(replacements) == 0 {
		return awaited
	}
	cluster, err := placement.Read(ctx, s.api)
	if err != nil {
		return err
	}
	for _, pod := range replacements {
		unchanged := func(now corev1.Pod) bool { return now.UID == pod.UID && now.ResourceVersion == pod.ResourceVersion }
		if !slices.ContainsFunc(cluster.Pods, unchanged) {
			return fmt.Errorf("pod %s/%s keeps changing", pod.Namespace, pod.Name)
		}
		uid := string(pod.UID)
		words := placement.Condition(pod, corev1.PodScheduled).Message
		unplaced := &evidence.Unplaced{Words: evidence.Quote(words), Obstacles: cluster.Stranded(pod)}
		s.unplaced[uid] = unplaced
		if unplaced.Obstacles != nil {
			delete(s.displacedSince, uid)
			delete(s.requeued, uid)
		} else if unplaced.Overdue = overdue(s.displacedSince, uid, s.deadlines.Settle); !unplaced.Overdue {
			awaited = fmt.Errorf("pod %s/%s has no node yet", pod.Namespace, pod.Name)
			s.requeue(ctx, pod)
		}
	}
	return awaited
}

// awaitCollection fails while the garbage collector may yet remove a pod from a deleted node.
func (s *Settler) awaitCollection(nodes []corev1.Node, pods []corev1.Pod) (awaited error) {
	exists := map[string]bool{}
	for _, node := range nodes {
		exists[node.Name], s.seenNodes[node.Name] = true, true
	}
	for _, pod := range pods {
		node, uid := pod.Spec.NodeName, string(pod.UID)
		if exists[node] || !s.seenNodes[node] || pod.DeletionTimestamp != nil && len(pod.Finalizers) > 0 {
			continue
		}
		abandoned := overdue(s.displacedSince, uid+"@"+node, collectorDelay+s.deadlines.Deletion)
		if s.abandoned[uid] = abandoned; !abandoned {
			s.collected = true
			awaited = fmt.Errorf("pod %s/%s is still on the deleted node %s", pod.Namespace, pod.Name, node)
		}
	}
	return awaited
}

// replacements returns the pods without a node, of workloads that have had more pods on nodes than they have now.
func (d *displacements) replacements(pods []corev1.Pod) []*corev1.Pod {
	placed := map[string]int{}
	for i := range pods {
		if workload := workloadKey(&pods[i]); workload != "" && pods[i].Spec.NodeName != "" {
			placed[workload]++
			d.peak[workload] = max(d.peak[workload], placed[workload])
		}
	}
	var waiting []*corev1.Pod
	for i := range pods {
		if workload := workloadKey(&pods[i]); pods[i].Spec.NodeName == "" && placed[workload] < d.peak[workload] {
			waiting = append(waiting, &pods[i])
		}
	}
	return waiting
}

// workloadKey is the same for all active pods of a workload, across its ReplicaSets. It is empty for other pods.
func workloadKey(pod *corev1.Pod) string {
	owner := metav1.GetControllerOf(pod)
	if owner == nil || owner.Kind == "DaemonSet" || !placement.Active(pod) || strings.HasPrefix(pod.Namespace, evidence.ProbeNamespace) {
		return ""
	}
	return pod.Namespace + "/" + owner.Kind + "/" + strings.TrimSuffix(owner.Name, "-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey])
}

// requeue makes the scheduler try again a pod that it has left alone for longer than any back-off. Some releases
// miss that a node's deletion has made room under a spread constraint, and would try only after five minutes.
func (s *Settler) requeue(ctx context.Context, pod *corev1.Pod) {
	uid := string(pod.UID)
	if s.requeued[uid] || time.Since(s.displacedSince[uid]) < min(longestBackOff, s.deadlines.Settle/2) {
		return
	}
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"switchback.test/retried":%q}}}`, time.Now().UTC().Format(time.RFC3339))
	_, err := s.api.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, patch, metav1.PatchOptions{})
	s.requeued[uid] = !kube.IsTransient(err)
	if err == nil {
		s.note(fmt.Sprintf("the scheduler had stopped trying pod %s/%s, so Switchback annotated it to make it try again; "+
			"left alone, it may stay Pending for up to five minutes", pod.Namespace, pod.Name))
	}
}
