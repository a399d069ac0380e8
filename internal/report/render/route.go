package render

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

var (
	hopHeader = []string{"Hop", "Verdict", "Why"}
	hopWords  = map[reports.Possibility]span{
		reports.Yes: {"safe", green}, reports.No: {"unsafe", red}, reports.Unknown: {"unknown", magenta},
	}
)

// RouteTable prints each hop, and what follows from them.
func RouteTable(w io.Writer, route *reports.Route, style Style) error {
	s := styledText{Style: style}
	s.line(span{routeTitle(route), bold})
	s.line()
	var rows [][]span
	for _, hop := range route.Hops {
		rows = append(rows, []span{{text: path(hop.From, hop.To)}, hopWords[hop.Safe], {text: hopReason(hop)}})
	}
	s.table("  ", hopHeader, rows)
	s.line()
	for _, conclusion := range conclusions(route) {
		s.paragraph(span{text: "  "}, conclusion)
	}
	return s.writeTo(w)
}

// RoutePage writes the same as Markdown, with links to the runs.
func RoutePage(w io.Writer, route *reports.Route) error {
	var p page
	p.add("# %s", routeTitle(route))
	p.list(escaped(conclusions(route)...))
	var rows [][]string
	for _, hop := range route.Hops {
		row := escaped(path(hop.From, hop.To), hopWords[hop.Safe].text, hopReason(hop))
		if hop.Run != "" {
			row[0] = fmt.Sprintf("[%s](%s)", row[0], (&url.URL{Path: hop.Run + "/logs"}).EscapedPath())
		}
		rows = append(rows, row)
	}
	p.table(hopHeader, rows)
	return p.writeTo(w)
}

func routeTitle(route *reports.Route) string {
	return fmt.Sprintf("Routes of %s in %s, from %s", route.Release, route.Scenario, Count(route.Clusters, "cluster"))
}

func hopReason(hop reports.Hop) string {
	if len(hop.Findings) == 0 {
		return strings.Join(strings.Fields(hop.Reason), " ")
	}
	var reasons []string
	for _, finding := range hop.Findings {
		what := finding.Message
		if len(finding.Objects) > 0 {
			what = briefly(objectNames(finding.Objects))
		}
		reasons = append(reasons, finding.Rule+": "+what)
	}
	return strings.Join(reasons, "; ")
}

func conclusions(route *reports.Route) []string {
	var lines []string
	for _, stop := range route.RequiredStops {
		lines = append(lines, fmt.Sprintf("%s is a required stop between %s and %s.", stop.Version, stop.From, stop.To))
	}
	for _, pair := range route.Unreachable {
		lines = append(lines, fmt.Sprintf("There is no safe way from %s to %s.", pair.From, pair.To))
	}
	for _, pair := range route.OneWay {
		lines = append(lines, fmt.Sprintf("%s → %s is one-way: there is no way back from %[2]s to %[1]s.", pair.From, pair.To))
	}
	switch {
	case !route.Conclusive:
		lines = append(lines, "Some hops are unknown, so there may be more to say.")
	case !slices.ContainsFunc(route.Hops, func(hop reports.Hop) bool { return hop.Safe != reports.Yes }):
		lines = append(lines, "Every hop is safe, in both directions.")
	case len(lines) == 0:
		lines = append(lines, "No version is a required stop, and every safe hop forward can be undone.")
	}
	return lines
}
