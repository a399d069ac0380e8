package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/reports"
)

// Site is a matrix arranged by its readers' questions: for each pair of versions, the upgrade and the way back.
type Site struct {
	Matrix *reports.Matrix
	gates  []*reports.GateTable
	runs   []*run
	// moves has two for each pair, the upgrade first. The oldest pair comes first.
	moves []*move
}

// run is a cell with its result. One that has none gets a result made of what the cell says.
type run struct {
	reports.Cell
	result *reports.Result
	// whole is whether the result is the run's own, so that it has a page.
	whole bool
	// anchors has one for each of the result's findings.
	anchors []string
}

// move is one way between two versions, with all that the runs found on it.
type move struct {
	Direction reports.Direction
	// From and To are as they were asked for, in the order in which the cluster meets them.
	From, To string
	// ID is safe as a file's name and as an anchor, and no other move has it.
	ID string
	// Other is the opposite way.
	Other *move
	Legs  []*leg
	// Causes are the errors and warnings, and Leftovers the notes.
	Causes, Leftovers []*cause
	Conditions        []conditionGroup
	Points            pointTable
}

// NewSite takes the results of the cells that ran, in any order, and any tables of feature gates to publish with them.
func NewSite(m *reports.Matrix, results []*reports.Result, gates ...*reports.GateTable) *Site {
	s := &Site{Matrix: m, gates: gates}
	identity := func(r reports.Run) string {
		return fmt.Sprintf("%q", []any{r.Scenario, r.Variant, r.Backend, r.Versions, r.Started.UTC()})
	}
	byIdentity := map[string]*reports.Result{}
	for _, r := range results {
		byIdentity[identity(r.Run)] = r
	}
	for _, cell := range m.Cells {
		r := &run{Cell: cell, result: outline(cell, m.Pins)}
		if own := byIdentity[identity(r.result.Run)]; own != nil && cell.Ran() {
			r.result, r.whole = own, true
		}
		r.anchors, s.runs = findingAnchors(r.result), append(s.runs, r)
	}
	pairs := groupBy(s.runs, (*run).pair)
	slices.SortStableFunc(pairs, func(a, b []*run) int {
		x, y := a[0].pair(), b[0].pair()
		return cmp.Or(byVersion(x[0], y[0]), byVersion(x[1], y[1]))
	})
	ids := names{}
	for _, runs := range pairs {
		pair := runs[0].pair()
		up := &move{Direction: reports.Up, From: pair[0], To: pair[1]}
		back := &move{Direction: reports.Back, From: pair[1], To: pair[0], Other: up}
		up.Other, up.ID, back.ID = back, ids.add("upgrade "+up.From+" to "+up.To), ids.add("back "+back.From+" to "+back.To)
		up.gather(runs, m.Notes)
		back.gather(runs, m.Notes)
		up.Points = rollbackPoints(up, back)
		back.Points, s.moves = up.Points, append(s.moves, up, back)
	}
	return s
}

// outline is as much of a result as a cell holds.
func outline(c reports.Cell, pins []reports.Pin) *reports.Result {
	r := &reports.Result{Verdict: c.Verdict, Conclusive: c.Conclusive, Rollback: reports.Rollback{Possible: c.Rollback}, Run: reports.Run{
		Scenario: c.Scenario, Variant: c.Variant, Backend: c.Backend, Versions: c.Versions, Command: c.Command, Simulated: c.Simulated,
		WithinSkew: c.WithinSkew, UpstreamSupported: c.UpstreamSupported, Started: c.Started,
		Recipe: &reports.Recipe{Resolved: map[string]string{}},
	}}
	for _, pin := range pins {
		if pin.Project == "kubernetes" {
			r.Recipe.Resolved[pin.Asked] = pin.Version
		}
	}
	for _, f := range c.Findings {
		r.Findings = append(r.Findings, reports.Finding{
			Rule: f.Rule, Severity: f.Severity, Origin: f.Origin, Step: f.Step, Resolved: f.Resolved,
			Message: f.Message, Objects: f.Objects,
		})
	}
	if len(c.Conditions) > 0 {
		r.APIChanges = []reports.APIComparison{{From: c.From, To: c.To, Conditions: c.Conditions}}
	}
	return r
}

// pair has the earlier version first.
func (r *run) pair() [2]string {
	if isLater(r.From, r.To) {
		return [2]string{r.To, r.From}
	}
	return [2]string{r.From, r.To}
}

// isLater is false unless both are numbered.
func isLater(a, b string) bool {
	x, xErr := version.Parse(a)
	y, yErr := version.Parse(b)
	return xErr == nil && yErr == nil && x.Compare(y) > 0
}

// Label gives "downgrade on local".
func (r *run) Label() string { return Line(Name(r.Scenario, r.Variant) + " on " + r.Backend) }

// Link leads from the top of the site to the run's page, or is empty.
func (r *run) Link() string {
	if !r.whole {
		return ""
	}
	return link(r.Cell, RunPageName)
}

// Status is that of the whole run.
func (r *run) Status() status { return cellStatus(r.Cell) }

// ExactCommand repeats the run.
func (r *run) ExactCommand() string { return exactCommand(r.result) }

var versionFlag = regexp.MustCompile(` --(from|to) \S+`)

// exactCommand names the patches that ran, since a minor or a channel may mean another by now.
func exactCommand(r *reports.Result) string {
	if r.Recipe == nil {
		return r.Command
	}
	return versionFlag.ReplaceAllStringFunc(r.Command, func(flag string) string {
		words := strings.Fields(flag)
		return " " + words[0] + " " + cmp.Or(r.Recipe.Resolved[words[1]], words[1])
	})
}

func (m *move) gather(runs []*run, notes []reports.PublisherNote) {
	for _, r := range runs {
		if l := legOf(r, m.Direction); l != nil {
			m.Legs = append(m.Legs, l)
		}
	}
	m.Causes, m.Leftovers = causesOf(m, notes)
	m.Conditions = conditionsOf(m)
}

// Title gives "Upgrading 1.33 → 1.34" or "Going back 1.34 → 1.33".
func (m *move) Title() string { return Line(capital(m.doing()) + " " + path(m.From, m.To)) }

func (m *move) doing() string {
	if m.Direction == reports.Back {
		return "going back"
	}
	return "upgrading"
}

// MovesFolder holds the page and the badge of each upgrade and each way back, and the pages of feature gates.
const MovesFolder = "versions"

// Page is relative to the top of the site.
func (m *move) Page() string { return MovesFolder + "/" + m.ID + ".html" }

// Exact gives the releases that the two ends were. It falls back on their names where the runs do not agree.
func (m *move) Exact() (ends struct{ From, To string }) {
	exact := func(asked string) string {
		var found []string
		for _, l := range slices.Concat(m.Legs, m.Other.Legs) {
			found = append(found, l.release(asked))
		}
		if found = slices.DeleteFunc(unique(found), func(v string) bool { return v == asked }); len(found) == 1 {
			return found[0]
		}
		return asked
	}
	ends.From, ends.To = exact(m.From), exact(m.To)
	return ends
}

// release gives the one that a version meant in the run.
func (r *run) release(asked string) string {
	if recipe := r.result.Recipe; recipe != nil && recipe.Resolved[asked] != "" {
		return recipe.Resolved[asked]
	}
	if i := slices.IndexFunc(r.Versions, func(v string) bool { return strings.HasPrefix(v, asked+".") }); i >= 0 {
		return r.Versions[i]
	}
	return asked
}

// UnusedNotes gives the positions, among the matrix's notes, of those that match no finding.
func (s *Site) UnusedNotes() (unused []int) {
	used := map[int]bool{}
	for _, m := range s.moves {
		for _, c := range slices.Concat(m.Causes, m.Leftovers) {
			for _, seen := range c.sightings {
				for _, i := range seen.notes {
					used[i] = true
				}
			}
		}
	}
	for i := range s.Matrix.Notes {
		if !used[i] {
			unused = append(unused, i)
		}
	}
	return unused
}
