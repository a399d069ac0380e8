//go:build !unit

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/clusters/local"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/testing/etcdtest"
	"github.com/switchback-k8s/switchback/reports"
)

var earlier, later = clusters.Release{Version: "1.33.4"}, clusters.Release{Version: "1.34.3"}

func downgradeOn(b *testing.B, backend string) work {
	return func() cost {
		return runCommand(b, "run", "downgrade", "--backend", backend, "--artifacts", b.TempDir())
	}
}

func startLocal(b *testing.B, spec clusters.Spec) clusters.Cluster {
	spec.Binaries = etcdtest.Binaries(b)
	cluster, err := local.New().Create(b.Context(), spec)
	etcdtest.Check(b, err)
	return cluster
}

// BenchmarkDowngrade compares a run with starting, swapping and swapping back its control plane, with no nodes, objects or checks.
func BenchmarkDowngrade(b *testing.B) {
	bare := func() (spent cost) {
		var cluster clusters.Cluster
		defer func(before float64) {
			cluster.Close(b.Context())
			spent.processor = processorTime() - before
		}(processorTime())
		return timed(func() {
			cluster = startLocal(b, clusters.Spec{Release: earlier})
			move := func(to clusters.Release, order ...clusters.Component) {
				var instances []clusters.Instance
				for _, component := range order {
					instances = append(instances, clusters.Instance{Place: clusters.Place{Component: component, Member: 1}, Release: to})
				}
				etcdtest.Check(b, cluster.Change(b.Context(), instances))
			}
			move(later, clusters.APIServer, clusters.ControllerManager, clusters.Scheduler)
			move(earlier, clusters.Scheduler, clusters.ControllerManager)
			move(earlier, clusters.APIServer)
		})
	}
	downgradeOn(b, "local")()
	sideBySide(b, 3, bare, downgradeOn(b, "local"))
}

// awaitReady waits until a pod could run on any of three nodes.
func awaitReady(b *testing.B, kubeconfig string) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	etcdtest.Check(b, err)
	client, err := kube.New(config)
	etcdtest.Check(b, err)
	ready := func(ctx context.Context) (bool, error) {
		nodes, err := client.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		if err != nil {
			return false, err
		}
		_, noAccount := client.CoreV1().ServiceAccounts("default").Get(ctx, "default", metav1.GetOptions{})
		unready := func(node corev1.Node) bool { return len(node.Status.Conditions) == 0 || len(node.Spec.Taints) > 0 }
		return noAccount == nil && len(nodes.Items) == 3 && !slices.ContainsFunc(nodes.Items, unready), nil
	}
	etcdtest.Check(b, wait.PollUntilContextTimeout(b.Context(), 20*time.Millisecond, time.Minute, true, ready))
}

// BenchmarkStart needs kwokctl and kwok in the folder that KWOK names.
func BenchmarkStart(b *testing.B) {
	tools, home := os.Getenv("KWOK"), b.TempDir()
	kwokctl := func(arguments ...string) {
		command := exec.Command(filepath.Join(tools, "kwokctl"), arguments...)
		command.Env = append(os.Environ(), "HOME="+home, "KWOK_WORKDIR="+home, "KWOK_BIND_ADDRESS=127.0.0.1",
			"KUBECONFIG="+filepath.Join(home, "kubeconfig"))
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("kwokctl %s: %v\n%s", arguments[0], err, output)
		}
	}
	create := []string{"create", "cluster", "--runtime=binary", "--wait=2m", "--kwok-controller-binary=" + filepath.Join(tools, "kwok")}
	programs := map[string]clusters.Release{
		"etcd": {Version: "3.6"}, "kube-apiserver": later, "kube-controller-manager": later, "kube-scheduler": later,
	}
	for program, release := range programs {
		path, err := etcdtest.Binaries(b).Path(b.Context(), program, release)
		etcdtest.Check(b, err)
		create = append(create, fmt.Sprintf("--%s-binary=%s", program, path))
	}
	sideBySide(b, 5, func() cost {
		defer kwokctl("delete", "cluster")
		return timed(func() {
			kwokctl(create...)
			kwokctl("scale", "node", "--replicas=3")
			awaitReady(b, filepath.Join(home, "kubeconfig"))
		})
	}, func() cost {
		var cluster clusters.Cluster
		defer func() { cluster.Close(b.Context()) }()
		return timed(func() {
			workers := []clusters.NodeGroup{{Name: "workers", Count: 3, Release: later}}
			cluster = startLocal(b, clusters.Spec{Release: later, NodeGroups: workers})
			awaitReady(b, cluster.Access().Kubeconfig)
		})
	})
}

// BenchmarkMatrix compares the defaults with one cell at a time from scratch, which also warms the cache. Both must find the same.
func BenchmarkMatrix(b *testing.B) {
	dir := b.TempDir()
	file, versions := filepath.Join(dir, "matrix.yaml"), []string{"1.29", "1.30", "1.31", "1.32", "1.33", "1.34"}
	const definition = "{apiVersion: switchback/v1, kind: Matrix, variants: [two-new-leader], versions: [%s], " +
		"scenarios: [upgrade, downgrade, ha-partial-rollback, node-group-replacement, gc-migration]}"
	etcdtest.Check(b, os.WriteFile(file, fmt.Appendf(nil, definition, strings.Join(versions, ", ")), 0o600))
	runCommand(b, append([]string{"fetch"}, versions...)...)
	matrix := func(name string, flags ...string) work {
		return func() cost {
			return runCommand(b, append([]string{"matrix", "run", file, "--artifacts", filepath.Join(dir, name)}, flags...)...)
		}
	}
	sideBySide(b, 1, matrix("scratch", "--parallel=1", "--fresh-twin"), matrix("warm"))
	runs, _ := filepath.Glob(filepath.Join(dir, "scratch", "*", "local-*"))
	for _, run := range runs {
		if err := sameFindings(run, strings.Replace(run, "scratch", "warm", 1)); err != nil {
			b.Error(err)
		}
	}
}

// upgradeWith runs an upgrade from scratch, with so many nodes and so many applied ConfigMaps. It must pass.
func upgradeWith(b *testing.B, nodes, objects int) work {
	return func() cost {
		dir := b.TempDir()
		var manifests bytes.Buffer
		for i := range objects {
			const configMap = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: item-%d}, data: {value: %q}}\n"
			fmt.Fprintf(&manifests, configMap, i, strings.Repeat("x", 100))
		}
		scenario := fmt.Sprintf(`{apiVersion: switchback/v1, kind: Scenario, name: large,
			cluster: {version: %s, nodeGroups: [{name: workers, count: %d}]},
			steps: [{apply: {fixture: workloads}}, {apply: {files: [objects.yaml]}}, {upgrade: {to: %s}}]}`,
			earlier.Version, nodes, later.Version)
		etcdtest.Check(b, os.WriteFile(filepath.Join(dir, "objects.yaml"), manifests.Bytes(), 0o600))
		etcdtest.Check(b, os.WriteFile(filepath.Join(dir, "large.yaml"), []byte(scenario), 0o600))
		spent := runCommand(b, "run", filepath.Join(dir, "large.yaml"), "--fresh-twin", "--fail-on=warning", "--artifacts", dir)
		results, _ := filepath.Glob(filepath.Join(dir, "large", "*", "result.json"))
		if !slices.ContainsFunc(results, func(path string) bool {
			result, err := reports.ReadResult(path)
			return err == nil && result.Verdict == reports.Pass
		}) {
			b.Fatal("the run did not pass")
		}
		return spent
	}
}

func BenchmarkObjects(b *testing.B) {
	sideBySide(b, 1, upgradeWith(b, 2, 10_000), upgradeWith(b, 2, 100_000))
}
func BenchmarkNodes(b *testing.B) { sideBySide(b, 1, upgradeWith(b, 100, 1), upgradeWith(b, 1000, 1)) }
