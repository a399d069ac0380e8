// Package spec runs a scenario as Ginkgo specs, with your own between its steps.
package spec

import (
	"github.com/onsi/ginkgo/v2"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/suites"
)

// Check is a spec that runs after a step.
type Check struct {
	step, text string
	body       func(ginkgo.SpecContext, clusters.Access)
}

// After makes a spec for the moment after the step with the given id or number.
func After(step, text string, body func(ctx ginkgo.SpecContext, access clusters.Access)) Check {
	return Check{step, text, body}
}

// Scenario declares an ordered container with a spec for each check, in the order of their steps, and a last one
// that passes if the run was conclusive and as expected. Use it wherever ginkgo.Describe can stand.
// The log goes to the GinkgoWriter unless the options say otherwise.
func Scenario(name string, o suites.Options, checks ...Check) bool {
	if o.Log == nil {
		o.Log = ginkgo.GinkgoWriter
	}
	return ginkgo.Describe(name, ginkgo.Ordered, ginkgo.Offset(1), func() {
		var walk *suites.Walk
		ginkgo.BeforeAll(func(ctx ginkgo.SpecContext) {
			var err error
			walk, err = suites.NewWalk(ctx, name, o)
			succeed(err)
			ginkgo.DeferCleanup(walk.Close)
		})
		for _, check := range checks {
			ginkgo.It("after step "+check.step+", "+check.text, func(ctx ginkgo.SpecContext) {
				access, err := walk.Through(ctx, check.step)
				succeed(err)
				check.body(ctx, access)
			})
		}
		ginkgo.It("is conclusive and as expected", func(ctx ginkgo.SpecContext) {
			_, err := walk.Finish(ctx)
			succeed(err)
		})
	})
}

func succeed(err error) {
	ginkgo.GinkgoHelper()
	if err != nil {
		ginkgo.Fail(err.Error())
	}
}
