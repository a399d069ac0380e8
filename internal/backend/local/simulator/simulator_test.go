package simulator

import (
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
)

func podIn(phase corev1.PodPhase, changes ...func(*corev1.Pod)) *corev1.Pod {
	pod := &corev1.Pod{Status: corev1.PodStatus{Phase: phase}}
	for _, change := range changes {
		change(pod)
	}
	return pod
}

func with(kind corev1.PodConditionType) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue})
	}
}

func deleted(pod *corev1.Pod) { pod.DeletionTimestamp = new(metav1.Now()) }
func gated(pod *corev1.Pod) {
	pod.Spec.ReadinessGates = []corev1.PodReadinessGate{{ConditionType: "gate"}}
}
func ofJob(pod *corev1.Pod) {
	pod.OwnerReferences = []metav1.OwnerReference{{Kind: "Job", Controller: new(true)}}
}

const pending, running, succeeded, failed = corev1.PodPending, corev1.PodRunning, corev1.PodSucceeded, corev1.PodFailed

func TestNextPhase(t *testing.T) {
	ready := with(corev1.PodReady)
	for name, test := range map[string]struct {
		pod  *corev1.Pod
		want corev1.PodPhase
	}{
		"a new pod starts":               {podIn(pending), running},
		"a ready pod stays":              {podIn(running, ready), ""},
		"a pod marked unready recovers":  {podIn(running), running},
		"a Job's pod starts first":       {podIn(pending, ofJob), running},
		"a Job's pod then succeeds":      {podIn(running, ready, ofJob), succeeded},
		"a deleted pod stops":            {podIn(running, ready, deleted), failed},
		"a deleted Job's pod fails":      {podIn(running, ofJob, deleted), failed},
		"a deleted pod never starts":     {podIn(pending, deleted), failed},
		"a succeeded pod stays":          {podIn(succeeded), ""},
		"a stopped pod is left to go":    {podIn(failed, deleted), ""},
		"a closed gate keeps it unready": {podIn(running, gated), ""},
		"a gate opens":                   {podIn(running, gated, with("gate")), running},
		"a gate closes":                  {podIn(running, gated, ready), running},
	} {
		if got := nextPhase(test.pod); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestPodStatus(t *testing.T) {
	containers := func(pod *corev1.Pod) {
		sidecar := corev1.Container{Name: "sidecar", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}
		pod.Spec.InitContainers = []corev1.Container{{Name: "init"}, sidecar}
		pod.Spec.Containers = []corev1.Container{{Name: "main"}}
	}
	const alive = -1
	for name, test := range map[string]struct {
		pod   *corev1.Pod
		phase corev1.PodPhase
		ready bool
		// exits holds the exit codes of init, sidecar and main.
		exits []int32
	}{
		"running":   {podIn(pending, containers), running, true, []int32{0, alive, alive}},
		"gated":     {podIn(pending, containers, gated), running, false, []int32{0, alive, alive}},
		"succeeded": {podIn(running, containers), succeeded, false, []int32{0, 0, 0}},
		"killed":    {podIn(running, containers), failed, false, []int32{0, 0, 143}},
	} {
		pod := &corev1.Pod{Status: new(Simulator).podStatus(test.pod, machine{}, test.phase)}
		var exits []int32
		for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if container.State.Running != nil {
				exits = append(exits, alive)
			} else {
				exits = append(exits, container.State.Terminated.ExitCode)
			}
		}
		if pod.Status.Phase != test.phase || isTrue(pod, corev1.PodReady) != test.ready || !slices.Equal(exits, test.exits) {
			t.Errorf("%s: got %+v", name, pod.Status)
		}
	}
}

func TestPodAddresses(t *testing.T) {
	s, node := &Simulator{lastPod: 254}, machine{address: address(64, 1)}
	for _, test := range []struct {
		pod  *corev1.Pod
		want string
	}{
		{podIn(pending), "240.128.0.255"},
		{podIn(pending, func(pod *corev1.Pod) { pod.Spec.HostNetwork = true }), "240.64.0.1"},
		{podIn(running, func(pod *corev1.Pod) { pod.Status.PodIP = "10.0.0.1" }), ""}, // The patch leaves it alone.
		{podIn(pending), "240.128.1.0"},
	} {
		if got := s.podStatus(test.pod, node, running); got.PodIP != test.want || got.HostIP != node.address {
			t.Errorf("got %q on %q, want %q on %q", got.PodIP, got.HostIP, test.want, node.address)
		}
	}
}

func TestNewNode(t *testing.T) {
	group := clusters.NodeGroup{Name: "pool", Zones: []string{"a", "b"}, Labels: map[string]string{corev1.LabelOSStable: "windows"}}
	want := map[string]string{
		corev1.LabelHostname: "pool-3", corev1.LabelTopologyZone: "a", clusters.NodeGroupLabel: "pool",
		corev1.LabelOSStable: "windows", corev1.LabelArchStable: runtime.GOARCH,
	}
	if node := newNode(group, 2); node.Name != "pool-3" || !cmp.Equal(node.Labels, want) {
		t.Errorf("got %s with %v, want pool-3 with %v", node.Name, node.Labels, want)
	}
}

func TestIsStale(t *testing.T) {
	m := machine{group: "pool", version: "1.34.3", node: &corev1.Node{}}
	reported := m.status(metav1.Now())
	unready := reported
	unready.Conditions = nil
	for name, test := range map[string]struct {
		machine machine
		status  corev1.NodeStatus
		want    bool
	}{
		"just registered": {m, corev1.NodeStatus{}, true},
		"as reported":     {m, reported, false},
		"marked unready":  {m, unready, true},
		"upgraded":        {machine{group: "pool", version: "1.35.0"}, reported, true},
		"inherited":       {machine{}, unready, false},
	} {
		if got := test.machine.isStale(&corev1.Node{Status: test.status}); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestIsDone(t *testing.T) {
	pods := corev1.Resource("pods")
	for err, want := range map[error]bool{
		nil:                                   true,
		apierrors.NewNotFound(pods, "a"):      true,
		apierrors.NewAlreadyExists(pods, "a"): true,
		apierrors.NewConflict(pods, "a", nil): false,
		errors.New("connection refused"):      false,
	} {
		if isDone(err) != want {
			t.Errorf("%v: want %t", err, want)
		}
	}
}
