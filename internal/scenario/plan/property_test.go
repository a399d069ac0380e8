package plan

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/switchback-k8s/switchback/clusters"
)

// A whole cluster stays within the policy exactly when it skips no minor, and has upstream's support when it also never goes back.
func TestWholeClusterWalks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		minor := rapid.IntRange(40, 50).Draw(t, "minor")
		text := fmt.Sprintf("cluster: {version: 1.%d.0, controlPlanes: %d}\nsteps:\n", minor, rapid.IntRange(1, 5).Draw(t, "members"))
		versions := []string{fmt.Sprintf("1.%d.0", minor)}
		hops := rapid.SliceOfN(rapid.SampledFrom([]int{1, -1, 0, 1, -1, 2, -2}), 1, 6).Draw(t, "hops")
		for _, hop := range hops {
			d := up
			if hop < 0 {
				d = down
			}
			minor += hop
			versions = append(versions, fmt.Sprintf("1.%d.0", minor))
			text += fmt.Sprintf("- %s: {to: 1.%d.0}\n", d, minor)
		}
		p := buildText(t, text, offline)
		within := slices.Min(hops) >= -1 && slices.Max(hops) <= 1
		if p.WithinSkew != within || p.UpstreamSupported != (within && slices.Min(hops) >= 0) {
			t.Fatalf("within skew %v, supported %v", p.WithinSkew, p.UpstreamSupported)
		}
		if !slices.Equal(p.Versions(), slices.Compact(versions)) {
			t.Fatalf("versions %v", p.Versions())
		}
	})
}

// anyPath draws steps of every sort that changes the cluster. Upgrades go to the newest version and downgrades to the oldest.
func anyPath(t *rapid.T) string {
	some := func(label string, choices ...string) string {
		return rapid.SampledFrom(append([]string{""}, choices...)).Draw(t, label)
	}
	text := "cluster: {version: 1.33.4, controlPlanes: 3, nodeGroups: [{name: a}, {name: b, version: 1.32.3}]}\nsteps:\n- etcd: " +
		"{snapshot: first}\n"
	for i := range rapid.IntRange(1, 8).Draw(t, "steps") {
		selection := some("members", "members: [1],", "members: [3, 2],") + some("groups", "nodeGroups: [b],") +
			some("components", "components: [apiserver],", "components: [kubelet, scheduler],")
		settings := some("gates", "featureGates: {A: true},", "featureGates: null,") +
			some("emulation", "emulatedVersion: 1.33,", "emulatedVersion: null,")
		text += "- " + rapid.SampledFrom([]string{
			"upgrade: {to: 1.34.3, " + selection + settings + "}",
			"downgrade: {to: 1.32.3, " + selection + settings + "}",
			"upgrade: {" + selection + settings + "}",
			"restart: {" + selection + "}",
			"etcd: {restore: first}",
			fmt.Sprintf("addNodeGroup: {name: g%d}", i),
		}).Draw(t, "step") + "\n"
	}
	return strings.ReplaceAll(text, ",", ", ")
}

// Making a step's changes one by one, as a backend does, ends in its After and meets no breach that the plan has not named.
func TestChangesLeadToAfter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := buildText(t, anyPath(t), offline)
		running := world{State: p.Steps[0].After}.clone()
		named := slices.Clone(p.Steps[0].Skew)
		for _, step := range p.Steps[1:] {
			named = append(named, step.Skew...)
			if group := step.Group; group.Name != "" {
				place := clusters.Place{Component: clusters.Kubelet, NodeGroup: group.Name}
				running.NodeGroups = append(running.NodeGroups, group)
				running.Instances = append(running.Instances, clusters.Instance{
					Place: place, Release: group.Release, Settings: group.Settings,
				})
			} else if len(step.Changes) == 0 && step.Etcd == nil {
				t.Fatalf("step %d does nothing", step.Number)
			}
			for _, change := range step.Changes {
				if change.Release != p.Spec.Release && !slices.Contains(p.Spec.Later, change.Release) {
					t.Fatalf("step %d needs %v, which the spec does not announce", step.Number, change.Release)
				}
				if emulated := change.Settings.EmulatedVersion; emulated != "" && change.Release.Version != "1.34.3" {
					t.Fatalf("%s emulates %s", change.Release.Version, emulated)
				}
				running.put(change)
				for _, breach := range stateBreaches(running.Instances) {
					if step.Etcd == nil && !slices.Contains(named, breach) {
						t.Fatalf("step %d does not say that %s", step.Number, breach)
					}
				}
			}
			if !reflect.DeepEqual(running.State, step.After) {
				t.Fatalf("step %d leads to %v, not to %v", step.Number, running.State, step.After)
			}
		}
		if err := p.Write(io.Discard); err != nil {
			t.Fatal(err)
		}
	})
}

// Building changes nothing in the scenario, and a shorter plan is the beginning of the whole.
func TestUntilGivesAPrefix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := buildText(t, anyPath(t), offline)
		last := rapid.IntRange(1, len(whole.Steps)).Draw(t, "until")
		part, err := Build(whole.Scenario, Inputs{Resolve: offline.Resolve, Title: offline.Title, Until: fmt.Sprint(last)})
		if err != nil || !reflect.DeepEqual(part.Steps, whole.Steps[:last]) {
			t.Fatalf("not a prefix: %v", err)
		}
	})
}
