// Package bisect finds where in a list of versions a finding appears or disappears.
package bisect

import (
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/report/compare"
	"github.com/switchback-k8s/switchback/reports"
)

// Target picks the errors and warnings to look for. Its zero fields match anything, and Rule may be a group such as "storage".
type Target struct{ Rule, Kind, Namespace, Name string }

// MatchesRule reports whether a rule is looked for.
func (t Target) MatchesRule(name string) bool {
	return t.Rule == "" || name == t.Rule || strings.HasPrefix(name, t.Rule+"/")
}

func (t Target) excludes(o reports.Object) bool {
	return t.Kind != "" && !strings.EqualFold(t.Kind, o.Kind) ||
		t.Namespace != "" && t.Namespace != o.Namespace ||
		t.Name != "" && t.Name != o.Name
}

func (t Target) pick(findings []reports.Finding) []reports.BriefFinding {
	var picked []reports.BriefFinding
	for _, f := range compare.Brief(findings) {
		f.Objects = slices.DeleteFunc(f.Objects, t.excludes)
		if f.Severity != reports.Note && t.MatchesRule(f.Rule) && (len(f.Objects) > 0 || t == Target{Rule: t.Rule}) {
			picked = append(picked, f)
		}
	}
	return picked
}

// Try runs the scenario at the version with that index. The folder is for the report.
type Try func(index int) (result *reports.Result, folder string, err error)

type search struct {
	versions []string
	target   Target
	try      Try
	results  map[int]*reports.Result
	trials   map[int]reports.Trial
}

// Search runs both ends, and then halves the list for each finding that only one of them has. It runs no version twice.
// Even with an error it returns what it has learnt.
func Search(versions []string, target Target, try Try) (*reports.Bisection, error) {
	s := &search{versions, target, try, map[int]*reports.Result{}, map[int]reports.Trial{}}
	b := &reports.Bisection{
		APIVersion: reports.APIVersion, Kind: "Bisection", Versions: versions,
		Trials: []reports.Trial{}, Turns: []reports.Turn{}, Throughout: []reports.BriefFinding{},
	}
	err := s.fill(b)
	b.Conclusive = b.Conclusive && err == nil
	for _, index := range slices.Sorted(maps.Keys(s.trials)) {
		b.Trials = append(b.Trials, s.trials[index])
	}
	return b, err
}

func (s *search) fill(b *reports.Bisection) error {
	last := len(s.versions) - 1
	for _, end := range []int{0, last} {
		if err := s.run(end); err != nil {
			return err
		}
	}
	oldest, newest := s.target.pick(s.results[0].Findings), s.target.pick(s.results[last].Findings)
	b.Conclusive = s.results[0].Conclusive && s.results[last].Conclusive
	for _, f := range oldest {
		if compare.Occurs(f, newest) {
			b.Throughout = append(b.Throughout, f)
		}
	}
	for _, f := range slices.Concat(compare.Subtract(oldest, newest), compare.Subtract(newest, oldest)) {
		if s.has(0, f) == reports.Unknown || s.has(last, f) == reports.Unknown {
			b.Conclusive = false
			continue
		}
		turn, err := s.halve(f)
		if err != nil {
			return err
		}
		b.Turns, b.Conclusive = append(b.Turns, turn), b.Conclusive && len(turn.Unknown) == 0
	}
	return nil
}

func (s *search) run(index int) error {
	if s.results[index] != nil {
		return nil
	}
	result, folder, err := s.try(index)
	if result != nil {
		s.results[index], s.trials[index] = result, reports.Trial{Version: s.versions[index], Verdict: result.Verdict, Folder: folder}
	}
	return err
}

// has takes a finding for absent only if its rule had all its evidence, and its step was taken.
func (s *search) has(index int, f reports.BriefFinding) reports.Possibility {
	r := s.results[index]
	checked := slices.ContainsFunc(r.Checks, func(c reports.Check) bool { return c.Rule == f.Rule && c.Status == reports.Checked })
	taken := slices.ContainsFunc(r.Steps, func(step reports.Step) bool { return step.Number == f.Step && step.Outcome == reports.Done })
	switch {
	case compare.Occurs(f, compare.Brief(r.Findings)):
		return reports.Yes
	case checked && taken:
		return reports.No
	}
	return reports.Unknown
}

// halve skips the versions that cannot tell, as git bisect skip does.
func (s *search) halve(f reports.BriefFinding) (reports.Turn, error) {
	low, high, atFirst := 0, len(s.versions)-1, s.has(0, f)
	for {
		var open []int
		for i := low + 1; i < high; i++ {
			if s.results[i] == nil || s.has(i, f) != reports.Unknown {
				open = append(open, i)
			}
		}
		if len(open) == 0 {
			turn := reports.Turn{Finding: f, Appears: atFirst == reports.No, Before: s.versions[low], At: s.versions[high]}
			turn.Unknown = append(turn.Unknown, s.versions[low+1:high]...)
			return turn, nil
		}
		next := open[len(open)/2]
		if known := slices.IndexFunc(open, func(i int) bool { return s.results[i] != nil }); known >= 0 {
			next = open[known]
		}
		if err := s.run(next); err != nil {
			return reports.Turn{}, err
		}
		if found := s.has(next, f); found == atFirst {
			low = next
		} else if found != reports.Unknown {
			high = next
		}
	}
}
