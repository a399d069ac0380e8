package publish

import (
	"io"
	"path/filepath"
	"regexp"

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
	return removeStale(dir, files)
}

// CheckMatrix says beforehand whether Matrix would refuse the folder. Only the badges and the pairs' pages depend on the cells.
func CheckMatrix(dir string, m *reports.Matrix) error {
	return refuseForeign(artifactsFlag, matrixFiles(dir, m, nil)...)
}

// This must go on matching what earlier releases wrote.
var matrixJUnit = regexp.MustCompile(`\A<\?xml.*\s+<testsuites>\s+<testsuite name="matrix" .* time="0" timestamp=.*` +
	`\s+<properties></properties>`)

func matrixFiles(dir string, m *reports.Matrix, results []*reports.Result) []file {
	junit := func(w io.Writer) error { return reports.MatrixJUnit(w, m, results) }
	return append([]file{
		matrixFile(dir, m), {filepath.Join(dir, "junit_matrix.xml"), startsLike(matrixJUnit.Match), junit}, metadataFile(dir, results),
	}, siteFiles(dir, render.NewSite(m, results))...)
}

func matrixFile(dir string, m *reports.Matrix) file {
	return file{filepath.Join(dir, "matrix.json"), hasKind("Matrix", "cells"), asJSON(m)} // A file that says what to run has the same kind.
}

// Lock writes a lock, unless that would overwrite anything but an earlier one.
func Lock(path string, lock *reports.Lock) error { return save("--output", lockFile(path, lock)) }

// CheckLock says beforehand whether Lock would refuse the path.
func CheckLock(path string) error { return refuseForeign("--output", lockFile(path, nil)) }

func lockFile(path string, lock *reports.Lock) file {
	return file{path, hasKind("MatrixLock"), asJSON(lock)}
}
