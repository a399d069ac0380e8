package rules

import (
	"maps"
	"slices"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var servicesNoEndpoints = Rule{
	Name: "services/no-endpoints", Severity: reports.Error, edition: evidence.WithOutlook,
	Headline: "Services lose their endpoints",
	Summary:  "a Service, or one of its ports, had ready endpoints and has none",
	Doc: `After a step under test, or one that empties nodes for which others were added, each port of a Service that had ready endpoints
must still have some. They are counted from the Ready pods that the selector matches, and that have the port if it is named; for a
Service without a selector, from its EndpointSlices.

Exempt are a Service that its release has dropped, one whose pods were a Job's, and one whose workloads a manifest or a custom resource
scales to zero. A workload that is short of pods is left to workloads/unavailable.`,
	Remedy: "Make the Service's spec.selector and targetPort match the pods of the new version, at the same time.",
	unit:   "Services",
	check: func(q *pass) {
		wanted := wantedIndex{}
		// lost holds, for each Service, the ports that a step under test has left without endpoints.
		lost := map[evidence.ID][]string{}
		for _, step := range q.answered(evidence.Settled) {
			if step.Number == 1 || step.Gaps[evidence.API]+step.Gaps[evidence.Settled] != "" {
				continue
			}
			before, still := q.Steps[step.Number-2], map[evidence.ID][]string{}
			replaces := len(q.successors(step)) > 0
			for _, service := range step.Objects {
				if service.Service == nil || !service.Deleting.IsZero() {
					continue
				}
				q.examined++
				was := q.view(before).Named(service.ID)
				dropped := wanted.at(before)[service.ID].UID != "" && wanted.at(step)[service.ID].UID == ""
				blamed := (replaces || q.mustPreserve(step)) && !dropped && was != nil && was.Service != nil &&
					!emptiedOtherwise(q, before, step, was, wanted.at(step))
				for _, port := range slices.Sorted(maps.Keys(service.Service.Ready)) {
					if service.Service.Ready[port] == 0 &&
						(slices.Contains(lost[service.ID], port) || blamed && hadEndpoints(was.Service, service.Service, port)) {
						still[service.ID] = append(still[service.ID], port)
					}
				}
				if ports := still[service.ID]; len(ports) > 0 {
					detail := phrase.Join(": ", phrase.Optional("port ", list(ports)), service.Service.Why)
					seen := q.state(step.Number, service.Reported(detail),
						"%s has lost all its ready endpoints, so connections to it fail", subject)
					if replaces {
						seen.remedy = "Give its pods a controller, and a selector and tolerations that fit the new nodes."
					}
					if seen.output = q.warningsAbout(step, service); hasEndpoints(service.Service) {
						seen.message = "a port of " + seen.message
					}
				}
			}
			lost = still
		}
	},
}

// hadEndpoints takes a new port to be owed some only if the Service as a whole has lost them.
func hadEndpoints(was, now *evidence.Service, port string) bool {
	if count, known := was.Ready[port]; known {
		return count > 0
	}
	return hasEndpoints(was) && !hasEndpoints(now)
}

func hasEndpoints(service *evidence.Service) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(service.Ready)), func(count int) bool { return count > 0 })
}

// emptiedOtherwise reports whether all the pods behind a Service went for a reason that is asked for, or another rule's.
func emptiedOtherwise(q *pass, before, step *evidence.Step, service *evidence.Object, wanted map[evidence.ID]evidence.Wanted) bool {
	workloads := workloadsBehind(q.view(before), service)
	return len(workloads) > 0 && !slices.ContainsFunc(workloads, func(workload *evidence.Object) bool {
		now, stated := q.view(step).WithUID(workload.UID), wanted[workload.ID].Stated.Replicas
		short := now != nil && now.Replicas != nil && now.Replicas.Ready == 0 && now.Replicas.Wanted > 0
		asked := stated != nil && *stated == 0 ||
			now != nil && now.Replicas != nil && now.Replicas.Wanted == 0 && ownerRespecified(q, before, step, workload)
		return !workload.Is("batch", "Job") && !short && !asked
	})
}
