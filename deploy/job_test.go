//go:build kind

package deploy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/clusters/kind"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/report/compare"
	"github.com/switchback-k8s/switchback/reports"
	"github.com/switchback-k8s/switchback/suites/e2e"
)

const (
	cluster = `{apiVersion: switchback/v1, kind: Scenario, name: host,
  cluster: {version: 1.34.3, nodeGroups: [{name: workers}]}, steps: [{hold: {for: 1s}}]}`
	nodes = `{kind: Cluster, apiVersion: kind.x-k8s.io/v1alpha4,
  nodes: [{role: worker, extraMounts: [{hostPath: %q, containerPath: /srv/cache, readOnly: true}]}]}`
	// The overlay gives the pods the host's binaries, since nothing can be downloaded here, and fits them onto a small machine.
	overlay = `
namespace: switchback
resources: [shipped, cache.yaml]
patches:
  - target: {kind: Job}
    patch: |
      - {op: replace, path: /spec/template/spec/volumes/2, value: {name: cache, persistentVolumeClaim: {claimName: cache}}}
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests, value: {cpu: 100m}}
      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: SWITCHBACK_SOURCES, value: %q}}`
	cacheVolume = `
{apiVersion: v1, kind: PersistentVolume, metadata: {name: cache},
  spec: {capacity: {storage: 1Gi}, accessModes: [ReadOnlyMany], hostPath: {path: /srv/cache}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: cache},
  spec: {storageClassName: "", volumeName: cache, accessModes: [ReadOnlyMany], resources: {requests: {storage: 1Gi}}}}`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestKindJob needs bin/switchback and the image, as make test-kind-all provides them.
func TestKindJob(t *testing.T) {
	dir, options := t.TempDir(), must(binaries.FromEnv())
	run := func(program string, args ...string) string {
		t.Helper()
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", program, args, err, output)
		}
		return string(output)
	}
	run("cp", "-r", must(filepath.Abs("kubernetes")), "shipped")
	for name, text := range map[string]string{
		"cluster.yaml": cluster, "nodes.yaml": fmt.Sprintf(nodes, options.CacheDir), "cache.yaml": cacheVolume,
		"kustomization.yaml": fmt.Sprintf(overlay, strings.Join(options.Sources, ",")),
	} {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	switchback := must(filepath.Abs("../bin/switchback"))
	run(switchback, "matrix", "lock", "--versions=1.33.4,1.34.3", "--scenarios=upgrade,downgrade,gc-migration",
		"--output=shipped/matrix.lock.json")
	t.Log(run(switchback, "matrix", "run", "shipped/matrix.lock.json", "--artifacts=whole", "--parallel=2"))

	setup := kind.Options{Config: filepath.Join(dir, "nodes.yaml"), Images: []string{"localhost/switchback/switchback:latest"}}
	provider := e2e.NewProvider(kind.New(setup))
	t.Cleanup(func() { must(0, provider.Destroy(t.Context())) })
	kubeconfig := "--kubeconfig=" + must(provider.CreateWithConfig(t.Context(), filepath.Join(dir, "cluster.yaml")))
	kubectl := must(must(binaries.New(options)).Path(t.Context(), "kubectl", clusters.Release{Version: "1.34.3"}))
	t.Log(run(kubectl, kubeconfig, "--cache-dir=.kube", "apply", "--kustomize=."))
	job, err := ended(t.Context(), kubernetes.NewForConfigOrDie(provider.KubernetesRestConfig()))
	t.Log(run(kubectl, kubeconfig, "--cache-dir=.kube", "--namespace=switchback", "get", "pods,events"))
	t.Log(run(kubectl, kubeconfig, "--cache-dir=.kube", "--namespace=switchback", "logs", "--selector=job-name", "--prefix", "--tail=-1"))
	if err != nil || job.Status.CompletedIndexes != "0-2" {
		t.Fatalf("the Job's status is %+v (%v)", job.Status, err)
	}

	var merged reports.Matrix
	cat := []string{"sh", "-c", "cat /var/lib/switchback/volumes/*/matrix/matrix.json"}
	text := must(provider.Cluster().(clusters.NodeShell).Exec(t.Context(), "workers-1", cat))
	must(0, json.Unmarshal(text, &merged))
	if summary := compare.Matrices(must(reports.ReadMatrix(filepath.Join(dir, "whole"))), &merged); summary.Compared != 3 {
		t.Errorf("the comparison is %+v", summary)
	}
	for _, cell := range merged.Cells {
		if cell.Change != nil || !cell.Conclusive {
			t.Errorf("%s is %s in shard %d, and differs from the unsharded run by %+v", cell.Title(), cell.Verdict, cell.Shard, cell.Change)
		}
	}
}

func ended(ctx context.Context, client kubernetes.Interface) (job *batchv1.Job, err error) {
	err = wait.PollUntilContextTimeout(ctx, time.Second, 10*time.Minute, true, func(ctx context.Context) (bool, error) {
		job, err = client.BatchV1().Jobs("switchback").Get(ctx, "switchback-matrix", metav1.GetOptions{})
		return err == nil && len(job.Status.Conditions) > 0, err
	})
	return job, err
}
