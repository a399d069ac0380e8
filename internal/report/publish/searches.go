package publish

import (
	"io"
	"path/filepath"
	"regexp"

	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

// Route writes route.json and its page.
func Route(dir string, route *reports.Route) error {
	return save(artifactsFlag, routeFiles(dir, route)...)
}

// CheckRoute says beforehand whether Route would refuse the folder.
func CheckRoute(dir string) error { return refuseForeign(artifactsFlag, routeFiles(dir, nil)...) }

var routeTitle = regexp.MustCompile(`\A# Routes of .+ in .+, from \d+ clusters?\r?\n`)

func routeFiles(dir string, route *reports.Route) []file {
	return []file{
		{filepath.Join(dir, "route.json"), hasKind("Route"), asJSON(route)},
		{filepath.Join(dir, "route.md"), startsLike(routeTitle.Match), func(w io.Writer) error { return render.RoutePage(w, route) }},
	}
}

// Bisection writes bisect.json.
func Bisection(dir string, found *reports.Bisection) error {
	return save(artifactsFlag, bisectionFile(dir, found))
}

// CheckBisection says beforehand whether Bisection would refuse the folder.
func CheckBisection(dir string) error { return refuseForeign(artifactsFlag, bisectionFile(dir, nil)) }

func bisectionFile(dir string, found *reports.Bisection) file {
	return file{filepath.Join(dir, "bisect.json"), hasKind("Bisection"), asJSON(found)}
}
