package scenario

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

// findForTool checks what a path holds, and spells it for a tool that runs in the scenario's folder. A URL is the tool's to check.
func (l *loader) findForTool(name *yamlfile.Node, check func(source, fs.FileInfo) error) string {
	if strings.Contains(name.Text, "://") {
		return name.Text
	}
	found, err := l.find(name, true)
	var info fs.FileInfo
	if err == nil {
		info, err = fs.Stat(found.fsys, found.path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = found.missing(name.Text)
	} else if err != nil {
		err = fmt.Errorf("read %s: %w", found.shown, err)
	} else if err = check(found, info); err == nil {
		err = found.refusePipes()
	}
	if err != nil {
		l.Refuse(name, err)
	}
	return l.forCommand(name)
}

func checkChart(chart source, info fs.FileInfo) error {
	if info.IsDir() {
		return chart.needs("chart", "Chart.yaml")
	}
	if err := yamlfile.Irregular(info); err != nil {
		return fmt.Errorf("read %s: %w", chart.shown, err)
	}
	archive, err := chart.fsys.Open(chart.path)
	if err != nil {
		return fmt.Errorf("read %s: %w", chart.shown, err)
	}
	defer archive.Close()
	if _, err := gzip.NewReader(archive); err != nil {
		return fmt.Errorf("%s is no chart: name the folder that has Chart.yaml, or an archive from helm package", chart.shown)
	}
	return nil
}

func checkKustomization(folder source, info fs.FileInfo) error {
	if !info.IsDir() {
		return fmt.Errorf("%s is no folder: name the one that has kustomization.yaml", folder.shown)
	}
	return folder.needs("kustomization", "kustomization.yaml", "kustomization.yml", "Kustomization")
}

// needs refuses a folder that has none of the files that would make it what it is meant to be.
func (s source) needs(what string, files ...string) error {
	has := func(folder string) bool {
		return slices.ContainsFunc(files, func(file string) bool {
			info, err := fs.Stat(s.fsys, path.Join(folder, file))
			return err == nil && !info.IsDir()
		})
	}
	if has(s.path) {
		return nil
	}
	remedy := "name the folder that does, or give plain manifests as files"
	entries, _ := fs.ReadDir(s.fsys, s.path) // It only serves the remedy.
	if i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return has(path.Join(s.path, entry.Name())) }); i >= 0 {
		remedy = fmt.Sprintf("name the folder that does, such as %q in it", entries[i].Name())
	}
	return fmt.Errorf("%s is no %s, since it has no %s: %s", s.shown, what, files[0], remedy)
}

// refusePipes looks through a tool's folder for what the tool would wait on for ever. The tool reports what cannot be read.
func (s source) refusePipes() error {
	return fs.WalkDir(s.fsys, s.path, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == s.path:
			return nil
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		}
		if info, err := fs.Stat(s.fsys, name); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
			return fmt.Errorf("read %s: %w", path.Join(s.shown, strings.TrimPrefix(name, s.path+"/")), yamlfile.Irregular(info))
		}
		return nil
	})
}
