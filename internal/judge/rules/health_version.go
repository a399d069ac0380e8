package rules

import (
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var healthVersion = Rule{
	Name: "health/version", Severity: reports.Error,
	Headline: "the wrong version runs",
	Summary:  "what runs is not the version that the step asked for",
	Doc: `After every step each running process is asked for its version: etcd, apiservers, controller-managers, schedulers and kubelets.
Files, images and manifests are never taken as proof, since a binary can be replaced while the old process runs on.

Where the path names only a minor, any patch of it will do.`,
	Remedy: "Restart the process, and check that the upgrade replaced the binary that it is started from.",
	unit:   "processes",
	check: func(q *pass) {
		for _, step := range q.having(evidence.Processes) {
			if len(step.Processes) == 0 {
				q.addGap(step.Number, "no process was asked for its version")
			}
			for _, process := range step.Processes {
				if process.Running == "" {
					q.addGap(step.Number, "%s did not tell its version: %s", process.Name, process.Problem)
					continue
				}
				q.examined++
				if process.Asked != "" && process.Running != process.Asked && !strings.HasPrefix(process.Running, process.Asked+".") {
					seen := q.state(step.Number, noObject, "%s runs %s, not %s", process.Name, process.Version(), process.Asked)
					if release, is := strings.CutPrefix(process.Name, "release "); is {
						seen.source = fromRelease(release)
					}
				}
			}
		}
	},
}
