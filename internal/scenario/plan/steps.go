package plan

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// StepNumber returns the number of the step that has the given id or number, and whether the plan has one.
func (p *Plan) StepNumber(idOrNumber string) (int, bool) {
	for _, step := range p.Steps {
		if idOrNumber != "" && step.ID == idOrNumber || strconv.Itoa(step.Number) == idOrNumber {
			return step.Number, true
		}
	}
	return 0, false
}

// NoSuchStep says why StepNumber found none.
func (p *Plan) NoSuchStep(idOrNumber string) string {
	var ids []string
	for _, step := range p.Steps {
		if step.ID != "" {
			ids = append(ids, step.ID)
		}
	}
	if _, err := strconv.Atoi(idOrNumber); err == nil || len(ids) == 0 {
		return fmt.Sprintf("there is no step %q: steps count from 1, the start of the cluster, to %d", idOrNumber, len(p.Steps))
	}
	return fmt.Sprintf("no step has the id %q%s", idOrNumber, suggest.Try(idOrNumber, ids))
}

func (p *Plan) checkMatchers(mistakes *Mistakes) {
	check := func(list string, matchers []scenario.Matcher) {
		for i, matcher := range matchers {
			if _, ok := p.StepNumber(matcher.Step); !ok && matcher.Step != "" {
				mistakes.Addf(p.Scenario.Origin.Locate("expect", list, strconv.Itoa(i), "step"), "%s", p.NoSuchStep(matcher.Step))
			}
		}
	}
	check("findings", p.Scenario.Expect.Findings)
	check("allowed", p.Scenario.Expect.Allowed)
	check("absent", p.Scenario.Expect.Absent)
}

// stopAfter cuts the path short. The plan gets a copy of the scenario that expects only what the shorter path can give.
func (p *Plan) stopAfter(idOrNumber string, mistakes *Mistakes) {
	last, ok := p.StepNumber(idOrNumber)
	if !ok {
		mistakes.Addf(yamlfile.Position{File: p.Scenario.Origin.Locate().File}, "--until: %s", p.NoSuchStep(idOrNumber))
		return
	}
	if last == len(p.Steps) {
		return
	}
	p.Steps = p.Steps[:last]
	reached := func(matchers []scenario.Matcher) []scenario.Matcher {
		return slices.DeleteFunc(slices.Clone(matchers), func(matcher scenario.Matcher) bool {
			_, ok := p.StepNumber(matcher.Step)
			return !ok && matcher.Step != ""
		})
	}
	whole := p.Scenario.Expect
	expect := scenario.Expect{Allowed: reached(whole.Allowed)}
	// Whether a finding is resolved is known only at the end of the whole path.
	expect.Absent = slices.DeleteFunc(reached(whole.Absent), func(matcher scenario.Matcher) bool { return matcher.Resolved != nil })
	for i := range expect.Allowed {
		expect.Allowed[i].Resolved = nil
	}
	for _, matcher := range reached(whole.Findings) {
		if matcher.Resolved = nil; matcher.Step == "" {
			expect.Allowed = append(expect.Allowed, matcher)
		} else {
			expect.Findings = append(expect.Findings, matcher)
		}
	}
	shorter := *p.Scenario
	shorter.Expect = expect
	p.Scenario = &shorter
}
