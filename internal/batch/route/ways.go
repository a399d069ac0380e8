package route

import (
	"slices"

	"github.com/switchback-k8s/switchback/reports"
)

// summarize draws only the conclusions that hold however the unknown hops would turn out.
func summarize(route *reports.Route) {
	safe := slices.DeleteFunc(slices.Clone(route.Hops), func(hop reports.Hop) bool { return hop.Safe != reports.Yes })
	possible := slices.DeleteFunc(slices.Clone(route.Hops), func(hop reports.Hop) bool { return hop.Safe == reports.No })
	route.Conclusive = len(safe) == len(possible)
	route.RequiredStops, route.OneWay, route.Unreachable = []reports.Stop{}, []reports.Pair{}, []reports.Pair{}
	for i, from := range route.Versions {
		for _, to := range route.Versions[i+1:] {
			pair := reports.Pair{From: from, To: to}
			if !reachable(possible, from, to) {
				route.Unreachable = append(route.Unreachable, pair)
			}
			if slices.ContainsFunc(safe, func(hop reports.Hop) bool { return hop.Pair == pair }) && !reachable(possible, to, from) {
				route.OneWay = append(route.OneWay, pair)
			}
			for _, stop := range route.Versions {
				if stop != from && stop != to && reachable(safe, from, to) && !reachable(possible, from, to, stop) {
					route.RequiredStops = append(route.RequiredStops, reports.Stop{Version: stop, Pair: pair})
				}
			}
		}
	}
}

// reachable reports whether some sequence of hops goes from one version to another, and through none of those to avoid.
func reachable(hops []reports.Hop, from, to string, avoid ...string) bool {
	reached := []string{from}
	for i := 0; i < len(reached); i++ {
		for _, hop := range hops {
			if hop.From == reached[i] && !slices.Contains(reached, hop.To) && !slices.Contains(avoid, hop.To) {
				reached = append(reached, hop.To)
			}
		}
	}
	return slices.Contains(reached, to)
}
