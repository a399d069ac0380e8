package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/switchback-k8s/switchback/internal/census"
	"github.com/switchback-k8s/switchback/internal/evidence"
)

// factsOf reduces an object's content to what rules use.
func factsOf(id evidence.ID, body *unstructured.Unstructured, salt evidence.Salt) evidence.Facts {
	facts := census.PlacementOf(id, body)
	facts.Node = cmp.Or(facts.Node, nodeOf(id, body))
	if template := field[map[string]any](body.Object, "spec", "template"); template != nil {
		facts.PodTemplate = salt.Digest(template)
	} else if body.GetGeneration() > 0 {
		facts.Spec = salt.Digest(body.Object["spec"])
	}
	switch {
	case id.Is("", "Pod"):
		pod := typed[corev1.Pod](body)
		for _, status := range pod.Status.ContainerStatuses {
			facts.Restarts += int64(status.RestartCount)
		}
		if !facts.Finished {
			facts.References = podReferences(pod)
		}
	case id.Is("", "Namespace"):
		facts.Blocked = conditions(body.Object, func(kind string) bool { return strings.HasPrefix(kind, "Namespace") })
	case id.Is("", "Secret"), id.Is("", "ConfigMap"):
		facts.Manifest = helmManifest(body)
	case id.Is(rbacv1.GroupName, "Role"), id.Is(rbacv1.GroupName, "ClusterRole"):
		facts.Grants = permissions(typed[rbacv1.ClusterRole](body))
	case id.Is(rbacv1.GroupName, "RoleBinding"), id.Is(rbacv1.GroupName, "ClusterRoleBinding"):
		facts.Grants, facts.References = bindingFacts(typed[rbacv1.RoleBinding](body))
	case isDefinition(id):
		facts.Defines = definitionOf(body.Object)
		facts.References = serviceAt(body.Object, "spec", "conversion", "webhook", "clientConfig", "service")
	case id.Is("apiregistration.k8s.io", "APIService"):
		facts.References = serviceAt(body.Object, "spec", "service")
	case id.Group == "admissionregistration.k8s.io":
		facts.References = admissionReferences(id, body.Object)
	}
	return facts
}

// field returns the zero value for a field that is missing or has another type.
func field[Value any](content any, path ...string) Value {
	fields, _ := content.(map[string]any)
	found, _, _ := unstructured.NestedFieldNoCopy(fields, path...)
	value, _ := found.(Value)
	return value
}

// typed converts an object of a stable API, which cannot fail.
func typed[Object any](body *unstructured.Unstructured) *Object {
	object := new(Object)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(body.Object, object)
	return object
}

// conditions joins the messages of the chosen conditions that are true.
func conditions(content map[string]any, chosen func(kind string) bool) string {
	var messages []string
	for _, condition := range field[[]any](content, "status", "conditions") {
		if field[string](condition, "status") == "True" && chosen(field[string](condition, "type")) {
			messages = append(messages, field[string](condition, "message"))
		}
	}
	return strings.Join(messages, "; ")
}

func isDefinition(id evidence.ID) bool {
	return id.Is("apiextensions.k8s.io", "CustomResourceDefinition")
}

// definitionOf reads a CRD in v1, or in the v1beta1 that it is stored in.
func definitionOf(content map[string]any) *evidence.Definition {
	d := &evidence.Definition{Group: field[string](content, "spec", "group"), Kind: field[string](content, "spec", "names", "kind")}
	established := conditions(content, func(kind string) bool { return kind == "Established" }) != ""
	for _, version := range field[[]any](content, "spec", "versions") {
		d.Versions = append(d.Versions, field[string](version, "name"))
		d.Served = d.Served || established && field[bool](version, "served")
	}
	for _, version := range field[[]any](content, "status", "storedVersions") {
		d.StoredVersions = append(d.StoredVersions, fmt.Sprint(version))
	}
	return d
}

// permissions spells a role's rules one verb and one thing at a time, so that regrouping them changes nothing.
// An aggregated role only repeats the rules of others.
func permissions(role *rbacv1.ClusterRole) []string {
	if role.AggregationRule != nil {
		return nil
	}
	var grants []string
	for _, rule := range role.Rules {
		things := slices.Clone(rule.NonResourceURLs)
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				name := strings.TrimSuffix(resource+"."+group, ".")
				if len(rule.ResourceNames) == 0 {
					things = append(things, name)
				}
				for _, only := range rule.ResourceNames {
					things = append(things, name+" named "+only)
				}
			}
		}
		for _, thing := range things {
			for _, verb := range rule.Verbs {
				grants = append(grants, verb+" "+thing)
			}
		}
	}
	slices.Sort(grants)
	return slices.Compact(grants)
}
