// Package publish writes the files of runs and matrices, and tells CI systems of them.
package publish

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/switchback-k8s/switchback/internal/render"
	"github.com/switchback-k8s/switchback/internal/whole"
	"github.com/switchback-k8s/switchback/reports"
)

// Run writes a result and its pages.
func Run(dir string, r *reports.Result) error {
	return errors.Join(
		whole.WriteJSON(filepath.Join(dir, "result.json"), r),
		whole.Write(filepath.Join(dir, "report.md"), func(w io.Writer) error { return render.Report(w, r) }),
		whole.Write(filepath.Join(dir, render.RunPageName), func(w io.Writer) error { return render.RunPage(w, r) }),
	)
}

// JUnit writes a run's test cases, under a name that TestGrid accepts.
func JUnit(dir string, r *reports.Result) error {
	name := "junit_" + strings.ReplaceAll(r.Scenario, "_", "-") + ".xml"
	return whole.Write(filepath.Join(dir, name), func(w io.Writer) error { return reports.JUnit(w, r) })
}

// Matrix writes a matrix with its pages, badges, test cases and metadata. The results are those of its cells that ran.
func Matrix(dir string, m *reports.Matrix, results []*reports.Result) error {
	errs := []error{
		whole.WriteJSON(filepath.Join(dir, "matrix.json"), m),
		whole.Write(filepath.Join(dir, "matrix.md"), func(w io.Writer) error { return render.MatrixMarkdown(w, m) }),
		whole.Write(filepath.Join(dir, "index.html"), func(w io.Writer) error { return render.MatrixPage(w, m) }),
		whole.Write(filepath.Join(dir, "junit_matrix.xml"), func(w io.Writer) error { return reports.MatrixJUnit(w, m, results) }),
		Metadata(dir, results),
	}
	return errors.Join(append(errs, badges(dir, m))...)
}

// badges writes each family's badge, and removes those of families that have left the matrix, which would go on vouching for them.
func badges(dir string, m *reports.Matrix) error {
	var errs []error
	current := map[string]bool{}
	for _, badge := range render.Badges(m) {
		current[badge.Path] = true
		errs = append(errs, whole.Write(filepath.Join(dir, badge.Path), badge.Write))
	}
	images, _ := fs.Glob(os.DirFS(dir), "badges/*.svg") // The pattern is well formed.
	for _, name := range images {
		if current[name] {
			continue
		}
		path := filepath.Join(dir, name)
		if image, err := os.ReadFile(path); err == nil && render.IsBadge(image) {
			errs = append(errs, os.Remove(path))
		}
	}
	return errors.Join(errs...)
}
