package render

import (
	"io"
	"slices"

	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/reports"
)

// Page is a web page that needs no server and no network.
type Page struct {
	// Path is relative to the top of the site.
	Path  string
	Write func(io.Writer) error
}

func webPage(path, template string, view any) Page {
	return Page{path, func(w io.Writer) error { return templates().ExecuteTemplate(w, template, view) }}
}

type overviewView struct {
	*reports.Matrix
	Heading, Comparison, Tally, FlakyMeaning string
	Notices                                  []string
	Changes                                  []change
	// Pairs has the upgrade of each, the newest first.
	Pairs  []*move
	Grid   *versionGrid
	Gates  []anchorLink
	Legend []action
}

// versionGrid has a row for each version that a cluster is on, and a column for each that it goes to.
type versionGrid struct {
	Versions []string
	// Moves holds nil where the matrix has no such pair.
	Moves [][]*move
}

type moveView struct {
	*move
	Site  string
	Gates []anchorLink
}

// Pages returns the overview, a page for each upgrade and each way back, and one for each table of feature gates.
func (s *Site) Pages() []Page {
	m := s.Matrix
	view := overviewView{
		Matrix: m, Heading: matrixTitle(m), Comparison: againstBaseline(m), Tally: s.tally(), FlakyMeaning: flakyMeaning,
		Notices: notices(m), Changes: changesOf(m), Pairs: s.pairs(), Grid: s.grid(), Legend: actions,
	}
	var pages []Page
	ids := names{}
	for _, table := range s.gates {
		page := webPage(MovesFolder+"/"+ids.add("gates "+table.Version)+".html", "gates.html", newGatesView(table, view.Heading))
		pages, view.Gates = append(pages, page), append(view.Gates, anchorLink{gateTitle(table), page.Path})
	}
	for _, one := range s.moves {
		page := moveView{move: one, Site: view.Heading}
		for i, table := range s.gates {
			if ends := one.Exact(); sameMinor(table.Version, ends.From) && sameMinor(table.Previous, ends.To) ||
				sameMinor(table.Version, ends.To) && sameMinor(table.Previous, ends.From) {
				page.Gates = append(page.Gates, view.Gates[i])
			}
		}
		pages = append(pages, webPage(one.Page(), "move.html", page))
	}
	return append(pages, webPage("index.html", "matrix.html", view))
}

func sameMinor(a, b string) bool {
	x, xErr := version.Parse(a)
	y, yErr := version.Parse(b)
	return xErr == nil && yErr == nil && x.Series() == y.Series()
}

// pairs returns the upgrades, the newest first.
func (s *Site) pairs() []*move {
	ups := slices.DeleteFunc(slices.Clone(s.moves), func(m *move) bool { return m.Direction == reports.Back })
	slices.Reverse(ups)
	return ups
}

// tally gives "10 runs: 4 fail, 6 pass".
func (s *Site) tally() string {
	return Count(len(s.runs), "run") + ": " + countByStatus(s.Matrix.Cells)
}

// grid is nil unless some pair skips a version of another, since it would have nothing but its diagonals.
func (s *Site) grid() *versionGrid {
	versions := slices.SortedFunc(slices.Values(unique(mapSlice(s.moves, func(m *move) string { return m.From }))), byVersion)
	g, skips := &versionGrid{Versions: versions}, false
	for range versions {
		g.Moves = append(g.Moves, make([]*move, len(versions)))
	}
	for _, m := range s.moves {
		from, to := slices.Index(versions, m.From), slices.Index(versions, m.To)
		g.Moves[from][to], skips = m, skips || to-from > 1
	}
	if !skips {
		return nil
	}
	return g
}

// EachRun calls visit for each run whose result the site has, with its folder and its place in the site.
func (s *Site) EachRun(visit func(folder string, r *reports.Result, place Place)) {
	places := map[*run][]*move{}
	for _, m := range s.moves {
		for _, l := range m.Legs {
			places[l.run] = append(places[l.run], m)
		}
	}
	for _, r := range s.runs {
		if r.whole {
			visit(r.Folder, r.result, Place{site: s, run: r, moves: places[r]})
		}
	}
}
