package drain

import (
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
)

// Restart begins a rolling restart, as kubectl rollout restart does, of each Deployment and StatefulSet
// that has a pod on one of the nodes. It does not wait for them.
func Restart(ctx context.Context, client kubernetes.Interface, nodes []string) error {
	const annotate = `{"spec":{"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":%q}}}}}`
	patch := fmt.Appendf(nil, annotate, time.Now().UTC().Format(time.RFC3339Nano))
	return kube.Retry(ctx, func(ctx context.Context) error {
		cluster, err := placement.Read(ctx, client)
		if err != nil {
			return err
		}
		for _, w := range workloadsOn(cluster, nodes) {
			request := client.AppsV1().RESTClient().Patch(types.MergePatchType).Resource(w.resource).Namespace(w.namespace).Name(w.name)
			if err := request.Body(patch).Do(ctx).Error(); err != nil {
				return fmt.Errorf("restart %s %s/%s: %w", w.kind, w.namespace, w.name, err)
			}
		}
		return nil
	})
}

type workload struct{ kind, resource, namespace, name string }

// workloadsOn returns the unpaused Deployments and the StatefulSets that have an active pod on one of the nodes.
func workloadsOn(cluster *placement.Cluster, nodes []string) (workloads []workload) {
	present := map[types.UID]bool{}
	for _, pod := range cluster.Pods {
		if owner := metav1.GetControllerOf(&pod); owner != nil && placement.Active(&pod) && slices.Contains(nodes, pod.Spec.NodeName) {
			present[owner.UID] = true
		}
	}
	for _, set := range cluster.ReplicaSets {
		if owner := metav1.GetControllerOf(&set); owner != nil && present[set.UID] {
			present[owner.UID] = true
		}
	}
	for _, d := range cluster.Deployments {
		if present[d.UID] && !d.Spec.Paused {
			workloads = append(workloads, workload{"Deployment", "deployments", d.Namespace, d.Name})
		}
	}
	for _, set := range cluster.StatefulSets {
		if present[set.UID] {
			workloads = append(workloads, workload{"StatefulSet", "statefulsets", set.Namespace, set.Name})
		}
	}
	return workloads
}
