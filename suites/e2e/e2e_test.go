//go:build !unit

package e2e_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/e2e-framework/pkg/env"
	"sigs.k8s.io/e2e-framework/pkg/envconf"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/suites"
	"github.com/switchback-k8s/switchback/suites/e2e"
)

// fake is a backend and its only cluster. It records what it is asked to do.
type fake struct {
	clusters.Cluster
	kubeconfig      string
	failure         error
	spec            clusters.Spec
	created, closed int
}

func (*fake) Traits() clusters.Traits                      { return clusters.Traits{Name: "fake"} }
func (*fake) Prepare(context.Context, clusters.Spec) error { return nil }

func (f *fake) Create(_ context.Context, spec clusters.Spec) (clusters.Cluster, error) {
	f.spec = spec
	f.created++
	return f, errors.Join(f.failure, os.MkdirAll(spec.LogDir, 0o700))
}

func (f *fake) Access() clusters.Access {
	return clusters.Access{Kubeconfig: f.kubeconfig, API: &rest.Config{Host: "https://127.0.0.1:1"}}
}

func (f *fake) ExportLogs(context.Context) error {
	return os.WriteFile(filepath.Join(f.spec.LogDir, "node.log"), nil, 0o600)
}

func (f *fake) Close(ctx context.Context) error {
	f.closed++
	return ctx.Err()
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// newProvider has a fake backend, and a build that only tells its version, so that nothing is fetched.
func newProvider(t *testing.T) (*e2e.Provider, *fake) {
	t.Helper()
	t.Setenv("SWITCHBACK_CACHE", t.TempDir())
	build := t.TempDir()
	for _, program := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		write(t, build, program, "#!/bin/sh\necho Kubernetes v1.34.3\n")
	}
	backend := &fake{kubeconfig: write(t, t.TempDir(), "kubeconfig", "{apiVersion: v1, kind: Config, current-context: admin}")}
	provider := e2e.NewProvider(backend)
	provider.WithVersion("1.33.4").WithPath(build)
	return provider, backend
}

func TestAProviderCreatesOneClusterAndDestroysItOnce(t *testing.T) {
	provider, backend := newProvider(t)
	for range 2 {
		if kubeconfig, err := provider.Create(t.Context()); err != nil || kubeconfig != backend.kubeconfig {
			t.Fatalf("got the kubeconfig %q and the error %v", kubeconfig, err)
		}
	}
	if spec := backend.spec; spec.Release.Version != "1.34.3" || spec.ControlPlanes != 1 || spec.NodeGroups[0].Count != 2 {
		t.Errorf("got %+v, want one control plane and two workers of the build", spec)
	}
	if got := provider.GetKubectlContext(); got != "admin" || provider.KubernetesRestConfig() == nil {
		t.Errorf("got the context %q and the config %v", got, provider.KubernetesRestConfig())
	}
	logs := t.TempDir()
	if err := provider.ExportLogs(t.Context(), logs); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(filepath.Join(logs, "node.log")); err != nil {
		t.Error(err)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := errors.Join(provider.Destroy(cancelled), provider.Destroy(cancelled)); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(backend.spec.LogDir); err == nil || backend.created != 1 || backend.closed != 1 {
		t.Errorf("created %d, closed %d, and looking for the logs gave %v", backend.created, backend.closed, err)
	}
	if provider.GetKubeconfig() != "" || provider.KubernetesRestConfig() != nil || provider.ExportLogs(t.Context(), logs) == nil {
		t.Error("the provider still offers its cluster")
	}
}

func TestAProviderTakesOnlyTheClusterFromAScenario(t *testing.T) {
	provider, backend := newProvider(t)
	file := write(t, t.TempDir(), "s.yaml", `{apiVersion: switchback/v1, kind: Scenario, name: s,
  cluster: {version: 1.32.3, controlPlanes: 3}, steps: [{upgrade: {to: 1.33.4}}]}`)
	_, err := provider.CreateWithConfig(t.Context(), file)
	if err := errors.Join(err, provider.Destroy(t.Context())); err != nil {
		t.Fatal(err)
	}
	if spec := backend.spec; spec.Release.Version != "1.34.3" || spec.ControlPlanes != 3 || len(spec.Later) > 0 {
		t.Errorf("got %+v, want three control planes of the build, and no later release", spec)
	}
}

func TestAProviderRemovesAClusterThatDidNotStart(t *testing.T) {
	provider, backend := newProvider(t)
	backend.failure = &clusters.StartError{Cause: "exited with status 1"}
	if _, err := provider.Create(t.Context()); !errors.Is(err, backend.failure) || backend.closed != 1 || provider.Cluster() != nil {
		t.Errorf("got the error %v, and %d calls of Close", err, backend.closed)
	}
}

func TestAProviderRefusesWhatItCannotDo(t *testing.T) {
	provider, backend := newProvider(t)
	if _, err := provider.Create(t.Context(), "--wait=1m"); err == nil || !strings.Contains(err.Error(), "CreateWithConfig") {
		t.Errorf("arguments gave %v", err)
	}
	file := write(t, t.TempDir(), "s.yaml", `{apiVersion: switchback/v1, kind: Scenario, name: s,
  requires: [containers], cluster: {version: 1.34.3}, steps: [{hold: {for: 1s}}]}`)
	if _, err := provider.CreateWithConfig(t.Context(), file); err == nil || !strings.Contains(err.Error(), "needs real nodes") {
		t.Errorf("a scenario that requires containers gave %v", err)
	}
	if backend.created > 0 {
		t.Error("a cluster was created")
	}
}

// This test starts a local cluster.
func TestAFeatureAssessesItsClusterAfterEachStep(t *testing.T) {
	file := write(t, t.TempDir(), "s.yaml", `{apiVersion: switchback/v1, kind: Scenario, name: s, cluster: {version: 1.34.3},
  steps: [{id: seed, apply: {objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}}]}}]}`)
	var found []bool
	look := func(ctx context.Context, _ *testing.T, config *envconf.Config) context.Context {
		found = append(found, config.Client().Resources().Get(ctx, "settings", "default", &corev1.ConfigMap{}) == nil)
		return ctx
	}
	feature := e2e.Feature(file, suites.Options{Artifacts: t.TempDir()}, e2e.After("1", "before", look), e2e.After("seed", "after", look))
	env.New().Test(t, feature.Feature())
	if len(found) != 2 || found[0] || !found[1] {
		t.Errorf("the ConfigMap was found %v, want only after the second step", found)
	}
}
