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
	stamp := fmt.Appendf(nil, `{"spec":{"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":%q}}}}}`, time.Now().UTC().Format(time.RFC3339Nano))
	return kube.Retry(ctx, func(ctx context.Context) error {
		cluster, err := placement.Read(ctx, client)
		if err != nil {
			return err
		}
		present := controllersOn(cluster, nodes)
		for _, d := range cluster.Deployments {
			if !present[d.UID] || d.Spec.Paused {
				continue
			}
			if _, err := client.AppsV1().Deployments(d.Namespace).Patch(ctx, d.Name, types.MergePatchType, stamp, metav1.PatchOptions{}); err != nil {
				return fmt.Errorf("restart Deployment %s/%s: %w", d.Namespace, d.Name, err)
			}
		}
		for _, set := range cluster.StatefulSets {
			if !present[set.UID] {
				continue
			}
			if _, err := client.AppsV1().StatefulSets(set.Namespace).Patch(ctx, set.Name, types.MergePatchType, stamp, metav1.PatchOptions{}); err != nil {
				return fmt.Errorf("restart StatefulSet %s/%s: %w", set.Namespace, set.Name, err)
			}
		}
		return nil
	})
}

// controllersOn returns the controllers of the pods on some nodes, and those of their ReplicaSets.
func controllersOn(cluster *placement.Cluster, nodes []string) map[types.UID]bool {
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
	return present
}
