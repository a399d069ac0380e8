package observe

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
)

const (
	// collectorDelay is how long the pod garbage collector may leave the pods of a deleted node alone:
	// it looks every 20 s, and then gives the node 40 s to come back.
	collectorDelay = time.Minute
	// longestBackOff is the scheduler's longest pause between two attempts at a pod.
	longestBackOff = 10 * time.Second
)

// moves follows the pods that have lost their nodes, from one look at the cluster to the next.
type moves struct {
	// nodes holds every node that has been seen, and most the most pods that each workload has had on nodes.
	nodes map[string]bool
	most  map[string]int
	// since says, by UID, when the wait for a pod began, and prodded whether the scheduler was asked to try it again.
	since   map[string]time.Time
	prodded map[string]bool

	// unplaced and abandoned are the pods that the latest look found without a node, and on a deleted one for good.
	unplaced  map[string]*evidence.Unplaced
	abandoned map[string]bool
	// collected is whether a look has waited for the pod garbage collector.
	collected bool
}

func newMoves() moves {
	return moves{nodes: map[string]bool{}, most: map[string]int{}, since: map[string]time.Time{}, prodded: map[string]bool{}}
}

// awaitMoves fails while a pod that has lost its node may yet get another.
// Unlike other waits, these end in evidence and not in a gap when their deadlines pass.
func (o *Observer) awaitMoves(ctx context.Context, nodes []corev1.Node, pods []corev1.Pod) error {
	o.moves.unplaced, o.moves.abandoned = map[string]*evidence.Unplaced{}, map[string]bool{}
	awaited := o.awaitCollection(nodes, pods)
	replacements := o.moves.replacements(pods)
	if len(replacements) == 0 {
		return awaited
	}
	cluster, err := placement.Read(ctx, o.api())
	if err != nil {
		return err
	}
	for _, pod := range replacements {
		if !slices.ContainsFunc(cluster.Pods, func(now corev1.Pod) bool { return now.UID == pod.UID && now.ResourceVersion == pod.ResourceVersion }) {
			return fmt.Errorf("pod %s/%s keeps changing", pod.Namespace, pod.Name)
		}
		uid := string(pod.UID)
		unplaced := &evidence.Unplaced{Words: evidence.Quote(placement.Condition(pod, corev1.PodScheduled).Message), Obstacles: cluster.Stranded(pod)}
		o.moves.unplaced[uid] = unplaced
		if unplaced.Obstacles != nil {
			delete(o.moves.since, uid)
			delete(o.moves.prodded, uid)
		} else if unplaced.Overdue = overdue(o.moves.since, uid, o.deadlines.Settle); !unplaced.Overdue {
			awaited = fmt.Errorf("pod %s/%s has no node yet", pod.Namespace, pod.Name)
			o.prod(ctx, pod)
		}
	}
	return awaited
}

// awaitCollection fails while the garbage collector may yet remove a pod from a deleted node.
func (o *Observer) awaitCollection(nodes []corev1.Node, pods []corev1.Pod) (awaited error) {
	exists := map[string]bool{}
	for _, node := range nodes {
		exists[node.Name], o.moves.nodes[node.Name] = true, true
	}
	for _, pod := range pods {
		node, uid := pod.Spec.NodeName, string(pod.UID)
		if exists[node] || !o.moves.nodes[node] || pod.DeletionTimestamp != nil && len(pod.Finalizers) > 0 {
			continue
		}
		if o.moves.abandoned[uid] = overdue(o.moves.since, uid+"@"+node, collectorDelay+o.deadlines.Deletion); !o.moves.abandoned[uid] {
			awaited, o.moves.collected = fmt.Errorf("pod %s/%s is still on the deleted node %s", pod.Namespace, pod.Name, node), true
		}
	}
	return awaited
}

// replacements returns the pods without a node, of workloads that have had more pods on nodes than they have now.
func (m *moves) replacements(pods []corev1.Pod) []*corev1.Pod {
	placed := map[string]int{}
	for i := range pods {
		if workload := workloadKey(&pods[i]); workload != "" && pods[i].Spec.NodeName != "" {
			placed[workload]++
			m.most[workload] = max(m.most[workload], placed[workload])
		}
	}
	var waiting []*corev1.Pod
	for i := range pods {
		if workload := workloadKey(&pods[i]); pods[i].Spec.NodeName == "" && placed[workload] < m.most[workload] {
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

// prod makes the scheduler try again a pod that it has left alone for longer than any back-off. Some releases
// miss that a node's deletion has made room under a spread constraint, and would try only after five minutes.
func (o *Observer) prod(ctx context.Context, pod *corev1.Pod) {
	uid := string(pod.UID)
	if o.moves.prodded[uid] || time.Since(o.moves.since[uid]) < min(longestBackOff, o.deadlines.Settle/2) {
		return
	}
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"switchback.test/retried":%q}}}`, time.Now().UTC().Format(time.RFC3339))
	_, err := o.api().CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, patch, metav1.PatchOptions{})
	o.moves.prodded[uid] = !kube.IsTransient(err)
	if err == nil {
		o.Note(fmt.Sprintf("the scheduler had stopped trying pod %s/%s, so Switchback annotated it to make it try again; "+
			"left alone, it may stay Pending for up to five minutes", pod.Namespace, pod.Name))
	}
}

// annotate adds to a stored pod what the latest look found out about it.
func (m *moves) annotate(object *evidence.Object) {
	if object.Node == "" {
		object.Unplaced = m.unplaced[object.UID]
	}
	object.Abandoned = m.abandoned[object.UID]
}

// nodeOf returns the one node that an object other than a pod is of use to, or "".
func nodeOf(id evidence.ID, body *unstructured.Unstructured) string {
	switch {
	case id.Is("storage.k8s.io", "CSINode"), id.Is("coordination.k8s.io", "Lease") && id.Namespace == corev1.NamespaceNodeLease:
		return id.Name
	case id.Is("storage.k8s.io", "VolumeAttachment"), id.Is("resource.k8s.io", "ResourceSlice"):
		return census.Field[string](body.Object, "spec", "nodeName")
	case id.Is("", "PersistentVolume"):
		affinity := typed[corev1.PersistentVolume](body).Spec.NodeAffinity
		if affinity == nil || affinity.Required == nil || len(affinity.Required.NodeSelectorTerms) != 1 {
			return ""
		}
		for _, r := range affinity.Required.NodeSelectorTerms[0].MatchExpressions {
			if r.Key == corev1.LabelHostname && r.Operator == corev1.NodeSelectorOpIn && len(r.Values) == 1 {
				return r.Values[0]
			}
		}
	}
	return ""
}
