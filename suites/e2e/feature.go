// Package e2e fits Switchback to sigs.k8s.io/e2e-framework: a scenario is a feature, and a backend a cluster provider.
package e2e

import (
	"context"
	"testing"

	"sigs.k8s.io/e2e-framework/pkg/envconf"
	"sigs.k8s.io/e2e-framework/pkg/features"

	"github.com/switchback-k8s/switchback/suites"
)

// Check is an assessment that runs after a step.
type Check struct {
	step, name string
	assess     features.Func
}

// After makes an assessment for the moment after the step with the given id or number.
// Its configuration leads to the scenario's cluster, and not to the environment's.
func After(step, name string, assess features.Func) Check { return Check{step, name, assess} }

type walkKey struct{}

// Feature has an assessment for each check, in the order of their steps, and a last one that passes if the run was
// conclusive and as expected. It starts and removes a cluster of its own. Add labels to the builder, and call its Feature.
// The log goes to the test's unless the options say otherwise.
func Feature(name string, o suites.Options, checks ...Check) *features.FeatureBuilder {
	walkIn := func(ctx context.Context) *suites.Walk { return ctx.Value(walkKey{}).(*suites.Walk) }
	feature := features.New(name).Setup(func(ctx context.Context, t *testing.T, _ *envconf.Config) context.Context {
		options := o
		if options.Log == nil {
			options.Log = t.Output()
		}
		walk, err := suites.NewWalk(ctx, name, options)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(walk.Close) // The framework's own teardown is left out by --fail-fast.
		return context.WithValue(ctx, walkKey{}, walk)
	})
	for _, check := range checks {
		feature.Assess(check.name, func(ctx context.Context, t *testing.T, _ *envconf.Config) context.Context {
			access, err := walkIn(ctx).Through(ctx, check.step)
			if err != nil {
				t.Fatal(err)
			}
			return check.assess(ctx, t, envconf.NewWithKubeConfig(access.Kubeconfig))
		})
	}
	return feature.Assess("is conclusive and as expected", func(ctx context.Context, t *testing.T, _ *envconf.Config) context.Context {
		if _, err := walkIn(ctx).Finish(ctx); err != nil {
			t.Error(err)
		}
		return ctx
	})
}
