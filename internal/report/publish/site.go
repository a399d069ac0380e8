package publish

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

// These must go on matching what earlier releases wrote.
var (
	matrixMarkdown = regexp.MustCompile(`\A# .*\s+(!\[.*\s+)*What Switchback observed on each path`)
	matrixPage     = regexp.MustCompile(`(?s)\A<!doctype html>.*<body>\s*` +
		`<header>\s*<h1>[^<]*</h1>\s*<p>What Switchback observed on each path`)
)

var (
	isBadge = startsLike(render.IsBadge)
	isPage  = startsLike(func(start []byte) bool {
		return bytes.Contains(start, []byte(`<meta name="generator" content="Switchback">`)) || matrixPage.Match(start)
	})
)

// Site writes all that people read of a matrix whose data is in the folder already, or nothing if it would overwrite a foreign file.
// With withNotes it also writes matrix.json, which holds the publisher's notes.
func Site(dir string, site *render.Site, withNotes bool) error {
	files := siteFiles(dir, site)
	if withNotes {
		files = append(files, matrixFile(dir, site.Matrix))
	}
	if err := save("folder", files...); err != nil {
		return err
	}
	return errors.Join(removeStale(dir, files), RunPages(dir, site))
}

// RunPages writes the pages of a matrix's runs again, so that they lead back to it and carry its notes.
func RunPages(dir string, site *render.Site) (err error) {
	site.EachRun(func(folder string, r *reports.Result, place render.Place) {
		if filepath.IsLocal(folder) {
			place.Files = filesBeside(filepath.Join(dir, folder), r)
			err = errors.Join(err, runPages(filepath.Join(dir, folder), r, place))
		}
	})
	return err
}

func siteFiles(dir string, site *render.Site) []file {
	files := []file{{filepath.Join(dir, "matrix.md"), startsLike(matrixMarkdown.Match), site.Markdown}}
	for _, page := range site.Pages() {
		files = append(files, file{filepath.Join(dir, page.Path), isPage, page.Write})
	}
	for _, badge := range site.Badges() {
		files = append(files, file{filepath.Join(dir, badge.Path), isBadge, badge.Write})
	}
	return files
}

// removeStale removes the badges and pages of what has left the matrix.
func removeStale(dir string, current []file) (err error) {
	for pattern, ours := range map[string]func(string) bool{
		"badges/*.svg": isBadge, render.MovesFolder + "/*.svg": isBadge, render.MovesFolder + "/*.html": isPage,
	} {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // The pattern is well formed.
		for _, name := range names {
			path := filepath.Join(dir, name)
			if slices.ContainsFunc(current, func(f file) bool { return f.path == path }) {
				continue
			}
			if info, _ := os.Lstat(path); info != nil && info.Mode().IsRegular() && ours(path) {
				err = errors.Join(err, os.Remove(path))
			}
		}
	}
	return err
}

// filesBeside lists what a run's page links to: the files that are written with it, and the evidence and logs that are there.
func filesBeside(dir string, r *reports.Result) []string {
	names := []string{"result.json", "report.md"}
	if r.FreshRoles != "" {
		names = append(names, reports.FreshRolesFile)
	}
	for _, root := range []string{"evidence.json.gz", "logs"} {
		// What cannot be read gets no link.
		_ = fs.WalkDir(os.DirFS(dir), root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				names = append(names, name)
			}
			return nil
		})
	}
	return names
}
