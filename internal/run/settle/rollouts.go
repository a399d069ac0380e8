package settle

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/switchback-k8s/switchback/internal/kube"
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
	// short is whether fewer pods are Ready than it should have.
	short bool
	// next is the workload, if it creates pods itself and lacks one.
	next runtime.Object
}

func (r rollout) String() string { return r.kind + " " + r.meta.Namespace + "/" + r.meta.Name }

func rollouts(ctx context.Context, api *kube.Client) ([]rollout, error) {
	all := metav1.ListOptions{}
	deployments, deploymentsErr := api.AppsV1().Deployments("").List(ctx, all)
	replicaSets, replicaSetsErr := api.AppsV1().ReplicaSets("").List(ctx, all)
	controllers, controllersErr := api.CoreV1().ReplicationControllers("").List(ctx, all)
	statefulSets, statefulSetsErr := api.AppsV1().StatefulSets("").List(ctx, all)
	daemonSets, daemonSetsErr := api.AppsV1().DaemonSets("").List(ctx, all)
	if err := errors.Join(deploymentsErr, replicaSetsErr, controllersErr, statefulSetsErr, daemonSetsErr); err != nil {
		return nil, err
	}
	var found []rollout
	for _, d := range deployments.Items {
		want, s := *d.Spec.Replicas, d.Status
		found = append(found, rollout{
			kind: "Deployment", meta: d.ObjectMeta, selector: d.Spec.Selector, observed: s.ObservedGeneration,
			short:    s.ReadyReplicas < want,
			done:     s.ReadyReplicas >= want && (d.Spec.Paused || s.Replicas == want && s.UpdatedReplicas == want),
			outdated: !d.Spec.Paused && s.UpdatedReplicas < s.Replicas,
		})
	}
	for _, set := range replicaSets.Items {
		r := rollout{kind: "ReplicaSet", meta: set.ObjectMeta, selector: set.Spec.Selector, observed: set.Status.ObservedGeneration}
		found = append(found, r.counting(&set, *set.Spec.Replicas, set.Status.Replicas, set.Status.ReadyReplicas))
	}
	for _, c := range controllers.Items {
		r := rollout{kind: "ReplicationController", meta: c.ObjectMeta, observed: c.Status.ObservedGeneration}
		r.selector = &metav1.LabelSelector{MatchLabels: c.Spec.Selector}
		found = append(found, r.counting(&c, *c.Spec.Replicas, c.Status.Replicas, c.Status.ReadyReplicas))
	}
	for i := range statefulSets.Items {
		found = append(found, statefulSetRollout(&statefulSets.Items[i]))
	}
	for _, set := range daemonSets.Items {
		want, s := set.Status.DesiredNumberScheduled, set.Status
		r := rollout{kind: "DaemonSet", meta: set.ObjectMeta, selector: set.Spec.Selector, observed: s.ObservedGeneration}
		r.outdated = s.UpdatedNumberScheduled < want && set.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType
		found = append(found, r.counting(&set, want, s.CurrentNumberScheduled, s.NumberReady))
	}
	return found, nil
}

func statefulSetRollout(set *appsv1.StatefulSet) rollout {
	want, s, strategy := *set.Spec.Replicas, set.Status, set.Spec.UpdateStrategy
	toUpdate := want
	if strategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
		toUpdate = 0
	} else if strategy.RollingUpdate != nil && strategy.RollingUpdate.Partition != nil {
		toUpdate -= *strategy.RollingUpdate.Partition
	}
	r := rollout{kind: "StatefulSet", meta: set.ObjectMeta, selector: set.Spec.Selector, observed: s.ObservedGeneration}
	r.outdated = s.UpdatedReplicas < min(toUpdate, s.Replicas)
	return r.counting(set, want, s.Replicas, s.ReadyReplicas)
}

// counting completes the rollout of a workload that creates its pods itself.
func (r rollout) counting(workload runtime.Object, want, have, ready int32) rollout {
	r.short = ready < want
	r.done = !r.short && !r.outdated && (have == want || r.kind == "DaemonSet")
	if have < want {
		r.next = workload
	}
	return r
}
