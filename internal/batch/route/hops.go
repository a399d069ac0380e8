package route

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge"
	"github.com/switchback-k8s/switchback/reports"
)

// installed is the number of the step after which a run's cluster is a fresh install.
func (s *Search) installed() int { return 2 + len(s.before) + len(s.after) }

// freshIn returns the fresh install that a run began with.
func (s *Search) freshIn(run *evidence.Run) *evidence.Twin {
	step := run.Steps[s.installed()-1]
	if step.Outcome != reports.Done {
		return &evidence.Twin{Gap: evidence.Quote(stopReason(run))}
	}
	return &evidence.Twin{
		State: step.State, ReadAtOnce: true, Gap: cmp.Or(step.Gaps[evidence.Census], step.Gaps[evidence.API], step.Gaps[evidence.Settled]),
	}
}

// fresh returns a fresh install of a version, from any run that has one.
func (s *Search) fresh(version int) *evidence.Twin {
	twin := &evidence.Twin{Gap: evidence.Quote("no run has installed " + s.versions[version].Version + " afresh")}
	for _, run := range s.runs {
		if run.from == version && run.evidence != nil && twin.Gap != "" {
			twin = s.freshIn(run.evidence)
		}
	}
	return twin
}

// stopReason says why a run did not reach its end.
func stopReason(run *evidence.Run) string {
	for _, step := range run.Steps {
		if step.Outcome == reports.Refused {
			why := "a component failed"
			if step.Refusal != nil {
				why = step.Refusal.Message + ": " + string(step.Refusal.Words)
			}
			return fmt.Sprintf("step %d (%s): %s", step.Number, step.Title, why)
		}
	}
	return cmp.Or(run.Failure, "the run was interrupted")
}

func (s *Search) isSafe(from, to int) bool { return s.hop(from, to).Safe == reports.Yes }

// hop judges a move. A move back counts from a cluster that was upgraded, as a real one would be, if that went well.
func (s *Search) hop(from, to int) reports.Hop {
	run, number := s.find(from, to), s.installed()+1
	if from > to && s.isSafe(to, from) {
		run, number = s.find(to, from), number+1
	}
	pair := reports.Pair{From: s.versions[from].Version, To: s.versions[to].Version}
	hop := reports.Hop{Pair: pair, Safe: reports.Unknown, Findings: []reports.Finding{}, Reason: "it was not run"}
	if run == nil || run.evidence == nil {
		return hop
	}
	if hop.Run = run.dir; !run.evidence.Steps[number-1].Observed() {
		hop.Reason = stopReason(run.evidence)
		return hop
	}
	// The path is cut after the hop. The traffic's history is of the whole run, and no release restarts an apiserver.
	cut := *run.evidence
	cut.Steps, cut.Twin, cut.Traffic, cut.Failure, cut.Interrupted = cut.Steps[:number], s.fresh(to), nil, "", false
	if cut.Steps[number-1].Outcome == reports.Refused {
		cut.Twin = nil
	}
	result := judge.Run(&cut)
	hop.Findings = slices.DeleteFunc(result.Findings, func(f reports.Finding) bool { return f.Step < number || f.Severity == reports.Note })
	unchecked := slices.IndexFunc(result.Checks, func(c reports.Check) bool {
		return c.Status != reports.Checked && !strings.HasPrefix(c.Rule, "traffic/")
	})
	switch {
	case len(hop.Findings) > 0:
		hop.Safe, hop.Reason = reports.No, ""
	case unchecked >= 0:
		hop.Reason = strings.Join(result.Checks[unchecked].Missing, "; ")
	default:
		hop.Safe, hop.Reason = reports.Yes, ""
	}
	return hop
}

// Report sums up the runs so far, for files that will be in a folder.
func (s *Search) Report(folder string) *reports.Route {
	route := &reports.Route{APIVersion: reports.APIVersion, Kind: "Route", Scenario: s.scenario.Name, Release: s.versions[0].Name}
	for _, release := range s.versions {
		route.Versions = append(route.Versions, release.Version)
	}
	for _, run := range s.runs {
		if run.evidence != nil {
			route.Clusters++
		}
	}
	for _, pair := range s.pairs() {
		route.Hops = append(route.Hops, s.hop(pair[0], pair[1]))
	}
	for _, pair := range s.pairs() {
		route.Hops = append(route.Hops, s.hop(pair[1], pair[0]))
	}
	folder, _ = filepath.Abs(folder) // If it fails, the runs keep their absolute paths.
	for i, hop := range route.Hops {
		if relative, err := filepath.Rel(folder, hop.Run); err == nil {
			route.Hops[i].Run = filepath.ToSlash(relative)
		}
	}
	summarize(route)
	return route
}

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
