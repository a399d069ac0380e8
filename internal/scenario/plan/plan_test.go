package plan

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/testing/golden"
)

// offline takes versions as written, and any folder for a build of 1.35.
var offline = Inputs{KeySeed: []byte("seed"), Resolve: func(spec string) (clusters.Release, error) {
	if filepath.IsAbs(spec) {
		return clusters.Release{Version: "1.35.0-alpha.1", Dir: spec}, nil
	}
	return clusters.Release{Version: spec}, nil
}}

func buildFile(t *testing.T, name string, in Inputs) (*Plan, error) {
	t.Helper()
	scenarios, err := scenario.LoadFS(os.DirFS("testdata"), name, scenario.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return Build(scenarios[0], in)
}

func mustBuildFile(t *testing.T, name string, in Inputs) *Plan {
	t.Helper()
	p, err := buildFile(t, name, in)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func buildText(t interface{ Fatal(...any) }, text string, in Inputs) *Plan {
	file := &fstest.MapFile{Data: []byte("apiVersion: switchback/v1\nkind: Scenario\nname: test\n" + text)}
	scenarios, err := scenario.LoadFS(fstest.MapFS{"s.yaml": file}, "s.yaml", scenario.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := Build(scenarios[0], in)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.yaml")
	if len(paths) == 0 {
		t.Fatal("no scenarios in testdata")
	}
	for _, path := range paths {
		var out strings.Builder
		p, err := buildFile(t, filepath.Base(path), offline)
		if mistakes, ok := errors.AsType[Mistakes](err); ok {
			fmt.Fprintln(&out, mistakes)
		} else if err != nil || p.Write(&out) != nil {
			t.Fatalf("%s: %v", path, err)
		}
		golden.Check(t, strings.TrimSuffix(path, ".yaml")+".txt", out.String())
	}
}

func TestSelections(t *testing.T) {
	short := strings.NewReplacer("apiserver ", "A", "controller-manager ", "C", "scheduler ", "S", "kubelet of ", "", "kubelet ", "K")
	for selection, want := range map[string]string{
		"":                                         "A1 A2 C1 C2 S1 S2 K1 K2 a b",
		"members: [2]":                             "A2 C2 S2",
		"nodeGroups: [b]":                          "b",
		"components: [kubelet]":                    "K1 K2 a b",
		"components: [scheduler, apiserver]":       "A1 A2 S1 S2",
		"members: [2], nodeGroups: [a]":            "A2 C2 S2 a",
		"members: [1], components: [kubelet]":      "K1",
		"components: [kubelet], nodeGroups: [a]":   "a",
		"components: [scheduler], nodeGroups: [a]": "S1 S2 a",
		"members: [2], components: [kubelet], nodeGroups: [b]": "K2 b",
	} {
		const cluster = "cluster: {version: 1.33, controlPlanes: 2, nodeGroups: [{name: a}, {name: b}]}\n"
		p := buildText(t, cluster+"steps: [upgrade: {to: 1.34, "+selection+"}]", offline)
		var got []string
		for _, change := range p.Steps[1].Changes {
			got = append(got, short.Replace(change.String()))
		}
		equal(t, selection, strings.Join(got, " "), want)
	}
}

func TestSettingsStick(t *testing.T) {
	p := mustBuildFile(t, "settings.yaml", offline)
	gates := func(step int, place clusters.Place) map[string]bool {
		return p.Steps[step-1].After.at(place).Settings.FeatureGates
	}
	server, workers := clusters.Place{Component: clusters.APIServer, Member: 1}, clusters.Place{
		Component: clusters.Kubelet, NodeGroup: "workers",
	}
	equal(t, "at the start", p.Spec.NodeGroups[0].Settings.FeatureGates, map[string]bool{"A": true})
	equal(t, "replaced whole, and kept", gates(3, server), map[string]bool{"B": false})
	equal(t, "cleared", gates(6, server), nil)
	equal(t, "kept by a restart", gates(7, workers), map[string]bool{"B": false})
	equal(t, "taken at the next move", gates(8, workers), nil)
	equal(t, "later releases", p.Spec.Later, []clusters.Release{{Version: "1.35.0-alpha.1", Dir: "/builds/mine"}})
}

func TestKeysFollowFromSeedAndName(t *testing.T) {
	secrets := func(p *Plan, step int) (keys [][]byte) {
		config := p.Steps[step-1].After.Instances[0].Settings.EncryptionConfig
		for _, match := range regexp.MustCompile(`secret: "(.*?)"`).FindAllSubmatch(config, -1) {
			key, err := base64.StdEncoding.DecodeString(string(match[1]))
			if err != nil || len(key) != 32 {
				t.Fatalf("key of %d bytes: %v", len(key), err)
			}
			keys = append(keys, key)
		}
		return keys
	}
	p := mustBuildFile(t, "settings.yaml", offline)
	old, rotated := secrets(p, 1)[0], secrets(p, 5)
	other := secrets(mustBuildFile(t, "settings.yaml", Inputs{Resolve: offline.Resolve, KeySeed: []byte("other")}), 1)[0]
	if !bytes.Equal(old, rotated[1]) || bytes.Equal(old, rotated[0]) || bytes.Equal(old, other) {
		t.Errorf("old key %x, rotated keys %x, old key from another seed %x", old, rotated, other)
	}
}

func TestEtcd(t *testing.T) {
	p := mustBuildFile(t, "etcd.yaml", offline)
	equal(t, "left to the backend", p.Steps[1].After.Etcd, nil)
	equal(t, "one member moved", p.Steps[2].After.Etcd, []string{"3.6", "3.5", "3.5"})
	equal(t, "all members", p.Steps[4].Etcd.Members, []int{1, 2, 3})
	equal(t, "later", p.Spec.LaterEtcd, []clusters.Release{{Version: "3.6"}, {Version: "3.5"}, {Version: "3.7"}})
	restored := p.Steps[len(p.Steps)-1].After
	equal(t, "restored instances", restored.Instances, p.Steps[0].After.Instances)
	equal(t, "restored groups", restored.NodeGroups, p.Spec.NodeGroups)
	equal(t, "etcd's binaries stay", restored.Etcd, []string{"3.7", "3.7", "3.6"})
}

func TestUntil(t *testing.T) {
	const text = `
cluster: {version: 1.33}
steps: [{id: up, upgrade: {to: 1.34}}, {id: on, upgrade: {to: 1.35}}, {id: back, downgrade: {to: 1.33}}]
expect:
  findings: [{rule: early, step: up, resolved: true}, {rule: late, step: back}, {rule: sometime}]
  absent: [{rule: never}, {rule: lasting, resolved: false}]`
	for _, until := range []string{"up", "2"} {
		p := buildText(t, text, Inputs{Resolve: offline.Resolve, Until: until})
		equal(t, "versions", p.Versions(), []string{"1.33", "1.34"})
		equal(t, "later", p.Spec.Later, []clusters.Release{{Version: "1.34"}})
		equal(t, "supported", p.UpstreamSupported, true)
		equal(t, "expect", p.Scenario.Expect, scenario.Expect{
			Findings: []scenario.Matcher{{Rule: "early", Step: "up"}},
			Allowed:  []scenario.Matcher{{Rule: "sometime"}},
			Absent:   []scenario.Matcher{{Rule: "never"}},
		})
	}
	equal(t, "until the last step", len(buildText(t, text, Inputs{Resolve: offline.Resolve, Until: "back"}).Scenario.Expect.Findings), 3)

	_, err := buildFile(t, "partial-rollback.yaml", Inputs{Resolve: offline.Resolve, Until: "bck"})
	mistakes, _ := errors.AsType[Mistakes](err)
	equal(t, "unknown step", mistakes.Error(), `partial-rollback.yaml: --until: no step has the id "bck" (try "back")`)
}

func TestResolveFails(t *testing.T) {
	gone, asked := errors.New("no source has it"), 0
	_, err := buildFile(t, "partial-rollback.yaml", Inputs{Resolve: func(spec string) (clusters.Release, error) {
		if asked++; spec == "1.34.3" {
			return clusters.Release{}, gone
		}
		return offline.Resolve(spec)
	}})
	if _, mistaken := errors.AsType[Mistakes](err); mistaken || !errors.Is(err, gone) || asked != 2 {
		t.Fatalf("got %v after %d questions", err, asked)
	}
	equal(t, "message", err.Error(), "partial-rollback.yaml:6: no source has it")
}
