package local

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// awaitGarbageCollector gives a new controller-manager a moment to collect an orphan, which shows that its collector runs.
// One that loses its apiserver before it has listed everything does nothing for 30 seconds. Whether it works at all is not judged here.
func (c *cluster) awaitGarbageCollector(ctx context.Context) {
	const timeout = 5 * time.Second
	configMaps := c.admin.CoreV1().ConfigMaps(evidence.ProbeNamespace)
	name := evidence.ProbeNamespace + "-" + string(uuid.NewUUID())
	missingOwner := metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: name + "-owner", UID: uuid.NewUUID()}
	orphan := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name, OwnerReferences: []metav1.OwnerReference{missingOwner}}}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, err := configMaps.Create(ctx, orphan, metav1.CreateOptions{})
	if apierrors.IsNotFound(err) { // Nobody observes this cluster, so it has no namespace that webhooks are told to leave alone.
		configMaps = c.admin.CoreV1().ConfigMaps(metav1.NamespaceSystem)
		_, err = configMaps.Create(ctx, orphan, metav1.CreateOptions{})
	}
	if err != nil {
		return
	}
	_ = kube.Await(ctx, timeout, func(ctx context.Context) error {
		if _, err := configMaps.Get(ctx, name, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			return errors.New("it is still there")
		}
		return nil
	})
}
