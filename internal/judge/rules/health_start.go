package rules

import (
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var healthStart = Rule{
	Name: "health/start", Severity: reports.Error, Blocks: true,
	Headline: "a component does not start or stay up",
	Summary:  "a component did not start, or died",
	Doc: `Every component must become ready within deadlines.start, on the data and with the settings that the path gives it, and must
then keep running, even where a kubelet would start it again. When a controller-manager or scheduler fails, the rest of the step's
control plane is still moved, so that a worse fault shows too.

A release's controller may exit once in a step, while the traffic finds an apiserver away or just afterwards. It is started again, and
must then stay up for 30 seconds.

The finding quotes the end of the component's log. A failure that the log puts down to the host, such as a full disk or a port in use,
is a failure of the environment and no finding.`,
	Remedy: "Read the component's log in the run's folder. If stored objects became unreadable too, that is the likely cause. " +
		"Signal 9 comes from outside, most often from a host that is out of memory.",
	unit: "steps",
	check: func(q *pass) {
		for _, step := range q.observed() {
			q.examined++
			for _, failure := range step.Failures {
				seen := q.event(step.Number, noObject, "%s (%s) %s", failure.Place, failure.Version, failure.Cause)
				seen.output = failure.LogTail
				if release, is := strings.CutPrefix(string(failure.Component), evidence.ControllerOf("")); is {
					seen.source = fromRelease(release)
				}
			}
		}
	},
}
