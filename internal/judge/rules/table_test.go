package rules_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/reports"
)

// example is a path, and all that one rule must make of it.
type example struct {
	name string
	// members is 1 if left out.
	members int
	path    func(p *path)
	want    []finding
	// already is what it must list as preexisting.
	already []finding
	// gaps lists the steps for which the rule must say that it lacks evidence.
	gaps []int
}

// finding describes a reports.Finding.
type finding struct {
	// steps is such as "2" or "2-3".
	steps string
	// objects is such as "Pod shop/a, Pod shop/b".
	objects string
	// says is a part of the message, the output or an object's detail.
	says     string
	resolved bool
	// severity is the rule's if left out.
	severity reports.Severity
	// origin is such as "scenario" or "release op". It is not compared if left out.
	origin string
}

// check runs a rule's table, which must show it both firing and silent. It fails on missing and on surplus findings and gaps.
func check(t *testing.T, name string, examples []example) {
	t.Helper()
	rule := rules.All()[slices.Index(rules.Names(), name)]
	if !slices.ContainsFunc(examples, func(e example) bool { return len(e.want) > 0 }) ||
		!slices.ContainsFunc(examples, func(e example) bool { return len(e.want)+len(e.already)+len(e.gaps) == 0 }) {
		t.Errorf("%s needs an example in which it fires, and one in which it is silent", name)
	}
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			p := newPath(cmp.Or(e.members, 1))
			e.path(p)
			outcome := rule.Judge(p.Run)
			compareFindings(t, rule, outcome.Findings, e.want)
			compareFindings(t, rule, outcome.Preexisting, e.already)
			var gaps []int
			for _, gap := range outcome.Gaps {
				gaps = append(gaps, gap.Step)
			}
			if slices.Sort(gaps); !slices.Equal(slices.Compact(gaps), e.gaps) {
				t.Errorf("gaps are %v, want them in steps %v", outcome.Gaps, e.gaps)
			}
			if len(outcome.Findings) > 0 && outcome.Examined == 0 {
				t.Error("the rule found something, but says that it examined nothing")
			}
		})
	}
}

func compareFindings(t *testing.T, rule rules.Rule, got []reports.Finding, want []finding) {
	t.Helper()
	var surplus []finding
	for _, f := range got {
		surplus = append(surplus, describe(f))
	}
	for _, w := range want {
		w.severity = cmp.Or(w.severity, rule.Severity)
		i := slices.IndexFunc(surplus, func(f finding) bool {
			says := strings.Contains(f.says, w.says)
			f.says, w.origin = w.says, cmp.Or(w.origin, "any")
			if w.origin == "any" {
				f.origin = w.origin
			}
			return says && f == w
		})
		if i < 0 {
			t.Errorf("missing finding %+v", w)
			continue
		}
		surplus = slices.Delete(surplus, i, i+1)
	}
	for _, f := range surplus {
		t.Errorf("surplus finding %+v", f)
	}
}

func describe(f reports.Finding) finding {
	steps := fmt.Sprint(f.Step)
	if f.LastStep != f.Step {
		steps = fmt.Sprintf("%d-%d", f.Step, f.LastStep)
	}
	var objects []string
	says := []string{f.Message, f.Output}
	for _, object := range f.Objects {
		objects, says = append(objects, object.String()), append(says, object.Detail)
	}
	return finding{
		steps: steps, objects: strings.Join(objects, ", "), says: strings.Join(says, " | "), resolved: f.Resolved, severity: f.Severity,
		origin: strings.TrimSpace(string(f.Origin) + " " + f.Release),
	}
}
