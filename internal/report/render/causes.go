package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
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
		for _, i := range l.findings {
			seen := sighting{Finding: l.result.Findings[i], leg: l, anchor: l.anchors[i]}
			for n, note := range notes {
				if note.Covers([]string{m.From, l.release(m.From)}, []string{m.To, l.release(m.To)}) && note.Matches(l.Backend, seen.Finding) {
					seen.notes, seen.title = append(seen.notes, n), cmp.Or(seen.title, note.Title)
				}
			}
			all = append(all, seen)
		}
		if back := l.result.Rollback; m.Direction == reports.Back && !l.Moves && back.Possible == reports.No {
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

// kinship is the same for findings of one cause. Without objects, only the message tells one error from another.
func kinship(f reports.Finding) string {
	what := ""
	if len(f.Objects) == 0 && f.Severity != reports.Note {
		what = digits.ReplaceAllString(f.Message, "")
	}
	return fmt.Sprintf("%q", []any{f.Rule, f.Severity, f.Origin, f.Release, f.Remedy, what})
}

// causesOf puts first the errors that stopped a run, then the other errors, then the warnings.
func causesOf(m *move, notes []reports.PublisherNote) (causes, leftovers []*cause) {
	ids := names{}
	for _, same := range groupBy(sightingsOf(m, notes), func(s sighting) string { return kinship(s.Finding) + s.title }) {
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

func (c *cause) kinds() (kinds []string) {
	for _, s := range c.sightings {
		kinds = append(kinds, mapSlice(s.Objects, func(o reports.Object) string { return plural(o.Kind) })...)
	}
	return unique(kinds)
}

// madeOn is the version on which all its objects were made, if there is one, and whether others of their kinds were spared.
func (c *cause) madeOn() (version string, only bool) {
	if c.some(func(s sighting) bool { return s.MadeOn != c.MadeOn }) || c.MadeOn == "" {
		return "", false
	}
	return c.MadeOn, c.some(func(s sighting) bool { return s.Spared > 0 })
}

// onlyOn names the one backend that showed it, if another went all the way and did not.
func (c *cause) onlyOn() string {
	backend := c.sightings[0].leg.Backend
	if c.some(func(s sighting) bool { return s.leg.Backend != backend }) ||
		!slices.ContainsFunc(c.move.Legs, func(l *leg) bool { return l.Backend != backend && l.Moves && l.Finished }) {
		return ""
	}
	return backend
}

// What says in a few words what happens.
func (c *cause) What() string {
	return Line(cmp.Or(c.sightings[0].title, ruleNamed()[c.Rule].Headline, c.Rule))
}

// Headline adds to what, as in "pods are restarted (StatefulSets made on 1.34.3)". A publisher's title stands alone.
func (c *cause) Headline() string {
	subjects := strings.Join(firstOf(c.kinds(), 2), ", ")
	if version, only := c.madeOn(); only {
		subjects += " made on " + version
	}
	subjects = phrase.Join(", ", subjects, phrase.Optional("release ", c.Release), phrase.Optional("only on ", c.onlyOn()))
	if c.sightings[0].title != "" || subjects == "" {
		return c.What()
	}
	return Line(fmt.Sprintf("%s (%s)", c.What(), subjects))
}

// Meaning explains its rule.
func (c *cause) Meaning() string { return ruleNamed()[c.Rule].Summary }

// Who says which clusters it concerns, as far as the runs show.
func (c *cause) Who() string {
	kinds := series(c.kinds(), "or")
	version, only := c.madeOn()
	var who string
	switch {
	case c.Release != "":
		who = fmt.Sprintf("Clusters with the release %s.", c.Release)
	case kinds == "":
		who = "It names no object, so any cluster may meet it."
	case c.Origin == reports.FromKubernetes:
		who = "Any cluster, since these objects are Kubernetes' own."
	case only:
		who = fmt.Sprintf("Clusters with %s that were made on %s. Those made on another version were not affected.", kinds, version)
	default:
		who = fmt.Sprintf("Clusters with %s.", kinds)
		if version != "" {
			who += fmt.Sprintf(" Those seen were made on %s.", version)
		}
	}
	if backend := c.onlyOn(); backend != "" {
		who += fmt.Sprintf(" It was seen only on %s.", explained(backend))
	}
	if !c.some(func(s sighting) bool { return s.leg.Moves }) && c.Rule != noWayBack.Name {
		who += " Kubernetes did not move in the runs that showed it."
	}
	return Line(who)
}

// observation is one thing that was seen, in the first run that showed it.
type observation struct {
	Message, Output string
	Objects         []string
}

// Observations has each message once.
func (c *cause) Observations() []observation {
	message := func(s sighting) string { return stepClause.ReplaceAllString(s.Message, "") }
	return mapSlice(groupBy(c.sightings, message), func(same []sighting) observation {
		return observation{message(same[0]), same[0].Output, firstOf(mapSlice(objectNames(same[0].Objects), truncated), summaryObjects)}
	})
}

// Quoted is a tool's own words, if it names no object and they are all that tells what is wrong.
func (c *cause) Quoted() []observation {
	return slices.DeleteFunc(c.Observations(), func(o observation) bool { return o.Output == "" || len(o.Objects) > 0 })
}

// anchorLink is a name, and where it leads from the top of the site. That may be nowhere.
type anchorLink struct{ Label, Link string }

// Runs leads to the finding in each run that showed it.
func (c *cause) Runs() []anchorLink {
	return mapSlice(groupBy(c.sightings, func(s sighting) *leg { return s.leg }), func(same []sighting) anchorLink {
		if page := same[0].leg.Link(); page != "" {
			return anchorLink{same[0].leg.Label(), page + "#" + same[0].anchor}
		}
		return anchorLink{Label: same[0].leg.Label()}
	})
}

// FreshRoles leads to the file that the remedy names, if it does.
func (c *cause) FreshRoles() string {
	if first := c.sightings[0].leg; first.result.FreshRoles != "" && strings.Contains(c.Remedy, reports.FreshRolesFile) {
		return link(first.Cell, reports.FreshRolesFile)
	}
	return ""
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
