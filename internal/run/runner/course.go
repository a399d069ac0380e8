package runner

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/dryrun"
	"github.com/switchback-k8s/switchback/internal/scenario/fixture"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

// course tells the dry runs what the plan knows of a step. Asked is the state that the step is known to have brought about.
func (x *examiner) course(planned plan.Step, asked plan.State) dryrun.Course {
	course := dryrun.Course{
		Copy:          x.baseline.isCopy(),
		BeforeChange:  planned.Number < len(x.plan.Steps) && mayReconfigure(x.plan.Steps[planned.Number]),
		Contained:     planned.Apply != nil && fixture.Contained(planned.Apply.Fixture),
		LeavesObjects: planned.Upgrade != nil || planned.Downgrade != nil || planned.Rewrite != nil || planned.RollNodes != nil,
		Builds:        map[int]string{},
	}
	// A command may have changed one member's flags.
	if !slices.ContainsFunc(x.record.Steps, func(step *evidence.Step) bool { return step.Opaque }) {
		for _, server := range plan.APIServers(asked.Instances) {
			if !x.env.Unconfirmed[server.Place] {
				course.Builds[server.Member] = fmt.Sprint(server.Release, server.Settings)
			}
		}
	}
	return course
}

// mayReconfigure is false for a step that is known to leave versions, settings, releases, CRDs, admission and APIServices alone.
func mayReconfigure(step plan.Step) bool {
	configures := func(object *unstructured.Unstructured) bool { return kube.IDOf(object).Configures() }
	switch manifests := cmp.Or(step.Apply, step.Delete); {
	case manifests != nil:
		return manifests.Fixture != "" || slices.ContainsFunc(manifests.Objects, configures)
	case step.Patch != nil:
		return evidence.IDOf(reports.Object{APIVersion: step.Patch.Object.APIVersion}).Configures()
	}
	return step.Assert == nil && step.Protect == nil && step.RollNodes == nil
}
