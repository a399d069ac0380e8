package observe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// label is one label in one namespace.
type label struct{ namespace, key, value string }

// endpointIndex finds pods and EndpointSlices by label.
type endpointIndex struct {
	reading *Reading
	pods    map[label][]*evidence.Object
	slices  map[label][]*evidence.Object
}

// describeServices gives each Service its facts. One with a selector is judged by its pods, which its EndpointSlices may trail.
func describeServices(reading *Reading) {
	index := endpointIndex{reading, map[label][]*evidence.Object{}, map[label][]*evidence.Object{}}
	for _, object := range reading.Objects {
		into := index.pods
		if object.Is(discoveryv1.GroupName, "EndpointSlice") {
			into = index.slices
		} else if !object.Is("", "Pod") || object.Finished {
			continue
		}
		if body := reading.Body(object); body != nil {
			for key, value := range body.GetLabels() {
				into[label{object.Namespace, key, value}] = append(into[label{object.Namespace, key, value}], object)
			}
		}
	}
	for _, object := range reading.Objects {
		if !object.Is("", "Service") || !reading.Returned(object) {
			continue
		}
		service := Typed[corev1.Service](reading.Body(object))
		object.Service = &evidence.Service{Addresses: Addresses(service)}
		if service.Spec.Type == corev1.ServiceTypeExternalName {
			continue
		}
		for _, port := range service.Spec.Ports {
			object.Service.Ports = append(object.Service.Ports, strings.Fields(fmt.Sprint(port.Port, " ", port.Name))...)
		}
		if len(service.Spec.Ports) == 0 {
			service.Spec.Ports = []corev1.ServicePort{{}}
		}
		object.Service.Ready = map[string]int{}
		for _, port := range service.Spec.Ports {
			object.Service.Ready[portName(port)] = 0
		}
		if len(service.Spec.Selector) > 0 {
			index.countPods(service, object.Service)
		} else {
			index.countSlices(service, object.Service)
		}
	}
}

// Addresses returns the cluster IPs and node ports that a Service states, as evidence.Service has them.
func Addresses(service *corev1.Service) map[string]string {
	addresses := map[string]string{}
	for _, ip := range append([]string{service.Spec.ClusterIP}, service.Spec.ClusterIPs...) {
		if strings.Contains(ip, ":") {
			addresses["IPv6 cluster IP"] = ip
		} else if ip != "" && ip != corev1.ClusterIPNone {
			addresses["cluster IP"] = ip
		}
	}
	for _, port := range service.Spec.Ports {
		if port.NodePort != 0 {
			addresses["node port of "+portName(port)] = strconv.Itoa(int(port.NodePort))
		}
	}
	if port := service.Spec.HealthCheckNodePort; port != 0 {
		addresses["node port for health checks"] = strconv.Itoa(int(port))
	}
	return addresses
}

func portName(port corev1.ServicePort) string {
	if port.Port == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%s", port.Port, cmp.Or(port.Protocol, corev1.ProtocolTCP))
}

func (x endpointIndex) countPods(service *corev1.Service, facts *evidence.Service) {
	var candidates []*evidence.Object
	for i, key := range slices.Sorted(maps.Keys(service.Spec.Selector)) {
		having := x.pods[label{service.Namespace, key, service.Spec.Selector[key]}]
		if len(having) == 0 {
			facts.Why = "no pod has the label " + key + " with the value that spec.selector asks for"
			return
		} else if i == 0 || len(having) < len(candidates) {
			candidates = having
		}
	}
	selector, selected, ready := labels.SelectorFromValidatedSet(service.Spec.Selector), 0, 0
	for _, pod := range candidates {
		body := x.reading.Body(pod)
		if !selector.Matches(labels.Set(body.GetLabels())) {
			continue
		}
		selected++
		published := service.Spec.PublishNotReadyAddresses && census.Field[string](body.Object, "status", "podIP") != ""
		if !pod.Ready && !published {
			continue
		}
		ready++
		backend := pod.UID
		if i := pod.ControllerIndex(); i >= 0 {
			backend = pod.Owners[i].UID
		}
		if !slices.Contains(facts.Backends, backend) {
			facts.Backends = append(facts.Backends, backend)
		}
		for _, port := range service.Spec.Ports {
			if port.TargetPort.Type == intstr.Int || hasPort(body.Object, port) {
				facts.Ready[portName(port)]++
			}
		}
	}
	unmatched := slices.IndexFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return facts.Ready[portName(port)] == 0 })
	switch {
	case selected == 0:
		facts.Why = "no pod has all the labels of spec.selector"
	case ready == 0:
		facts.Why = "none of its pods is Ready"
	case unmatched >= 0:
		facts.Why = fmt.Sprintf("none of its pods has the container port that spec.ports[%d].targetPort names", unmatched)
	}
}

// hasPort reports whether a container or a sidecar has the port that a Service's port targets by name.
func hasPort(pod map[string]any, port corev1.ServicePort) bool {
	sidecars := slices.DeleteFunc(slices.Clone(census.Field[[]any](pod, "spec", "initContainers")), func(container any) bool {
		return census.Field[string](container, "restartPolicy") != string(corev1.ContainerRestartPolicyAlways)
	})
	return slices.ContainsFunc(append(sidecars, census.Field[[]any](pod, "spec", "containers")...), func(container any) bool {
		return slices.ContainsFunc(census.Field[[]any](container, "ports"), func(have any) bool {
			return census.Field[string](have, "name") == port.TargetPort.StrVal &&
				census.Field[string](have, "protocol") == string(port.Protocol)
		})
	})
}

func (x endpointIndex) countSlices(service *corev1.Service, facts *evidence.Service) {
	facts.Why = "it has no selector, and no EndpointSlice gives it a ready address under the port's name"
	for _, object := range x.slices[label{service.Namespace, discoveryv1.LabelServiceName, service.Name}] {
		slice := Typed[discoveryv1.EndpointSlice](x.reading.Body(object))
		ready := slices.DeleteFunc(slice.Endpoints, func(e discoveryv1.Endpoint) bool { return !ptr.Deref(e.Conditions.Ready, true) })
		for _, port := range service.Spec.Ports {
			named := func(have discoveryv1.EndpointPort) bool { return ptr.Deref(have.Name, "") == port.Name }
			if port.Port == 0 || slices.ContainsFunc(slice.Ports, named) {
				facts.Ready[portName(port)] += len(ready)
			}
		}
	}
}
