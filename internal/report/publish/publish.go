// Package publish writes the files of runs and matrices, and tells CI systems of them.
package publish

import (
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

// Run writes a result and its pages, in the folder that was made for the run.
func Run(dir string, r *reports.Result) error {
	return errors.Join(files.WriteJSON(filepath.Join(dir, "result.json"), r), runPages(dir, r, render.Place{Files: filesBeside(dir, r)}))
}

// LinkFiles writes a run's web page again, with links to the evidence and the logs that have come since.
func LinkFiles(dir string, r *reports.Result) error {
	return webPage(dir, r, render.Place{Files: filesBeside(dir, r)})
}

func webPage(dir string, r *reports.Result, place render.Place) error {
	return files.WriteAtomic(filepath.Join(dir, render.RunPageName), func(w io.Writer) error { return render.RunPage(w, r, place) })
}

// runPages writes the files that are made of a result.
func runPages(dir string, r *reports.Result, place render.Place) (err error) {
	if r.FreshRoles != "" {
		err = files.WriteBytes(filepath.Join(dir, reports.FreshRolesFile), []byte(r.FreshRoles))
	}
	return errors.Join(
		err,
		files.WriteAtomic(filepath.Join(dir, "report.md"), func(w io.Writer) error { return render.Report(w, r) }),
		webPage(dir, r, place),
	)
}

// JUnit writes a run's test cases, under a name that TestGrid accepts.
func JUnit(dir string, r *reports.Result) error {
	name := "junit_" + strings.ReplaceAll(r.Scenario, "_", "-") + ".xml"
	return files.WriteAtomic(filepath.Join(dir, name), func(w io.Writer) error { return reports.JUnit(w, r) })
}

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
