package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// TestViolationsBecomeFindings uses storage/undecodable, though the gathering is the same for every rule.
func TestViolationsBecomeFindings(t *testing.T) {
	// steps makes one step for each word. Its letters are the objects that show the cause; "?" is a gap, and "!" ends the run.
	steps := func(words ...string) func(*path) {
		return func(p *path) {
			p.create("toys.test/v1 Gadget a")
			p.create("toys.test/v1 Gadget b")
			for i, word := range words {
				if i > 0 {
					p.step()
				}
				for _, letter := range word {
					switch letter {
					case '?':
						p.lack(evidence.API)
					case '!':
						p.now.Outcome = reports.Aborted
					default:
						p.unreadable(1, "Gadget "+string(letter))
					}
				}
			}
		}
	}
	const a, b, both = "Gadget a", "Gadget b", "Gadget a, Gadget b"
	check(t, "storage/undecodable", []example{
		{name: "never seen", path: steps("", "")},
		{name: "one cause is one finding", path: steps("", "ab", "ab"), want: []finding{{steps: "2-3", objects: both}}},
		{name: "it comes back", path: steps("a", "", "a"), want: []finding{
			{steps: "1", objects: a, resolved: true}, {steps: "3", objects: a},
		}},
		{name: "objects that begin apart", path: steps("a", "ab"), want: []finding{{steps: "1-2", objects: a}, {steps: "2", objects: b}}},
		{name: "only one is resolved", path: steps("ab", "b"), want: []finding{
			{steps: "1", objects: a, resolved: true}, {steps: "1-2", objects: b},
		}},
		{name: "resolved one after the other", path: steps("ab", "b", ""), want: []finding{{steps: "1-2", objects: both, resolved: true}}},
		{name: "a gap does not split it", path: steps("a", "?", "a"), want: []finding{{steps: "1-3", objects: a}}, gaps: []int{2}},
		{name: "a gap does not resolve it", path: steps("a", "?"), want: []finding{{steps: "1", objects: a}}, gaps: []int{2}},
		{name: "partial evidence still counts", path: steps("a?", ""), want: []finding{{steps: "1", objects: a, resolved: true}},
			gaps: []int{1}},
		{name: "a step that was cut short says nothing", path: steps("a", "b!"), want: []finding{{steps: "1", objects: a}}},
	})
}
