package rules_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/reports"
)

// namesInSource returns, sorted, what a pattern's group matches in this package's files.
func namesInSource(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := fs.Glob(os.DirFS("."), "*.go")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(source, -1) {
			names = append(names, string(match[1]))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestEveryRuleIsListedOnceAndHasATable(t *testing.T) {
	listed := slices.Sorted(slices.Values(rules.Names()))
	if declared := namesInSource(t, `= Rule\{\s*Name: +"([^"]+)"`); !slices.Equal(listed, declared) {
		t.Errorf("All has %v, but the files declare %v", listed, declared)
	}
	tested := namesInSource(t, `\tcheck\(t, "([^"]+)"`)
	for _, name := range listed {
		if !slices.Contains(tested, name) {
			t.Errorf("%s has no table: give it one with check", name)
		}
	}
}

func TestEveryRuleIsDocumented(t *testing.T) {
	for _, rule := range rules.All() {
		for what, fine := range map[string]bool{
			"a name such as family/rule": regexp.MustCompile(`^[a-z]+/[a-z-]+$`).MatchString(rule.Name),
			"a severity": slices.Contains([]reports.Severity{reports.Note, reports.Warning, reports.Error},
				rule.Severity),
			"a summary of one line, with no stop": rule.Summary != "" && !strings.Contains(rule.Summary, "\n") &&
				!strings.HasSuffix(rule.Summary, "."),
			"a headline of a few words":   rule.Headline != "" && len(rule.Headline) < 50,
			"a doc in whole sentences":    strings.HasSuffix(rule.Doc, "."),
			"a remedy in whole sentences": strings.HasSuffix(rule.Remedy, "."),
			"a unit":                      rule.Judge(newPath(1).Run).Unit != "",
		} {
			if !fine {
				t.Errorf("%s needs %s", rule.Name, what)
			}
		}
	}
}

func TestARuleThatExaminedNothingOfAWreckSaysSo(t *testing.T) {
	p := newPath(1)
	p.now.State, p.now.Changes = evidence.State{}, nil
	p.now.Restarts, p.now.Moves = true, true
	p.lack(evidence.Settled, evidence.Processes, evidence.Census, evidence.Canaries)
	for _, rule := range rules.All() {
		if outcome := rule.Judge(p.Run); len(outcome.Findings) > 0 || outcome.Examined == 0 && len(outcome.Gaps) == 0 {
			t.Errorf("%s gives %+v", rule.Name, outcome)
		}
	}
}
