package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/reports"
)

// cause is what several findings have in common, in however many runs: one rule, with one remedy.
type cause struct {
	// ID is an anchor on the move's page.
	ID string
	// Finding is the first of them.
	reports.Finding
	Notes     []reports.PublisherNote
	sightings []sighting
	move      *move
}

// sighting is a finding in its run.
type sighting struct {
	reports.Finding
	leg    *leg
	anchor string
	// notes are positions among the matrix's, and title is from the first that has one.
	notes []int
	title string
}

var ruleNamed = sync.OnceValue(func() map[string]rules.Rule {
	named := map[string]rules.Rule{noWayBack.Name: noWayBack}
	for _, rule := range rules.All() {
		named[rule.Name] = rule
	}
	return named
})

// noWayBack lets the answer of --rollback-check stand among the findings of the way back.
var noWayBack = rules.Rule{
	Name: "rollback check", Headline: "the earlier version cannot read or serve all the data",
	Summary: "the earlier apiserver was started on a copy of the upgraded cluster's data",
	Remedy:  "Export and delete these objects first, or go back by restoring a snapshot from before the upgrade.",
}

func sightingsOf(m *move, notes []reports.PublisherNote) (all []sighting) {
	for _, l := range m.Legs {
		if !l.Begun {
			continue
		}
		from, to := []string{m.From, l.release(m.From)}, []string{m.To, l.release(m.To)}
		for _, i := range l.findings {
			seen := sighting{Finding: l.result.Findings[i], leg: l, anchor: l.anchors[i]}
			for n, note := range notes {
				if note.Covers(from, to) && note.Matches(l.Backend, seen.Finding) {
					seen.notes, seen.title = append(seen.notes, n), cmp.Or(seen.title, note.Title)
				}
			}
			all = append(all, seen)
		}
		if back := l.result.Rollback; l.Trial == reports.No {
			all = append(all, sighting{leg: l, anchor: "brief", Finding: reports.Finding{
				Rule: noWayBack.Name, Severity: reports.Warning, Objects: back.Objects, Remedy: noWayBack.Remedy,
				Message: cmp.Or(back.Reason, noWayBack.Headline),
			}})
		}
	}
	return all
}

var (
	digits = regexp.MustCompile(`\d+`)
	// stepClause is the part of a message that holds for one run alone.
	stepClause = regexp.MustCompile(`, (and )?which step \d+ made \(.*\)$`)
)

// kinship is the same for findings of one cause. Without objects, only the words tell one error from another:
// the innermost of the errors that a tool has wrapped, or failing that the message.
func kinship(f reports.Finding) string {
	what := ""
	if len(f.Objects) == 0 && f.Severity != reports.Note {
		wrapped := strings.Split(strings.TrimSpace(cmp.Or(f.Output, f.Message)), ": ")
		what = digits.ReplaceAllString(wrapped[len(wrapped)-1], "")
	}
	return fmt.Sprintf("%q", []any{f.Rule, f.Severity, f.Release, f.Remedy, what})
}

// key takes a publisher's word for it that findings under one title have one cause.
func (s sighting) key() string {
	if s.title != "" {
		return fmt.Sprintf("%q", []any{s.Rule, s.Severity, s.title})
	}
	return kinship(s.Finding)
}

// causesOf puts first the errors that stopped a run, then the other errors, then the warnings.
func causesOf(m *move, notes []reports.PublisherNote) (causes, leftovers []*cause) {
	ids := names{}
	for _, same := range groupBy(sightingsOf(m, notes), sighting.key) {
		c := &cause{ID: ids.add("finding " + same[0].Rule), Finding: same[0].Finding, sightings: same, move: m}
		for i, note := range notes {
			if c.some(func(s sighting) bool { return slices.Contains(s.notes, i) }) {
				c.Notes = append(c.Notes, note)
			}
		}
		if c.Severity == reports.Note {
			leftovers = append(leftovers, c)
		} else {
			causes = append(causes, c)
		}
	}
	rank := func(c *cause) int {
		if c.Stops() {
			return -1
		}
		return slices.Index(severityOrder, c.Severity)
	}
	slices.SortStableFunc(causes, func(a, b *cause) int { return rank(a) - rank(b) })
	return causes, leftovers
}

func (c *cause) some(is func(sighting) bool) bool { return slices.ContainsFunc(c.sightings, is) }

// Stops reports whether it is an error of a step that was refused.
func (c *cause) Stops() bool {
	return c.Severity == reports.Error && c.some(func(s sighting) bool {
		return slices.ContainsFunc(s.leg.result.Steps, func(step reports.Step) bool {
			return step.Number == s.Step && step.Outcome == reports.Refused
		})
	})
}

// stays reports whether it left objects that were still there when the move was over.
func (c *cause) stays() bool {
	return c.some(func(s sighting) bool {
		return len(s.Objects) > 0 && (!s.Resolved || s.leg.lastStep > 0 && s.LastStep >= s.leg.lastStep)
	})
}

// findingCards groups the positions of a run's findings that have one cause and one step, the worst first.
func findingCards(r *reports.Result) [][]int {
	positions := make([]int, len(r.Findings))
	for i := range positions {
		positions[i] = i
	}
	slices.SortStableFunc(positions, func(a, b int) int { return bySeverity(r.Findings[a], r.Findings[b]) })
	return groupBy(positions, func(i int) string { return kinship(r.Findings[i]) + when(r, r.Findings[i]) })
}

// findingAnchors gives each finding the anchor of its card, such as objects-restarted-step-7.
func findingAnchors(r *reports.Result) []string {
	anchors, ids := make([]string, len(r.Findings)), names{}
	for _, card := range findingCards(r) {
		first := r.Findings[card[0]]
		id := ids.add(fmt.Sprintf("%s step %d", first.Rule, first.Step))
		for _, i := range card {
			anchors[i] = id
		}
	}
	return anchors
}
