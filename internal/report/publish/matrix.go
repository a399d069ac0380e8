package publish

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

const artifactsFlag = "--artifacts"

// Matrix writes a matrix with its pages, badges, test cases and metadata, or nothing if it would overwrite a foreign file.
// The results are those of its cells that ran.
func Matrix(dir string, m *reports.Matrix, results []*reports.Result) error {
	files := matrixFiles(dir, m, results)
	if err := save(artifactsFlag, files...); err != nil {
		return err
	}
	return removeOtherBadges(dir, files)
}

// CheckMatrix says beforehand whether Matrix would refuse the folder. Only the badges depend on the cells.
func CheckMatrix(dir string, m *reports.Matrix) error {
	return refuseForeign(artifactsFlag, matrixFiles(dir, m, nil)...)
}

// These must go on matching what earlier releases wrote.
var (
	matrixMarkdown = regexp.MustCompile(`\A# .*\s+(!\[.*\s+)*What Switchback observed on each path`)
	matrixPage     = regexp.MustCompile(`(?s)\A<!doctype html>.*<body>\s*` +
		`<header>\s*<h1>[^<]*</h1>\s*<p>What Switchback observed on each path`)
	matrixJUnit = regexp.MustCompile(`\A<\?xml.*\s+<testsuites>\s+<testsuite name="matrix" .* time="0" timestamp=.*` +
		`\s+<properties></properties>`)
)

func matrixFiles(dir string, m *reports.Matrix, results []*reports.Result) []file {
	in := func(name string) string { return filepath.Join(dir, name) }
	files := []file{
		{in("matrix.json"), hasKind("Matrix", "cells"), asJSON(m)}, // A file that says what to run has the same kind.
		{in("matrix.md"), startsLike(matrixMarkdown.Match), func(w io.Writer) error { return render.MatrixMarkdown(w, m) }},
		{in("index.html"), startsLike(matrixPage.Match), func(w io.Writer) error { return render.MatrixPage(w, m) }},
		{in("junit_matrix.xml"), startsLike(matrixJUnit.Match), func(w io.Writer) error { return reports.MatrixJUnit(w, m, results) }},
		metadataFile(dir, results),
	}
	for _, badge := range render.Badges(m) {
		files = append(files, file{in(badge.Path), isBadge, badge.Write})
	}
	return files
}

var isBadge = startsLike(render.IsBadge)

// removeOtherBadges removes those of families that have left the matrix, which would otherwise go stale.
func removeOtherBadges(dir string, current []file) (err error) {
	images, _ := fs.Glob(os.DirFS(dir), "badges/*.svg") // The pattern is well formed.
	for _, name := range images {
		path := filepath.Join(dir, name)
		if slices.ContainsFunc(current, func(f file) bool { return f.path == path }) {
			continue
		}
		if info, _ := os.Lstat(path); info != nil && info.Mode().IsRegular() && isBadge(path) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// Lock writes a lock, unless that would overwrite anything but an earlier one.
func Lock(path string, lock *reports.Lock) error { return save("--output", lockFile(path, lock)) }

// CheckLock says beforehand whether Lock would refuse the path.
func CheckLock(path string) error { return refuseForeign("--output", lockFile(path, nil)) }

func lockFile(path string, lock *reports.Lock) file {
	return file{path, hasKind("MatrixLock"), asJSON(lock)}
}
