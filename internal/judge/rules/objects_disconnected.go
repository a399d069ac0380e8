package rules

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var objectsDisconnected = Rule{
	Name: "objects/disconnected", Severity: reports.Error, edition: evidence.WithOutlook,
	Headline: "objects lose their target",
	Summary:  "an Ingress or a route names a Service or port that is gone; a warning for an autoscaler's target",
	Doc: `Nothing validates the backends of an Ingress or a Gateway API route, or the target of a HorizontalPodAutoscaler. The rule fires
when one led somewhere before a step under test and no longer does, or when such a step changes an object whose targets all existed so
that one does not.`,
	Remedy: "Change the reference at the same time, or keep the old name beside the new one for a release.",
	unit:   "links",
	check: func(q *pass) {
		// broken holds, for each object, the links that a step under test has broken.
		broken := map[evidence.ID][]evidence.Link{}
		for _, step := range q.answered() {
			if step.Number == 1 || step.Gaps[evidence.API] != "" {
				continue
			}
			was, preserves, still := q.view(q.Steps[step.Number-2]), q.mustPreserve(step), map[evidence.ID][]evidence.Link{}
			for _, object := range step.Objects {
				var names []string
				for _, link := range object.Links {
					q.examined++
					if !leads(q.view(step), link) &&
						(slices.Contains(broken[object.ID], link) || preserves && worked(was, object.ID, link)) {
						still[object.ID] = append(still[object.ID], link)
						names = append(names, link.String()+phrase.Optional(" port ", link.Port))
					}
				}
				if len(names) == 0 || !object.Deleting.IsZero() {
					continue
				}
				seen := q.state(step.Number, object.Reported(few(names)), "%s names a backend that is gone, so its requests fail", subject)
				if seen.output = q.warningsAbout(step, object); object.Group == "autoscaling" {
					seen.severity, seen.message = reports.Warning, subject+" names a workload that is gone, so it scales nothing"
				}
			}
			broken = still
		}
	},
}

func leads(view *evidence.View, link evidence.Link) bool {
	target := view.Named(link.ID)
	return target != nil && (link.Port == "" || target.Service == nil || target.Service.Ready == nil ||
		slices.Contains(target.Service.Ports, link.Port))
}

// worked reports whether an object had a link that led somewhere, or if it did not have that one, whether all of its links did.
func worked(view *evidence.View, id evidence.ID, link evidence.Link) bool {
	object := view.Named(id)
	if object == nil || slices.Contains(object.Links, link) {
		return object != nil && leads(view, link)
	}
	return len(object.Links) > 0 && !slices.ContainsFunc(object.Links, func(other evidence.Link) bool { return !leads(view, other) })
}
