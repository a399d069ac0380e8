package kind

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/clusters"
)

func TestMoves(t *testing.T) {
	old, next := clusters.Release{Version: "1.33.4"}, clusters.Release{Version: "1.34.3"}
	on := func(release clusters.Release, members []int, components ...clusters.Component) (list []clusters.Instance) {
		for _, component := range components {
			for _, member := range members {
				list = append(list, clusters.Instance{Place: clusters.Place{Component: component, Member: member}, Release: release})
			}
		}
		return list
	}
	one, both := []int{1}, []int{1, 2}
	workers := []clusters.Instance{{Place: clusters.Place{Component: clusters.Kubelet, NodeGroup: "workers"}, Release: next}}
	upgrade := slices.Concat(on(next, both, controlPlane...), on(next, both, clusters.Kubelet), workers)
	backwards := slices.Clone(upgrade)
	slices.Reverse(backwards)
	moved := on(next, one, controlPlane...)
	const singly = "apiserver control-plane-1, controller-manager control-plane-1, scheduler control-plane-1"

	for _, test := range []struct {
		name           string
		before, change []clusters.Instance
		want           string
	}{
		{name: "an upgrade", change: upgrade, want: "kubeadm control-plane-1, kubeadm control-plane-2, " +
			"kubelet control-plane-1, kubelet control-plane-2, kubelet workers-1, kubelet workers-2"},
		{name: "the reverse order", change: backwards, want: "kubelet workers-1, kubelet workers-2, " +
			"kubelet control-plane-2, kubelet control-plane-1, kubeadm control-plane-2, kubeadm control-plane-1"},
		{name: "a restart", change: on(old, one, controlPlane...), want: singly},
		{name: "one component", change: on(next, one, clusters.Scheduler), want: "scheduler control-plane-1"},
		{name: "different releases", change: slices.Concat(moved[:1], on(old, one, controlPlane[1:]...)), want: singly},
		{name: "finishing what one component began", before: moved[:1], change: moved, want: "kubeadm control-plane-1"},
		{name: "undoing what kubeadm never did", before: moved, change: on(old, one, controlPlane...), want: singly},
		{name: "a restart after single moves", before: moved, change: moved, want: singly},
	} {
		c := &cluster{assets: &assets{}, spec: clusters.Spec{Release: old, ControlPlanes: 2}, configuredBy: old}
		for _, plan := range append(c.planMembers(), planGroup(clusters.NodeGroup{Name: "workers", Count: 2, Release: old})...) {
			c.nodes = append(c.nodes, c.newNode(plan, ""))
		}
		for _, instance := range test.before {
			c.nodes[0].running[instance.Component] = instance
		}
		moves, err := c.moves(test.change)
		var got []string
		for _, m := range moves {
			what := m.instances[0].Component
			if len(m.instances) > 1 {
				what = "kubeadm"
			}
			got = append(got, fmt.Sprint(what, " ", m.node.name))
		}
		if err != nil || strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %q, %v; want %s", test.name, got, err, test.want)
		}
	}
}

func TestKubeletDefaultsKeepTheImagesFlags(t *testing.T) {
	got := string(kubeletDefaults("--runtime-cgroups=/x", []string{`--note=a "b"`}))
	if want := `KUBELET_EXTRA_ARGS="--runtime-cgroups=/x \"--note=a \\\"b\\\"\""` + "\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyAManifestThatAsksIsFilledIn(t *testing.T) {
	const asks = "# would you kindly template this file\n"
	for manifest, want := range map[string]string{
		asks + "a: {{ .PodSubnet }}": asks + "a: 10.244.0.0/16",
		"a: {{ .Other }}":            "a: {{ .Other }}",
	} {
		if got, err := fillManifest([]byte(manifest), "10.244.0.0/16"); err != nil || string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
