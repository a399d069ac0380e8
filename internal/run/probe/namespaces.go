package probe

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// HeadStart deletes a namespace just before components are restarted, so that the namespace controller's five seconds
// of grace pass meanwhile. If it is still there once they are ready, it serves the next canaries as well as a fresh one.
func (c *Canaries) HeadStart(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	c.terminating, _ = c.deleteNewNamespace(ctx) // The canaries do without.
}

func (c *Canaries) deleteNewNamespace(ctx context.Context) (string, error) {
	name := freshName(evidence.ProbeNamespace)
	err := CreateNamespace(ctx, c.API, name)
	if err == nil {
		err = remove(ctx, c.API.CoreV1().Namespaces(), name)
	}
	if err != nil {
		return "", err
	}
	return name, nil
}

func (c *Canaries) deletesNamespaces(ctx context.Context) error {
	namespaces, early := c.API.CoreV1().Namespaces(), c.terminating
	c.terminating = ""
	name, err := c.deleteNewNamespace(ctx)
	if err != nil {
		return err
	}
	// One that a controller has begun on says nothing about those that run now.
	names := []string{name}
	held, err := namespaces.Get(ctx, early, metav1.GetOptions{})
	if err == nil && len(held.Spec.Finalizers) > 0 && len(held.Status.Conditions) == 0 {
		names = []string{early, name}
	}
	return awaitGone(ctx, c.Deadline, namespaces, names, c.heldUp)
}

// heldUp says why a namespace is still there, and whether it is certain to stay.
func (c *Canaries) heldUp(ctx context.Context, namespace *corev1.Namespace) (problem string, certain bool) {
	problem = fmt.Sprintf("an empty namespace was still there %s after it was deleted", c.Deadline)
	for _, condition := range namespace.Status.Conditions {
		if condition.Status != corev1.ConditionTrue {
			continue
		}
		if condition.Type == corev1.NamespaceDeletionDiscoveryFailure && c.atRest.Load() {
			if abandoned := c.abandonedAPIService(ctx); abandoned != "" {
				return "no namespace can be deleted while " + abandoned + "\n" + condition.Message, true
			}
		}
		return phrase.Join(": ", problem, condition.Message), false
	}
	return problem, false
}

// abandonedAPIService describes an APIService whose Service is gone or has no pod at all, if there is one.
func (c *Canaries) abandonedAPIService(ctx context.Context) string {
	apiServices := c.API.At(&evidence.Resource{Group: "apiregistration.k8s.io", Plural: "apiservices"}, "v1", "")
	list, err := apiServices.List(ctx, metav1.ListOptions{})
	if err != nil {
		return ""
	}
	for _, item := range list.Items {
		namespace := census.Field[string](item.Object, "spec", "service", "namespace")
		name := census.Field[string](item.Object, "spec", "service", "name")
		if name == "" || census.Conditions(item.Object, func(kind string) bool { return kind == "Available" }) != "" {
			continue
		}
		service, err := c.API.CoreV1().Services(namespace).Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) || err == nil && c.leadsNowhere(ctx, service) {
			return fmt.Sprintf("APIService %s has no server behind Service %s/%s", item.GetName(), namespace, name)
		}
	}
	return ""
}

func (c *Canaries) leadsNowhere(ctx context.Context, service *corev1.Service) bool {
	if len(service.Spec.Selector) > 0 {
		pods, err := c.API.CoreV1().Pods(service.Namespace).List(ctx,
			metav1.ListOptions{LabelSelector: labels.FormatLabels(service.Spec.Selector)})
		return err == nil && len(pods.Items) == 0
	}
	options := metav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=" + service.Name}
	found, err := c.API.DiscoveryV1().EndpointSlices(service.Namespace).List(ctx, options)
	return err == nil && len(found.Items) == 0 && service.Spec.Type != corev1.ServiceTypeExternalName
}
