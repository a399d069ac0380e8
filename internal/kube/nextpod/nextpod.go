// Package nextpod creates a workload's next pod as its controller would, in a dry run.
package nextpod

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// accounts gives, for each kind of workload, the controller that creates its pods, or its Jobs.
var accounts = map[schema.GroupKind]string{
	{Group: "apps", Kind: "Deployment"}:  "replicaset-controller",
	{Group: "apps", Kind: "ReplicaSet"}:  "replicaset-controller",
	{Kind: "ReplicationController"}:      "replication-controller",
	{Group: "apps", Kind: "StatefulSet"}: "statefulset-controller",
	{Group: "apps", Kind: "DaemonSet"}:   "daemon-set-controller",
	{Group: "batch", Kind: "Job"}:        "job-controller",
	{Group: "batch", Kind: "CronJob"}:    "cronjob-controller",
}

// Known reports whether a kind is one whose pods Try can make.
func Known(group, kind string) bool {
	return accounts[schema.GroupKind{Group: group, Kind: kind}] != ""
}

// Attempt is a pod as it was sent, and as the server would have stored it.
type Attempt struct{ Sent, Made *unstructured.Unstructured }

// Try works on unstructured objects, so that it keeps the fields of releases newer than our client.
// Sent is nil if a CronJob did not get as far as a pod.
func Try(ctx context.Context, client *kube.Client, workload *unstructured.Unstructured) (attempt Attempt, err error) {
	if workload.GetKind() != "CronJob" {
		attempt.Sent = podOf(workload)
		attempt.Made, err = create(ctx, client, workload, &evidence.Resource{Plural: "pods"}, attempt.Sent)
		return attempt, err
	}
	job := fromTemplate(workload, "batch/v1", "Job", "spec", "jobTemplate")
	job.SetName(workload.GetName() + "-0")
	if job, err = create(ctx, client, workload, &evidence.Resource{Group: "batch", Plural: "jobs"}, job); err != nil {
		return attempt, err
	}
	attempt, err = Try(ctx, client, job)
	// What the Job lost of the template counts as well, and what it added has its random UID in it.
	attempt.Sent = fromTemplate(workload, "v1", "Pod", "spec", "jobTemplate", "spec", "template")
	return attempt, err
}

func create(
	ctx context.Context, client *kube.Client, workload *unstructured.Unstructured, resource *evidence.Resource,
	object *unstructured.Unstructured,
) (*unstructured.Unstructured, error) {
	controller, err := client.As("system:serviceaccount:kube-system:"+accounts[workload.GroupVersionKind().GroupKind()], nil)
	if err != nil {
		return nil, err
	}
	return controller.At(resource, "v1", workload.GetNamespace()).Create(ctx, object,
		metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
}

func fromTemplate(workload *unstructured.Unstructured, apiVersion, kind string, path ...string) *unstructured.Unstructured {
	template := (&unstructured.Unstructured{Object: census.Field[map[string]any](workload.Object, path...)}).DeepCopy()
	made := &unstructured.Unstructured{Object: map[string]any{"apiVersion": apiVersion, "kind": kind, "spec": template.Object["spec"]}}
	made.SetNamespace(workload.GetNamespace())
	made.SetLabels(template.GetLabels())
	made.SetAnnotations(template.GetAnnotations())
	made.SetFinalizers(template.GetFinalizers())
	made.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(workload, workload.GroupVersionKind())})
	return made
}

// hash stands for that of a revision, which has at most ten characters.
const hash = "6d9f7c8b5d"

func podOf(workload *unstructured.Unstructured) *unstructured.Unstructured {
	pod, name := fromTemplate(workload, "v1", "Pod", "spec", "template"), workload.GetName()
	set := func(value any, path ...string) { _ = unstructured.SetNestedField(pod.Object, value, path...) } // The parents are maps.
	label := func(key, value string) { set(value, "metadata", "labels", key) }
	switch workload.GetKind() {
	case "Deployment":
		owners := pod.GetOwnerReferences()
		name += "-" + hash
		owners[0].Kind, owners[0].Name = "ReplicaSet", name
		pod.SetOwnerReferences(owners)
		label(appsv1.DefaultDeploymentUniqueLabelKey, hash)
	case "DaemonSet":
		label(appsv1.ControllerRevisionHashLabelKey, hash)
	case "StatefulSet":
		// The identity is the first pod's, which stays the same when the set is scaled. Only the name must be free.
		first := fmt.Sprintf("%s-%d", name, census.Field[int64](workload.Object, "spec", "ordinals", "start"))
		label(appsv1.StatefulSetPodNameLabel, first)
		label(appsv1.ControllerRevisionHashLabelKey,
			cmp.Or(census.Field[string](workload.Object, "status", "updateRevision"), name+"-"+hash))
		set(first, "spec", "hostname")
		if service := census.Field[string](workload.Object, "spec", "serviceName"); service != "" {
			set(service, "spec", "subdomain")
		}
		if volumes := withClaims(workload, pod); len(volumes) > 0 {
			set(volumes, "spec", "volumes")
		}
	}
	pod.SetGenerateName(name + "-")
	return pod
}

// withClaims gives a StatefulSet's pod its claims, in place of any volumes of the same names.
func withClaims(set, pod *unstructured.Unstructured) []any {
	volumes := census.Field[[]any](pod.Object, "spec", "volumes")
	for _, claim := range census.Field[[]any](set.Object, "spec", "volumeClaimTemplates") {
		name := census.Field[string](claim, "metadata", "name")
		volumes = slices.DeleteFunc(volumes, func(volume any) bool { return census.Field[string](volume, "name") == name })
		volumes = append(volumes, map[string]any{"name": name, "persistentVolumeClaim": map[string]any{"claimName": name + "-" + hash}})
	}
	return volumes
}
