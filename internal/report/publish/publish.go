// Package publish writes the files of runs and matrices, and tells CI systems of them.
package publish

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

// Run writes a result and its pages, in the folder that was made for the run.
func Run(dir string, r *reports.Result) error {
	var err error
	if r.FreshRoles != "" {
		err = files.WriteAtomic(filepath.Join(dir, reports.FreshRolesFile), func(w io.Writer) error {
			_, err := io.WriteString(w, r.FreshRoles)
			return err
		})
	}
	return errors.Join(
		err,
		files.WriteJSON(filepath.Join(dir, "result.json"), r),
		files.WriteAtomic(filepath.Join(dir, "report.md"), func(w io.Writer) error { return render.Report(w, r) }),
		files.WriteAtomic(filepath.Join(dir, render.RunPageName), func(w io.Writer) error { return render.RunPage(w, r) }),
	)
}

// JUnit writes a run's test cases, under a name that TestGrid accepts.
func JUnit(dir string, r *reports.Result) error {
	name := "junit_" + strings.ReplaceAll(r.Scenario, "_", "-") + ".xml"
	return files.WriteAtomic(filepath.Join(dir, name), func(w io.Writer) error { return reports.JUnit(w, r) })
}
