package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/internal/backend/local/egress"
)

// hostedServices holds the addresses of the processes that serve Services.
type hostedServices struct {
	mu        sync.Mutex
	addresses map[types.NamespacedName]string
}

func (c *cluster) HostService(namespace, name, address string) {
	c.hosted.mu.Lock()
	defer c.hosted.mu.Unlock()
	if c.hosted.addresses == nil {
		c.hosted.addresses = map[types.NamespacedName]string{}
	}
	c.hosted.addresses[types.NamespacedName{Namespace: namespace, Name: name}] = address
}

func (c *cluster) SimulatedWebhooks() <-chan string { return c.simulatedWebhooks }

// route tells the gate where an apiserver's connection should go. The apiserver has already turned a Service into its address.
func (c *cluster) route(ctx context.Context, target string) (string, error) {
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
	c.hosted.mu.Lock()
	address := c.hosted.addresses[name]
	c.hosted.mu.Unlock()
	switch {
	case address != "":
		return address, nil
	case c.spec.Seed != nil:
	case c.deserted(ctx, service):
		return "", fmt.Errorf("connection refused: Service %s has no pods", name)
	case !c.aggregates(ctx, name):
		select {
		case c.simulatedWebhooks <- name.String():
		default: // One is waiting to be heard of already.
		}
	}
	return "", egress.ErrSimulated
}

// deserted reports whether it is certain that a Service has no pods, and is not about to have any. It would be dead on any cluster.
func (c *cluster) deserted(ctx context.Context, service *corev1.Service) bool {
	selector := labels.SelectorFromSet(service.Spec.Selector)
	pods, podsErr := c.admin.CoreV1().Pods(service.Namespace).List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	deployments, deploymentsErr := c.admin.AppsV1().Deployments(service.Namespace).List(ctx, metav1.ListOptions{})
	return errors.Join(podsErr, deploymentsErr) == nil && !selector.Empty() && len(pods.Items) == 0 &&
		!slices.ContainsFunc(deployments.Items, func(d appsv1.Deployment) bool {
			return *d.Spec.Replicas > 0 && selector.Matches(labels.Set(d.Spec.Template.Labels))
		})
}

// aggregates reports whether a Service is an extension apiserver's, which is called all the time and is no webhook.
func (c *cluster) aggregates(ctx context.Context, service types.NamespacedName) bool {
	type apiService struct {
		Spec struct{ Service types.NamespacedName }
	}
	var list struct{ Items []apiService }
	body, err := c.admin.Discovery().RESTClient().Get().AbsPath("/apis/apiregistration.k8s.io/v1/apiservices").DoRaw(ctx)
	return err != nil || json.Unmarshal(body, &list) != nil || slices.ContainsFunc(list.Items, func(a apiService) bool { return a.Spec.Service == service })
}
