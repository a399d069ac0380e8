package drain

import (
	"errors"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
)

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "shop", Name: name, UID: types.UID(name), Labels: map[string]string{"app": name}}
}

func ownedBy(owner string) metav1.ObjectMeta {
	meta := named("of-" + owner)
	meta.OwnerReferences = []metav1.OwnerReference{{UID: types.UID(owner), Controller: new(true)}}
	return meta
}

func TestExplain(t *testing.T) {
	// A budget will never let db go, a webhook refuses the eviction of guarded, and the other two have been evicted.
	ready := corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	db, guarded := corev1.Pod{ObjectMeta: named("db"), Status: ready}, corev1.Pod{ObjectMeta: named("guarded")}
	leaving, stuck := corev1.Pod{ObjectMeta: named("leaving")}, corev1.Pod{ObjectMeta: named("stuck")}
	stuck.Finalizers = []string{"hold"}
	refusals := map[string]error{"db": errors.New("budget says no"), "guarded": errors.New("webhook says no")}
	budget := policyv1.PodDisruptionBudget{ObjectMeta: named("db")}
	budget.Spec.Selector, budget.Spec.MinAvailable = &metav1.LabelSelector{MatchLabels: db.Labels}, new(intstr.FromInt32(1))
	budget.Status.DesiredHealthy = 1
	cluster := &placement.Cluster{Pods: []corev1.Pod{db, guarded, leaving, stuck}, Budgets: []policyv1.PodDisruptionBudget{budget}}
	want := map[string]struct{ obstacle, reason string }{
		"db":      {"the disruption budget shop/db (minAvailable: 1)", "budget says no"},
		"guarded": {"a refusal to evict", "webhook says no"},
		"leaving": {"pods that were evicted and have not gone", "it is still terminating"},
		"stuck":   {"it has the finalizers hold", "it is still terminating"},
	}

	for name, test := range map[string]struct {
		pods    []corev1.Pod
		blamed  []string
		certain bool
	}{
		"a budget that never allows":      {[]corev1.Pod{db}, []string{"db"}, true},
		"a webhook may yet consent":       {[]corev1.Pod{guarded}, []string{"guarded"}, false},
		"a finalizer may yet go":          {[]corev1.Pod{stuck}, []string{"stuck"}, false},
		"only what is certain is named":   {[]corev1.Pod{guarded, db, stuck}, []string{"db"}, true},
		"a terminating pod is waited for": {[]corev1.Pod{db, leaving}, []string{"db", "leaving"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			var errs []error
			for _, pod := range test.pods {
				errs = append(errs, refusals[pod.Name])
			}
			blocked := explain(cluster, "old-1", test.pods, errs)
			var blamed, lines []string
			for _, pod := range blocked.Pods {
				blamed, lines = append(blamed, pod.Name), append(lines, "pod shop/"+pod.Name+": "+want[pod.Name].reason)
				if !strings.Contains(pod.Cause+pod.Detail, want[pod.Name].obstacle) || pod.Need == "" {
					t.Errorf("got %+v, want %q and a need", pod, want[pod.Name].obstacle)
				}
			}
			if !slices.Equal(blamed, test.blamed) || blocked.certain != test.certain {
				t.Errorf("got %v, certain: %t; want %v, certain: %t", blamed, blocked.certain, test.blamed, test.certain)
			}
			wantRefusal := clusters.Refusal{By: "the drain of old-1", Words: strings.Join(lines, "\n")}
			if refusal, ok := errors.AsType[*clusters.Refusal](blocked); !ok || *refusal != wantRefusal {
				t.Errorf("got %v, want %v", refusal, &wantRefusal)
			}
		})
	}
}

func TestWorkloadsOn(t *testing.T) {
	paused := appsv1.Deployment{ObjectMeta: named("paused"), Spec: appsv1.DeploymentSpec{Paused: true}}
	cluster := &placement.Cluster{
		Deployments:  []appsv1.Deployment{{ObjectMeta: named("web")}, paused},
		ReplicaSets:  []appsv1.ReplicaSet{{ObjectMeta: ownedBy("web")}, {ObjectMeta: ownedBy("paused")}, {ObjectMeta: named("bare")}},
		StatefulSets: []appsv1.StatefulSet{{ObjectMeta: named("db")}},
	}
	for name, test := range map[string]struct {
		owner, node string
		phase       corev1.PodPhase
		want        []workload
	}{
		"a Deployment":        {"of-web", "old-1", corev1.PodRunning, []workload{{"Deployment", "deployments", "shop", "web"}}},
		"a StatefulSet":       {"db", "old-2", corev1.PodPending, []workload{{"StatefulSet", "statefulsets", "shop", "db"}}},
		"another node":        {"db", "new-1", corev1.PodRunning, nil},
		"a finished pod":      {"db", "old-1", corev1.PodFailed, nil},
		"a paused Deployment": {"of-paused", "old-1", corev1.PodRunning, nil},
		"a bare ReplicaSet":   {"bare", "old-1", corev1.PodRunning, nil},
	} {
		pod := corev1.Pod{ObjectMeta: ownedBy(test.owner)}
		pod.Spec.NodeName, pod.Status.Phase = test.node, test.phase
		cluster.Pods = []corev1.Pod{pod}
		if got := workloadsOn(cluster, []string{"old-1", "old-2"}); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
