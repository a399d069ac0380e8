// Package route tries the hops between the versions of a release, and works out the safe ways between them.
//
// It builds no twins. Each run begins with a fresh install of one version, and that state is the twin of every hop
// which arrives at that version. A hop back shares a run with the hop forward, unless that one did damage.
package route

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// Search decides which runs to make, and collects what they show.
type Search struct {
	scenario *scenario.Scenario
	// versions are in the order to be tried, the oldest first.
	versions []*scenario.Release
	// before are the steps that precede the first install, and after those that then put it to use.
	before, after []scenario.Step
	runs          []*Run
}

// Run is a fresh install of a version, and a hop to another.
type Run struct {
	Name     string
	Scenario *scenario.Scenario
	// Twin is for the runner's option of that name.
	Twin func(*evidence.Run) *evidence.Twin

	from, to int
	// dir and evidence are set once it is over.
	dir      string
	evidence *evidence.Run
}

// New takes the versions of a release from a planned scenario. The name may be empty if it has only one release.
// Without versions, all are tried, in the order in which the scenario installs them.
func New(p *plan.Plan, name string, versions []string) (*Search, error) {
	name, err := chooseRelease(p, name)
	if err != nil {
		return nil, err
	}
	s := &Search{scenario: p.Scenario}
	var known []string
	installs, steps := map[string]*scenario.Release{}, 0
	for _, step := range p.Steps[1:] {
		switch release := step.Release; {
		case release != nil && release.Name == name:
			if steps++; !release.Uninstall && step.ExpectRefusal == "" && installs[release.Version] == nil {
				known, installs[release.Version] = append(known, release.Version), release
			}
		case steps == 0:
			s.before = append(s.before, p.Scenario.Steps[step.Number-2])
		case steps == 1 && step.Apply != nil && step.ExpectRefusal == "":
			s.after = append(s.after, step.Step)
		}
	}
	if len(versions) == 0 {
		versions = known
	}
	for i, version := range versions {
		if installs[version] == nil {
			return nil, fmt.Errorf("%s installs no version %q of %s%s", p.Scenario.Name, version, name, suggest.Try(version, known))
		}
		if slices.Contains(versions[:i], version) {
			return nil, fmt.Errorf("version %s is listed twice: keep one", version)
		}
		s.versions = append(s.versions, standalone(*installs[version], i))
	}
	if len(versions) < 2 {
		return nil, fmt.Errorf("a route needs two versions or more, and there is only %s of %s: name another, with a release step for it",
			cmp.Or(strings.Join(versions, ""), "none"), name)
	}
	return s, nil
}

func chooseRelease(p *plan.Plan, name string) (string, error) {
	var names []string
	for _, release := range p.Steps[len(p.Steps)-1].After.Releases() {
		names = append(names, release.Name)
	}
	switch {
	case len(names) == 0:
		return "", errors.New(p.Scenario.Name + " has no release step: give it one for each version")
	case name == "" && len(names) > 1:
		return "", fmt.Errorf("%s has the releases %s: choose one with --name", p.Scenario.Name, strings.Join(names, ", "))
	case name != "" && !slices.Contains(names, name):
		return "", fmt.Errorf("%s has no release %q%s", p.Scenario.Name, name, suggest.Try(name, names))
	}
	return cmp.Or(name, names[0]), nil
}

// standalone makes a version that takes nothing over from the one before, and has an object that no other has.
// Plain manifests without prune get none, as nobody claims to collect it.
func standalone(release scenario.Release, index int) *scenario.Release {
	release.Controller.Given, release.VersionProbe.Given = true, true
	if release.Helm != nil || release.Command != nil || release.Prune {
		release.Marker = fmt.Sprintf("switchback-marker-%d", index+1)
	}
	return &release
}

// Next returns the runs to make now, which may go side by side. Call it again once they are recorded, until it returns none.
func (s *Search) Next() []*Run {
	made, last := len(s.runs), len(s.versions)-1
	switch {
	case made == 0:
		for _, pair := range s.pairs() {
			s.add(pair[0], pair[1])
		}
	case s.find(last, 0) == nil:
		// No run has started from the last version yet. The longest way back is the likeliest to need a run of its own.
		s.add(last, 0)
	default:
		for _, pair := range s.pairs() {
			if from, to := pair[0], pair[1]; !s.isSafe(from, to) && s.find(to, from) == nil {
				s.add(to, from)
			}
		}
	}
	return s.runs[made:]
}

// pairs returns the indexes of each version with each later one.
func (s *Search) pairs() (pairs [][2]int) {
	for from := range s.versions {
		for to := from + 1; to < len(s.versions); to++ {
			pairs = append(pairs, [2]int{from, to})
		}
	}
	return pairs
}

var unsafeInName = regexp.MustCompile(`[^\w.-]`)

// add plans a run. One to a later version also comes back.
func (s *Search) add(from, to int) {
	stops, fresh := []int{from, to}, s.fresh(to)
	twin := func(*evidence.Run) *evidence.Twin { return fresh }
	if from < to {
		stops, twin = append(stops, from), s.freshIn
	}
	path := *s.scenario
	path.Name, path.Steps, path.Expect = path.Name+"-route", slices.Clone(s.before), scenario.Expect{}
	var names []string
	for i, stop := range stops {
		names, path.Steps = append(names, s.versions[stop].Version), append(path.Steps, scenario.Step{Release: s.versions[stop]})
		if i == 0 {
			path.Steps = append(path.Steps, s.after...)
		}
	}
	path.Origin.Variant = unsafeInName.ReplaceAllString(strings.Join(names, "-to-"), "_")
	s.runs = append(s.runs, &Run{Name: strings.Join(names, " → "), Scenario: &path, Twin: twin, from: from, to: to})
}

// Record reads the evidence of a run that is over.
func (r *Run) Record(dir string) (err error) {
	r.dir = dir
	r.evidence, err = evidence.Load(dir)
	return err
}

func (s *Search) find(from, to int) *Run {
	if i := slices.IndexFunc(s.runs, func(r *Run) bool { return r.from == from && r.to == to }); i >= 0 {
		return s.runs[i]
	}
	return nil
}
