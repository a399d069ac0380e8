package settle

import (
	"maps"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

var nodes = []corev1.Node{node("up", corev1.ConditionTrue), node("down", corev1.ConditionUnknown)}

func node(name string, ready corev1.ConditionStatus) corev1.Node {
	conditions := []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}
	return corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.NodeStatus{Conditions: conditions}}
}

func pod(node string, changes ...func(*corev1.Pod)) corev1.Pod {
	p := corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web-0", UID: "pod", Labels: map[string]string{"app": "web"}},
		Spec:       corev1.PodSpec{NodeName: node, SchedulerName: corev1.DefaultSchedulerName},
	}
	for _, change := range changes {
		change(&p)
	}
	return p
}

func condition(kind corev1.PodConditionType, status corev1.ConditionStatus) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{Type: kind, Status: status})
	}
}

func controller(kind, name string) []metav1.OwnerReference {
	return []metav1.OwnerReference{{Kind: kind, Name: name, Controller: new(true)}}
}

func deleted(p *corev1.Pod)   { p.DeletionTimestamp = new(metav1.Now()) }
func finalized(p *corev1.Pod) { p.Finalizers = []string{"example.test/keep"} }
func gated(p *corev1.Pod)     { p.Spec.ReadinessGates = []corev1.PodReadinessGate{{ConditionType: "lb"}} }

var unschedulable = condition(corev1.PodScheduled, corev1.ConditionFalse)

func newSettler() *Settler {
	return New(&observe.Reader{Clients: kube.Clients{nil}}, scenario.Deadlines{Deletion: time.Minute}, nil)
}

func TestWhichPodsAreWaitedFor(t *testing.T) {
	for name, test := range map[string]struct {
		pod                corev1.Pod
		blocked, unsettled bool
	}{
		"ready":                    {pod: pod("up", condition(corev1.PodReady, corev1.ConditionTrue))},
		"finished":                 {pod: pod("up", func(p *corev1.Pod) { p.Status.Phase = corev1.PodSucceeded })},
		"a probe":                  {pod: pod("up", func(p *corev1.Pod) { p.Namespace = evidence.ProbeNamespace })},
		"starting":                 {pod: pod("up"), unsettled: true},
		"not yet scheduled":        {pod: pod(""), unsettled: true},
		"terminating":              {pod: pod("up", deleted), unsettled: true},
		"gated, and starting":      {pod: pod("up", gated), unsettled: true},
		"held by a readiness gate": {pod: pod("up", gated, condition(corev1.ContainersReady, corev1.ConditionTrue)), blocked: true},
		"unschedulable":            {pod: pod("", unschedulable), blocked: true},
		"for another scheduler":    {pod: pod("", func(p *corev1.Pod) { p.Spec.SchedulerName = "batch" }), blocked: true},
		"on a NotReady node":       {pod: pod("down"), blocked: true},
		"terminating on no node":   {pod: pod("gone", deleted), blocked: true},
		"held by a finalizer":      {pod: pod("up", deleted, finalized), blocked: true},
	} {
		all := newWorkloads(nodes, []corev1.Pod{test.pod}, nil)
		if blocked, unsettled := all.blocked(&test.pod), all.unsettled(); blocked != test.blocked || len(unsettled) > 0 != test.unsettled {
			t.Errorf("%s: blocked is %t, and unsettled %v", name, blocked, unsettled)
		}
	}
}

func TestWhichWorkloadsAreWaitedFor(t *testing.T) {
	foreign := pod("", unschedulable, func(p *corev1.Pod) { p.Labels = nil })
	for name, test := range map[string]struct {
		change    func(*rollout)
		pods      []corev1.Pod
		refused   string
		unsettled bool
	}{
		"rolling":                    {unsettled: true},
		"done":                       {change: func(r *rollout) { r.done = true }},
		"done, but changed since":    {change: func(r *rollout) { r.done, r.meta.Generation = true, 1 }, unsettled: true},
		"terminating":                {change: func(r *rollout) { r.meta.DeletionTimestamp = new(metav1.Now()) }},
		"a Deployment's":             {change: func(r *rollout) { r.meta.OwnerReferences = controller("Deployment", "web") }},
		"its next pod is refused":    {refused: "exceeded quota"},
		"one of its pods is blocked": {pods: []corev1.Pod{pod("", unschedulable)}},
		"another's pod is blocked":   {pods: []corev1.Pod{foreign}, unsettled: true},
	} {
		r := rollout{kind: "ReplicaSet", meta: metav1.ObjectMeta{Namespace: "shop", Name: "web", UID: "set"}}
		if r.selector = (&metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}); test.change != nil {
			test.change(&r)
		}
		all, want := newWorkloads(nodes, test.pods, []rollout{r}), map[string]string{}
		if all.refused = map[string]string{"set": test.refused}; test.unsettled {
			want["set"] = "ReplicaSet shop/web has not finished rolling out"
		}
		if got := all.unsettled(); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestRolloutsCountTheirPods(t *testing.T) {
	type state struct{ done, short, outdated, creates bool }
	ofThree := func(kind string, have, ready int32) rollout {
		return rollout{kind: kind}.counting(&appsv1.ReplicaSet{}, 3, have, ready)
	}
	oneUpdated := func(strategy appsv1.StatefulSetUpdateStrategy) rollout {
		return statefulSetRollout(&appsv1.StatefulSet{
			Spec:   appsv1.StatefulSetSpec{Replicas: new(int32(3)), UpdateStrategy: strategy},
			Status: appsv1.StatefulSetStatus{Replicas: 3, ReadyReplicas: 3, UpdatedReplicas: 1},
		})
	}
	partition := func(at int32) appsv1.StatefulSetUpdateStrategy {
		return appsv1.StatefulSetUpdateStrategy{RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{Partition: &at}}
	}
	for name, test := range map[string]struct {
		rollout
		want state
	}{
		"complete":               {ofThree("ReplicaSet", 3, 3), state{done: true}},
		"a pod is not Ready":     {ofThree("ReplicaSet", 3, 2), state{short: true}},
		"a pod is missing":       {ofThree("ReplicaSet", 2, 2), state{short: true, creates: true}},
		"scaling down":           {ofThree("ReplicaSet", 4, 4), state{}},
		"a DaemonSet with more":  {ofThree("DaemonSet", 4, 4), state{done: true}},
		"updating":               {oneUpdated(appsv1.StatefulSetUpdateStrategy{}), state{outdated: true}},
		"short of its partition": {oneUpdated(partition(1)), state{outdated: true}},
		"at its partition":       {oneUpdated(partition(2)), state{done: true}},
		"updated on delete":      {oneUpdated(appsv1.StatefulSetUpdateStrategy{Type: "OnDelete"}), state{done: true}},
	} {
		if got := (state{test.done, test.short, test.outdated, test.next != nil}); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestOnlyAPodThatReplacesAPlacedOneIsDisplaced(t *testing.T) {
	of := func(kind, hash, node string, changes ...func(*corev1.Pod)) corev1.Pod {
		p := pod(node, changes...)
		p.OwnerReferences, p.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = controller(kind, "web-"+hash), hash
		return p
	}
	placed, pending := of("ReplicaSet", "a", "up"), of("ReplicaSet", "a", "")
	for name, test := range map[string]struct {
		before corev1.Pod
		now    []corev1.Pod
		want   int
	}{
		"evicted":                {placed, []corev1.Pod{pending}, 1},
		"still terminating":      {placed, []corev1.Pod{of("ReplicaSet", "a", "up", deleted), pending}, 1},
		"of the next ReplicaSet": {placed, []corev1.Pod{of("ReplicaSet", "b", "")}, 1},
		"scaled up":              {placed, []corev1.Pod{placed, pending}, 0},
		"never placed":           {pending, []corev1.Pod{pending}, 0},
		"of a DaemonSet":         {of("DaemonSet", "a", "up"), []corev1.Pod{of("DaemonSet", "a", "")}, 0},
		"of no workload":         {pod("up"), []corev1.Pod{pod("")}, 0},
	} {
		s := newSettler()
		s.replacements([]corev1.Pod{test.before})
		if got := len(s.replacements(test.now)); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}

func TestPodsOfADeletedNodeAreWaitedForUntilAbandoned(t *testing.T) {
	for name, test := range map[string]struct {
		pod                corev1.Pod
		waited             time.Duration
		awaited, abandoned bool
	}{
		"its node exists":        {pod: pod("up")},
		"its node never existed": {pod: pod("made-up")},
		"held by a finalizer":    {pod: pod("down", deleted, finalized)},
		"not yet collected":      {pod: pod("down"), waited: collectorDelay, awaited: true},
		"never collected":        {pod: pod("down"), waited: collectorDelay + time.Minute, abandoned: true},
	} {
		s := newSettler()
		s.displacedSince["pod@down"] = time.Now().Add(-test.waited)
		_ = s.awaitDisplaced(t.Context(), nodes, nil)
		err := s.awaitDisplaced(t.Context(), nodes[:1], []corev1.Pod{test.pod})
		if err != nil != test.awaited || s.collected != test.awaited || s.abandoned["pod"] != test.abandoned {
			t.Errorf("%s: got %v, and abandoned %v", name, err, s.abandoned)
		}
	}
}

func TestADeletionIsOverdueAfterItsDeadline(t *testing.T) {
	now := time.Now()
	past := now.Add(-time.Hour)
	for name, test := range map[string]struct {
		deleting, dueSince time.Time
		reset, overdue     bool
		wait               time.Duration
	}{
		"not deleted":         {dueSince: past},
		"first seen":          {deleting: past, wait: time.Minute},
		"in its grace period": {deleting: now.Add(time.Hour), wait: time.Hour + time.Minute},
		"waited for":          {deleting: past, dueSince: past, overdue: true},
		"waited for afresh":   {deleting: past, dueSince: past, reset: true, wait: time.Minute},
	} {
		s, object := newSettler(), &evidence.Object{ID: evidence.ID{Kind: "Pod", Name: "web-0"}}
		object.UID, object.Deleting, s.dueSince["pod"] = "pod", test.deleting, test.dueSince
		if test.reset {
			s.ResetDeadlines()
		}
		server := &evidence.Server{Resources: []evidence.Resource{{Kind: "Pod", Versions: []string{"v1"}}}}
		state := evidence.State{Objects: []*evidence.Object{object}, Servers: []*evidence.Server{server}}
		next := s.markOverdue(&observe.Reading{State: state})
		if wait := max(0, next.Sub(now)).Round(time.Minute); object.Overdue != test.overdue || wait != test.wait {
			t.Errorf("%s: overdue is %t, and the wait %s", name, object.Overdue, wait)
		}
	}
}
