package observe

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// factsOf reduces an object's content to what rules use.
func factsOf(id evidence.ID, body *unstructured.Unstructured, salt evidence.Salt) evidence.Facts {
	facts := census.PlacementOf(id, body)
	facts.Node, facts.Links = cmp.Or(facts.Node, nodeOf(id, body)), links(id, body)
	managers := census.Field[[]any](body.Object, "metadata", "managedFields")
	facts.ByAPIServer = len(managers) > 0 &&
		!slices.ContainsFunc(managers, func(entry any) bool { return census.Field[string](entry, "manager") != "kube-apiserver" })
	if template := census.Field[map[string]any](body.Object, "spec", "template"); template != nil {
		facts.PodTemplate = salt.Digest(template)
	} else if body.GetGeneration() > 0 {
		facts.Spec = salt.Digest(body.Object["spec"])
	}
	switch {
	case id.Is("", "Pod"):
		pod := Typed[corev1.Pod](body)
		for _, status := range pod.Status.ContainerStatuses {
			facts.Restarts += int64(status.RestartCount)
		}
		if !facts.Finished {
			facts.HasToken, facts.References = hasToken(pod), required(pod)
		}
	case id.Is("batch", "CronJob"):
		// It has no pod to speak for it between its runs. A missing ServiceAccount makes the next one be refused.
		pod := &corev1.Pod{Spec: Typed[batchv1.CronJob](body).Spec.JobTemplate.Spec.Template.Spec}
		pod.Namespace, pod.Spec.ServiceAccountName = id.Namespace, ""
		facts.References = required(pod)
	case id.Is("", "Namespace"):
		aboutDeletion := func(kind string) bool { return strings.HasPrefix(kind, "Namespace") }
		facts.Blocked = evidence.Quote(census.Conditions(body.Object, aboutDeletion))
	case id.Is("apps", "DaemonSet"):
		facts.Replicas = &evidence.Replicas{
			Wanted: census.Field[int64](body.Object, "status", "desiredNumberScheduled"),
			Ready:  census.Field[int64](body.Object, "status", "numberReady"),
		}
	case id.Is("apps", "Deployment"), id.Is("apps", "StatefulSet"), id.Is("", "ReplicationController"),
		id.Is("apps", "ReplicaSet") && !OfDeployment(body):
		facts.Replicas = &evidence.Replicas{
			Wanted: census.Field[int64](body.Object, "spec", "replicas"),
			Ready:  census.Field[int64](body.Object, "status", "readyReplicas"),
		}
		facts.Replicas.MayLose = mayLose(body, facts.Replicas.Wanted)
	case id.Is("", "PersistentVolumeClaim") && census.Field[string](body.Object, "status", "phase") == string(corev1.ClaimBound):
		facts.Volume = census.Field[string](body.Object, "spec", "volumeName")
	case id.Is("", "Secret"), id.Is("", "ConfigMap"):
		facts.Manifest = helmManifest(body)
	case id.Is(rbacv1.GroupName, "Role"), id.Is(rbacv1.GroupName, "ClusterRole"):
		facts.Grants = permissions(Typed[rbacv1.ClusterRole](body))
	case id.Is(rbacv1.GroupName, "RoleBinding"), id.Is(rbacv1.GroupName, "ClusterRoleBinding"):
		facts.Grants, facts.References = bindingFacts(Typed[rbacv1.RoleBinding](body))
	case isDefinition(id):
		facts.Defines = census.DefinitionOf(body.Object)
		facts.References = serviceAt(body.Object, "spec", "conversion", "webhook", "clientConfig", "service")
	case id.Is("apiregistration.k8s.io", "APIService"):
		facts.References = serviceAt(body.Object, "spec", "service")
	case id.Group == "admissionregistration.k8s.io":
		facts.References = admissionReferences(id, body.Object)
	}
	return facts
}

// mayLose is how many pods a workload's own update strategy may take down at once.
func mayLose(body *unstructured.Unstructured, wanted int64) int64 {
	scaled := func(value *intstr.IntOrString, roundUp bool) int64 {
		count, _ := intstr.GetScaledValueFromIntOrPercent(value, int(wanted), roundUp) // An absent one is 0.
		return int64(count)
	}
	switch body.GetKind() {
	case "Deployment":
		rolling := Typed[appsv1.Deployment](body).Spec.Strategy.RollingUpdate
		if rolling == nil {
			return wanted
		} else if scaled(rolling.MaxSurge, true) > 0 {
			return scaled(rolling.MaxUnavailable, false)
		}
		return max(1, scaled(rolling.MaxUnavailable, false))
	case "StatefulSet":
		if rolling := Typed[appsv1.StatefulSet](body).Spec.UpdateStrategy.RollingUpdate; rolling != nil {
			return max(1, scaled(rolling.MaxUnavailable, true))
		}
		return 1
	}
	return 0
}

// Typed converts an object of a stable API, which cannot fail.
func Typed[Object any](body *unstructured.Unstructured) *Object {
	object := new(Object)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(body.Object, object)
	return object
}

func isDefinition(id evidence.ID) bool {
	return id.Is("apiextensions.k8s.io", "CustomResourceDefinition")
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
				name := resource + "." + group
				if name != "*." { // A bare star is every non-resource URL.
					name = strings.TrimSuffix(name, ".")
				}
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

// nodeOf returns the one node that an object other than a pod is of use to, or "".
func nodeOf(id evidence.ID, body *unstructured.Unstructured) string {
	switch {
	case id.Is("storage.k8s.io", "CSINode"), id.Is("coordination.k8s.io", "Lease") && id.Namespace == corev1.NamespaceNodeLease:
		return id.Name
	case id.Is("storage.k8s.io", "VolumeAttachment"), id.Is("resource.k8s.io", "ResourceSlice"):
		return census.Field[string](body.Object, "spec", "nodeName")
	case id.Is("", "PersistentVolume"):
		affinity := Typed[corev1.PersistentVolume](body).Spec.NodeAffinity
		if affinity == nil || affinity.Required == nil || len(affinity.Required.NodeSelectorTerms) != 1 {
			return ""
		}
		for _, r := range affinity.Required.NodeSelectorTerms[0].MatchExpressions {
			if r.Key == corev1.LabelHostname && r.Operator == corev1.NodeSelectorOpIn && len(r.Values) == 1 {
				return r.Values[0]
			}
		}
	}
	return ""
}

// OfDeployment reports whether a ReplicaSet is a Deployment's, which then speaks for it.
func OfDeployment(object metav1.Object) bool {
	owner := metav1.GetControllerOfNoCopy(object)
	return owner != nil && owner.Kind == "Deployment"
}
