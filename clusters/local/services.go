package local

import (
	"context"
	"errors"
	"net"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/local/egress"
	"github.com/switchback-k8s/switchback/internal/backend/local/standin"
	"github.com/switchback-k8s/switchback/internal/kube"
)

func (c *cluster) HostService(namespace, name, address string) {
	c.hosted.Store(namespace+"/"+name, address)
	c.standIn.Disconnect()
}

func (c *cluster) SimulatedWebhooks() <-chan string { return c.simulatedWebhooks }

// resolveService tells the egress proxy where a connection should go. The apiserver has already turned a Service into its address.
func (c *cluster) resolveService(ctx context.Context, target string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	host, _, _ := net.SplitHostPort(target) // A malformed target is no Service's.
	services, err := c.admin.CoreV1().Services("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", egress.ErrSimulated
	}
	i := slices.IndexFunc(services.Items, func(s corev1.Service) bool { return slices.Contains(s.Spec.ClusterIPs, host) })
	if i < 0 {
		return "", egress.ErrSimulated
	}
	service := &services.Items[i]
	name := types.NamespacedName{Namespace: service.Namespace, Name: service.Name}
	if address := c.hostedAt(name); address != "" {
		return address, nil
	} else if c.spec.Seed != nil {
		return "", egress.ErrSimulated
	}
	address, err := c.standIn.Address(ctx, service)
	if err == nil || errors.Is(err, standin.ErrNoPods) {
		return address, err
	}
	// An extension apiserver is called all the time, so also before TrustStandIns.
	if errors.Is(err, standin.ErrUntrusted) && !c.isAggregated(ctx, name) {
		select {
		case c.simulatedWebhooks <- name.String():
		default: // The channel holds one already.
		}
	}
	return "", egress.ErrSimulated
}

func (c *cluster) hostedAt(service types.NamespacedName) string {
	hosted, _ := c.hosted.Load(service.String())
	address, _ := hosted.(string)
	return address
}

func (c *cluster) isAggregated(ctx context.Context, service types.NamespacedName) bool {
	apiServices, err := c.listExternal(ctx, apiServicesPath)
	usesIt := func(a externalRef) bool { return a.Spec.Service != nil && *a.Spec.Service == service }
	return err != nil || slices.ContainsFunc(apiServices, usesIt)
}

func (c *cluster) TrustStandIns(ctx context.Context) error {
	if c.spec.Seed != nil {
		return nil
	}
	return kube.Retry(ctx, func(ctx context.Context) error {
		return c.standIn.InjectAuthority(ctx, func(service types.NamespacedName) bool { return c.hostedAt(service) != "" })
	})
}

func (c *cluster) StandIns() []clusters.Omission { return c.standIn.StoodIn() }
