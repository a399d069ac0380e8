package placement_test

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
)

var (
	app      = map[string]string{"app": "db"}
	selector = &metav1.LabelSelector{MatchLabels: app}
)

// world is a StatefulSet db of three replicas, halfway through a move from the cordoned nodes old-a, old-b and old-c
// to new-a and new-b. The scheduler has turned db-2 down, and db-0 and db-1 are Ready on the new nodes.
type world struct{ placement.Cluster }

func newWorld() *world {
	w := &world{}
	for _, name := range []string{"old-a", "old-b", "old-c", "new-a", "new-b"} {
		w.addNode(name).Spec.Unschedulable = strings.HasPrefix(name, "old")
	}
	w.StatefulSets = []appsv1.StatefulSet{{
		ObjectMeta: metav1.ObjectMeta{Name: "db"},
		Spec:       appsv1.StatefulSetSpec{Replicas: new(int32(3))},
	}}
	w.StatefulSets[0].Spec.Template.Labels = app
	w.addPod("db-0", "new-a")
	w.addPod("db-1", "new-b")
	w.addPod("db-2", "")
	return w
}

// addNode takes the group and the zone from a name such as "new-a".
func (w *world) addNode(name string) *corev1.Node {
	group, zone, _ := strings.Cut(name, "-")
	labels := map[string]string{clusters.NodeGroupLabel: group, corev1.LabelTopologyZone: zone, corev1.LabelHostname: name}
	w.Nodes = append(w.Nodes, corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Status:     corev1.NodeStatus{Allocatable: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2")}},
	})
	return &w.Nodes[len(w.Nodes)-1]
}

func (w *world) addPod(name, node string) *corev1.Pod {
	ready := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue}
	pod := corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: app, OwnerReferences: controller("apps/v1", "StatefulSet")},
		Spec:       corev1.PodSpec{NodeName: node, SchedulerName: corev1.DefaultSchedulerName, Containers: []corev1.Container{{}}},
		Status:     corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{ready}},
	}
	if node == "" {
		unscheduled := corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable}
		pod.Status = corev1.PodStatus{Conditions: []corev1.PodCondition{unscheduled}}
	}
	w.Pods = append(w.Pods, pod)
	return w.pod(name)
}

func controller(apiVersion, kind string) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Controller: new(true)}}
}

func (w *world) pod(name string) *corev1.Pod {
	return &w.Pods[slices.IndexFunc(w.Pods, func(pod corev1.Pod) bool { return pod.Name == name })]
}

func (w *world) dropPod(name string) {
	w.Pods = slices.DeleteFunc(w.Pods, func(pod corev1.Pod) bool { return pod.Name == name })
}

// pin gives a pod a volume in a zone.
func (w *world) pin(pod, zone string) {
	name := metav1.ObjectMeta{Name: "data-" + pod}
	source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name.Name}}
	w.pod(pod).Spec.Volumes = []corev1.Volume{{VolumeSource: source}}
	claim, volume := corev1.PersistentVolumeClaim{ObjectMeta: name}, corev1.PersistentVolume{ObjectMeta: name}
	claim.Spec.VolumeName = name.Name
	inZone := corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{zone}}
	terms := []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{inZone}}}
	volume.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: terms}}
	w.Claims, w.Volumes = append(w.Claims, claim), append(w.Volumes, volume)
}

func (w *world) spread() *corev1.TopologySpreadConstraint {
	pod := w.pod("db-2")
	pod.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{
		{MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: selector},
	}
	return &pod.Spec.TopologySpreadConstraints[0]
}

// onlyWith leaves db-2 one node in its volume's zone, which has a taint.
func (w *world) onlyWith(taint string) *corev1.Node {
	w.pin("db-2", "c")
	node := w.addNode("new-c")
	node.Spec.Taints = []corev1.Taint{{Key: taint, Effect: corev1.TaintEffectNoSchedule}}
	return node
}

func (w *world) apart() {
	term := corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: selector}
	w.pod("db-2").Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{term},
	}}
}

func (w *world) request(cpu string) {
	for _, pod := range w.Pods {
		pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)}
	}
}

func TestStranded(t *testing.T) {
	for name, example := range map[string]struct {
		arrange func(*world)
		// need is empty where the pod may yet get a node.
		cause, need string
	}{
		"volume":                  {func(w *world) { w.pin("db-2", "c") }, "a volume in zone c", "a node in zone c"},
		"volume outranks spread":  {func(w *world) { w.pin("db-2", "c"); w.spread() }, "a volume in zone c", "a node in zone c"},
		"every node cordoned":     {func(w *world) { w.Nodes = w.Nodes[:3]; w.pin("db-2", "c") }, "the lack of a node", "a node in zone c"},
		"no node at all":          {func(w *world) { w.Nodes = nil }, "the lack of a node", "not cordoned"},
		"taint in the right zone": {func(w *world) { w.onlyWith("dedicated") }, "the taint dedicated:NoSchedule", "without the taint"},
		"selector": {func(w *world) {
			w.pod("db-2").Spec.NodeSelector = map[string]string{"disk": "ssd"}
		}, "a selector", "a node with disk=ssd"},
		"a cordoned zone counts": {func(w *world) {
			w.spread()
		}, "a spread constraint over topology.kubernetes.io/zone", "a node in zone c"},
		"too few domains": {func(w *world) {
			w.Nodes = w.Nodes[3:]
			w.spread().MinDomains = new(int32(3))
		}, "a spread constraint", "3 different values"},
		"no topology label": {func(w *world) { w.spread().TopologyKey = "rack" }, "a spread constraint over rack", "the label rack"},
		"anti-affinity":     {(*world).apart, "anti-affinity", "another kubernetes.io/hostname"},
		"room":              {func(w *world) { w.request("1500m") }, "a lack of room", "cpu: 1500m"},
		"a node with no kubelet": {func(w *world) {
			delete(w.onlyWith(corev1.TaintNodeUnreachable).Labels, clusters.NodeGroupLabel)
		}, "a volume in zone c", "a node in zone c"},

		"in back-off":            {arrange: func(*world) {}},
		"not yet tried":          {arrange: func(w *world) { w.pin("db-2", "c"); w.pod("db-2").Status.Conditions = nil }},
		"another scheduler's":    {arrange: func(w *world) { w.pin("db-2", "c"); w.pod("db-2").Spec.SchedulerName = "other" }},
		"claim being bound":      {arrange: func(w *world) { w.pin("db-2", "c"); w.Claims[0].Spec.VolumeName = "" }},
		"just uncordoned":        {arrange: func(w *world) { w.onlyWith(corev1.TaintNodeUnschedulable) }},
		"not ready for a moment": {arrange: func(w *world) { w.onlyWith(corev1.TaintNodeNotReady) }},
		"tolerated": {arrange: func(w *world) {
			w.onlyWith("x")
			w.pod("db-2").Spec.Tolerations = []corev1.Toleration{{Key: "x"}}
		}},
		"cordoned zone left out": {arrange: func(w *world) { w.spread().NodeTaintsPolicy = new(corev1.NodeInclusionPolicyHonor) }},
		"cordoned zone removed":  {arrange: func(w *world) { w.Nodes = w.Nodes[3:]; w.spread() }},
		"spread only preferred":  {arrange: func(w *world) { w.spread().WhenUnsatisfiable = corev1.ScheduleAnyway }},
		"a peer will even the count": {arrange: func(w *world) {
			w.Nodes = w.Nodes[3:]
			w.pin("db-2", "a")
			w.spread()
			w.dropPod("db-1")
		}},
		"rival terminating": {arrange: func(w *world) { w.apart(); w.pod("db-0").DeletionTimestamp = new(metav1.Now()) }},
		"can preempt":       {arrange: func(w *world) { w.request("1500m"); w.pod("db-2").Spec.Priority = new(int32(1)) }},
		"just fits":         {arrange: func(w *world) { w.request("1") }},
		"an agent may lift the taint": {arrange: func(w *world) {
			w.onlyWith("agent-not-ready")
			agent := w.addPod("agent", "new-c")
			agent.OwnerReferences, agent.Status.Conditions = controller("apps/v1", "DaemonSet"), nil
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			example.arrange(w)
			got := w.Stranded(w.pod("db-2"))
			if (got == nil) != (example.need == "") {
				t.Fatalf("obstacles are %+v; want the need %q", got, example.need)
			}
			ruledOut := 0
			for i, obstacle := range got {
				ruledOut += len(obstacle.Nodes)
				matches := strings.Contains(obstacle.Cause, example.cause) && strings.Contains(obstacle.Need, example.need)
				if i == 0 && !matches || i > 0 && obstacle.Need != "" {
					t.Errorf("obstacle %d is %+v; want only the first with a need: %q, for %q", i, obstacle, example.need, example.cause)
				}
			}
			if got != nil && ruledOut != len(w.Nodes) {
				t.Errorf("%+v accounts for %d of %d nodes", got, ruledOut, len(w.Nodes))
			}
		})
	}
}

// budget allows no disruption at present.
func (w *world) budget(minAvailable int32) *policyv1.PodDisruptionBudget {
	w.Budgets = append(w.Budgets, policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Name: "db"},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: selector, MinAvailable: new(intstr.FromInt32(minAvailable))},
		Status:     policyv1.PodDisruptionBudgetStatus{DesiredHealthy: minAvailable},
	})
	return &w.Budgets[len(w.Budgets)-1]
}

func TestHeld(t *testing.T) {
	// queue has db-1 stranded, and db-2 evicted after it.
	queue := func(w *world) {
		w.dropPod("db-1")
		w.pod("db-2").Name = "db-1"
		w.pin("db-1", "c")
		w.budget(1)
	}
	for name, example := range map[string]struct {
		arrange func(*world)
		certain bool
		// need is empty where no budget is to blame.
		need string
	}{
		"too few replicas": {func(w *world) { w.budget(3) }, true, "at least 4 replicas"},
		"none may go": {func(w *world) {
			w.budget(3).Spec.MinAvailable = new(intstr.FromString("100%"))
		}, true, "a budget that lets one pod go"},
		"a peer is stranded":       {func(w *world) { w.budget(2); w.pin("db-2", "c") }, true, "a node in zone c"},
		"behind a stranded peer":   {queue, true, "a node in zone c"},
		"two budgets":              {func(w *world) { w.budget(1); w.budget(1) }, true, "one budget for each pod"},
		"a peer is in back-off":    {func(w *world) { w.budget(2) }, false, "to be Ready"},
		"a peer is yet to be made": {func(w *world) { w.budget(2); w.dropPod("db-2") }, false, "to be Ready"},
		"the status lags":          {func(w *world) { w.budget(3).Generation = 2 }, false, "replicas"},
		"the pod is not Ready":     {func(w *world) { w.budget(3); w.pod("db-0").Status.Conditions = nil }, false, "replicas"},
		"an operator's budget": {func(w *world) {
			w.budget(3).OwnerReferences = controller("db.test/v1", "Cluster")
		}, false, "replicas"},
		"an operator's workload": {func(w *world) {
			w.budget(3)
			w.StatefulSets[0].OwnerReferences = controller("db.test/v1", "Cluster")
		}, false, "replicas"},
		"an operator's pod": {func(w *world) {
			w.budget(4)
			w.pod("db-1").OwnerReferences = controller("db.test/v1", "Cluster")
		}, false, "replicas"},
		"made in parallel": {func(w *world) {
			queue(w)
			w.StatefulSets[0].Spec.PodManagementPolicy = appsv1.ParallelPodManagement
		}, false, "zone c"},
		"autoscaled": {func(w *world) {
			w.budget(3)
			w.Autoscalers = make([]autoscalingv1.HorizontalPodAutoscaler, 1)
			w.Autoscalers[0].Spec.ScaleTargetRef = autoscalingv1.CrossVersionObjectReference{Kind: "StatefulSet", Name: "db"}
		}, false, "replicas"},
		"a second workload has no pod yet": {func(w *world) {
			w.budget(3)
			spec := appsv1.DeploymentSpec{Replicas: new(int32(1)), Template: w.StatefulSets[0].Spec.Template}
			w.Deployments = []appsv1.Deployment{{Spec: spec}}
		}, false, "to be Ready"},
		"the budget is back":    {arrange: func(w *world) { w.budget(1).Status.DisruptionsAllowed = 1 }},
		"another namespace's":   {arrange: func(w *world) { w.budget(3).Namespace = "other" }},
		"one that selects none": {arrange: func(w *world) { w.budget(3).Spec.Selector = nil }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			example.arrange(w)
			got, certain := w.Held(w.pod("db-0"))
			wrongNeed := (got == nil) != (example.need == "") || got != nil && !strings.Contains(got.Need, example.need)
			if certain != example.certain || wrongNeed {
				t.Errorf("got %+v, certain: %t; want the need %q, certain: %t", got, certain, example.need, example.certain)
			}
		})
	}
}
