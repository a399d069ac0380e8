//go:build !unit

// This example uses Switchback from e2e-framework: go test ./examples/e2eframework -v
package e2eframework_test

import (
	"context"
	"os"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/e2e-framework/pkg/env"
	"sigs.k8s.io/e2e-framework/pkg/envconf"
	"sigs.k8s.io/e2e-framework/pkg/envfuncs"
	"sigs.k8s.io/e2e-framework/pkg/features"

	"github.com/switchback-k8s/switchback/clusters/local"
	"github.com/switchback-k8s/switchback/suites"
	"github.com/switchback-k8s/switchback/suites/e2e"
)

var environment = env.New()

// The environment's cluster comes from a backend. For real nodes, give the provider kind.New(kind.Options{}).
func TestMain(m *testing.M) {
	provider := e2e.NewProvider(local.New()).WithVersion("1.33.4")
	environment.Setup(envfuncs.CreateCluster(provider, "example"))
	environment.Finish(envfuncs.DestroyCluster("example"))
	os.Exit(environment.Run(m))
}

func TestTheEnvironmentsCluster(t *testing.T) {
	environment.Test(t, features.New("nodes").Assess("are at the version asked for", nodesAt("v1.33.4")).Feature())
}

// A scenario has a cluster of its own.
func TestUpgrade(t *testing.T) {
	environment.Test(t, e2e.Feature("../settings.yaml", suites.Options{Artifacts: t.TempDir()},
		e2e.After("seed", "the nodes are old", nodesAt("v1.33.4")),
		e2e.After("up", "the nodes are new", nodesAt("v1.34.3")),
	).WithLabel("type", "upgrade").Feature())
}

func nodesAt(version string) features.Func {
	return func(ctx context.Context, t *testing.T, config *envconf.Config) context.Context {
		var nodes corev1.NodeList
		if err := config.Client().Resources().List(ctx, &nodes); err != nil || len(nodes.Items) == 0 {
			t.Fatalf("got %d nodes: %v", len(nodes.Items), err)
		}
		for _, node := range nodes.Items {
			if got := node.Status.NodeInfo.KubeletVersion; got != version {
				t.Errorf("%s is at %s, want %s", node.Name, got, version)
			}
		}
		return ctx
	}
}
