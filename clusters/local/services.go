package local

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/internal/backend/local/egress"
)

func (c *cluster) HostService(namespace, name, address string) {
	c.hosted.Store(namespace+"/"+name, address)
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
	hosted, _ := c.hosted.Load(name.String())
	switch address, _ := hosted.(string); {
	case address != "":
		return address, nil
	case c.spec.Seed != nil:
	case c.hasNoPods(ctx, service):
		return "", fmt.Errorf("connection refused: Service %s has no pods", name)
	case !c.isAggregated(ctx, name):
		select {
		case c.simulatedWebhooks <- name.String():
		default: // The channel holds one already.
		}
	}
	return "", egress.ErrSimulated
}

// hasNoPods reports whether a Service certainly has no pods, and is not about to have any. It would be down on any cluster.
func (c *cluster) hasNoPods(ctx context.Context, service *corev1.Service) bool {
	selector := labels.SelectorFromSet(service.Spec.Selector)
	pods, podsErr := c.admin.CoreV1().Pods(service.Namespace).List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	deployments, deploymentsErr := c.admin.AppsV1().Deployments(service.Namespace).List(ctx, metav1.ListOptions{})
	return errors.Join(podsErr, deploymentsErr) == nil && !selector.Empty() && len(pods.Items) == 0 &&
		!slices.ContainsFunc(deployments.Items, func(d appsv1.Deployment) bool {
			return *d.Spec.Replicas > 0 && selector.Matches(labels.Set(d.Spec.Template.Labels))
		})
}

// isAggregated reports whether a Service is an extension apiserver's, which is called all the time and is no webhook.
func (c *cluster) isAggregated(ctx context.Context, service types.NamespacedName) bool {
	apiServices, err := c.listExternal(ctx, apiServicesPath)
	usesIt := func(a externalRef) bool { return a.Spec.Service != nil && *a.Spec.Service == service }
	return err != nil || slices.ContainsFunc(apiServices, usesIt)
}
