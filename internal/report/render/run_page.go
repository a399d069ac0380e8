package render

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// RunPageName is the name of a run's web page in its folder.
const RunPageName = "report.html"

// Place is where a run's page lies.
type Place struct {
	// Files are those beside it, with forward slashes.
	Files []string

	// These are set for a cell of a matrix.
	site  *Site
	run   *run
	moves []*move
}

type resultView struct {
	*reports.Result
	Status                              status
	Title, Heading, Standing, Exact     string
	Up, Logs, Files                     []anchorLink
	Gaps                                []string
	Found, Noted                        []findingCard
	Facts                               []fact
	AdviceHeading                       string
	Advice, Lists                       []headedList
	Timeline                            timeline
	Changed, Stored, Examined, Programs table
}

// findingCard holds the findings of one cause in one step.
type findingCard struct {
	// Finding is the first of them.
	reports.Finding
	ID, Headline, Way, When, Who, Meaning string
	Parts                                 []findingPart
	Notes                                 []reports.PublisherNote
}

type findingPart struct {
	Message, Output string
	// First are the objects that show at once.
	First, Rest []string
}

// RunPage writes everything about a run as a web page that needs no server and no network.
func RunPage(w io.Writer, r *reports.Result, place Place) error {
	stored := newStorageGrid(r.Storage)
	view := resultView{
		Result: r, Status: statusOf(r.Verdict, r.Conclusive), Heading: Line(Name(r.Scenario, r.Variant) + ", " + headline(r)),
		Standing: standing(r), Exact: exactCommand(r), Up: place.links(), Gaps: gaps(r), Facts: facts(r, math.MaxInt),
		Changed: stored.changes(), Stored: stored.table("Stored versions"),
		Advice: advice(r, inFull), AdviceHeading: adviceHeading(r),
		Timeline: newTimeline(r), Lists: snapshotLists(r), Examined: checksTable(r.Checks), Programs: binariesTable(r.Binaries),
	}
	view.Title = fmt.Sprintf("%s: %s", view.Status, view.Heading)
	for _, name := range place.Files {
		if log, isLog := strings.CutPrefix(name, "logs/"); isLog {
			view.Logs = append(view.Logs, anchorLink{log, relativeLink(name)})
		} else {
			view.Files = append(view.Files, anchorLink{name, relativeLink(name)})
		}
	}
	anchors, ways := findingAnchors(r), stepWays(r)
	for _, positions := range findingCards(r) {
		card := newFindingCard(r, positions, place.notes(anchors[positions[0]]))
		if card.ID, card.Way = anchors[positions[0]], ways[card.Step]; card.Severity == reports.Note {
			view.Noted = append(view.Noted, card)
		} else {
			view.Found = append(view.Found, card)
		}
	}
	return templates().ExecuteTemplate(w, "run.html", view)
}

// stepWays says, of each step from the first move on, which way the cluster last went.
func stepWays(r *reports.Result) map[int]string {
	ways, way := map[int]string{}, ""
	for i, turn := range turns(r.Steps) {
		if turn != "" {
			way = capital((&move{Direction: turn}).doing())
		}
		ways[r.Steps[i].Number] = way
	}
	return ways
}

func newFindingCard(r *reports.Result, positions []int, notes []reports.PublisherNote) findingCard {
	first := r.Findings[positions[0]]
	card := findingCard{Finding: first, When: when(r, first), Notes: notes}
	title := cmp.Or(mapSlice(notes, func(n reports.PublisherNote) string { return n.Title })...)
	c, whole := &cause{Finding: first, move: &move{}}, &leg{run: &run{result: r, whole: true}, Moves: true}
	for _, i := range positions {
		f := r.Findings[i]
		c.sightings = append(c.sightings, sighting{Finding: f, leg: whole, title: title})
		names, shown := objectNames(f.Objects), len(f.Objects)
		if shown > summaryObjects+1 {
			shown = summaryObjects
		}
		card.Parts = append(card.Parts, findingPart{f.Message, f.Output, names[:shown], names[shown:]})
	}
	if card.Headline, card.Meaning = c.Headline(), c.Meaning(); first.MadeOn != "" {
		card.Who = c.Who()
	}
	return card
}

// links lead up to the overview and to the pages that draw on the run.
func (p Place) links() []anchorLink {
	if p.site == nil {
		return nil
	}
	top := strings.Repeat("../", len(strings.Split(filepath.ToSlash(filepath.Clean(p.run.Folder)), "/")))
	return append([]anchorLink{{matrixTitle(p.site.Matrix), top + "index.html"}},
		mapSlice(p.moves, func(m *move) anchorLink { return anchorLink{m.Title(), top + m.Page()} })...)
}

// notes returns what the publisher says of the findings under an anchor.
func (p Place) notes(anchor string) []reports.PublisherNote {
	var positions []int
	for _, m := range p.moves {
		for _, c := range slices.Concat(m.Causes, m.Leftovers) {
			for _, seen := range c.sightings {
				if seen.leg.run == p.run && seen.anchor == anchor {
					positions = append(positions, seen.notes...)
				}
			}
		}
	}
	slices.Sort(positions)
	return mapSlice(slices.Compact(positions), func(i int) reports.PublisherNote { return p.site.Matrix.Notes[i] })
}
