package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var servicesAddress = Rule{
	Name: "services/address", Severity: reports.Error, edition: evidence.WithOutlook,
	Headline: "Service addresses change or collide",
	Summary:  "a Service's cluster IP or node port changed, is shared with another, or can be given out again",
	Doc: `Clients, firewalls and load balancers keep a Service's addresses. After a step under test each must be the same, unless the
manifest now pins another, and after any step no two Services may share one.

After a restart, and with several members after any change to a Service, each member is also asked to give a new Service the addresses
of the five oldest and the five newest. It must refuse.`,
	Remedy: "Update the Service in place, and do not delete and recreate it. Or pin spec.clusterIP and nodePort in its manifest.",
	unit:   "Services",
	check: func(q *pass) {
		const allocators = "The apiservers do not agree on what is allocated. Give all the same Service ranges and feature gates, " +
			"and create no Service while they differ."
		q.follow(evidence.Addresses, func(s *evidence.Step) evidence.Answers { return s.Addresses }, func(o onset) {
			o.Detail = list(o.Fields)
			q.event(o.step.Number, o.Object, "an address of %s was given out a second time on request", subject).remedy = allocators
		})
		for _, step := range q.answered() {
			holders := map[string]*evidence.Object{}
			for _, service := range step.Objects {
				if service.Service == nil {
					continue
				}
				q.examined++
				for _, name := range slices.Sorted(maps.Keys(service.Service.Addresses)) {
					address := service.Service.Addresses[name]
					if other := holders[address]; other != nil && other != service {
						q.state(step.Number, service.Reported(fmt.Sprintf("its %s is also that of %s", name, other.ID)),
							"%s shares an address, "+
								"so connections reach the wrong pods", subject).remedy = "Recreate one of the two. " + allocators
					}
					holders[address] = service
				}
			}
		}
		wanted := wantedIndex{}
		q.transitions(func(before, step *evidence.Step) {
			for _, was := range before.Objects {
				now := q.view(step).Named(was.ID)
				if was.Service == nil || now == nil || now.Service == nil {
					continue
				}
				var moved []string
				for _, name := range slices.Sorted(maps.Keys(was.Service.Addresses)) {
					from, to := was.Service.Addresses[name], now.Service.Addresses[name]
					if to != "" && to != from && !slices.Contains(wanted.at(step)[was.ID].Stated.Addresses, to) {
						moved = append(moved, fmt.Sprintf("%s from %s to %s", name, from, to))
					}
				}
				if len(moved) > 0 {
					q.event(step.Number, now.Reported(list(moved)), "%s has new addresses, so clients of the old ones fail", subject)
				}
			}
		})
	},
}
