// Package catalog finds scenarios by name, file or folder.
package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/suggest"
	"github.com/switchback-k8s/switchback/internal/yamlfile"
	"github.com/switchback-k8s/switchback/scenarios"
)

// List loads every shipped scenario. Options apply as they do to a folder.
func List(o scenario.Options) ([]*scenario.Scenario, error) {
	files, err := openShipped(".")
	if err != nil {
		return nil, err
	}
	return load("the shipped scenarios", files, o)
}

// Find loads what arg stands for: a shipped scenario, a shipped folder such as "known", or else a file or folder
// on disk. Shipped names come first, so that a command means the same in every directory; "./upgrade" is on disk.
//
// In a folder, files that are not scenarios are passed over. Each param in o.Set goes to the scenarios that
// declare it, and o.Variant picks the scenarios that have it; it is an error if there are none.
func Find(arg string, o scenario.Options) ([]*scenario.Scenario, error) {
	shipped, err := shippedNames()
	if err != nil {
		return nil, err
	}
	if files, ok := shipped[arg]; ok {
		return load(arg, files, o)
	}
	info, err := os.Stat(arg)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(arg, "/."):
		return nil, fmt.Errorf("no shipped scenario, file or folder is named %q%s", arg, suggest.Try(arg, slices.Sorted(maps.Keys(shipped))))
	case err != nil || !info.IsDir():
		return scenario.Load(arg, o)
	}
	files, err := openAll(os.DirFS(arg), ".", func(path string) (*scenario.File, error) { return scenario.Open(filepath.Join(arg, path)) })
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no scenario in or below %s: none of its YAML or JSON files has %q", arg, "kind: Scenario")
	}
	return load(arg, files, o)
}

// shippedNames maps each name that can be run to its files. A scenario's name hides a folder's.
func shippedNames() (map[string][]*scenario.File, error) {
	folders, err := fs.ReadDir(scenarios.FS(), ".")
	if err != nil {
		return nil, fmt.Errorf("list the shipped scenarios: %w", err)
	}
	names := map[string][]*scenario.File{}
	for _, folder := range folders {
		files, err := openShipped(folder.Name())
		if err != nil {
			return nil, err
		}
		if names[folder.Name()] == nil && len(files) > 0 {
			names[folder.Name()] = files
		}
		for _, file := range files {
			names[file.Name()] = []*scenario.File{file}
		}
	}
	return names, nil
}

func openShipped(folder string) ([]*scenario.File, error) {
	return openAll(scenarios.FS(), folder, func(path string) (*scenario.File, error) { return scenario.OpenFS(scenarios.FS(), path) })
}

// openAll opens the scenarios in and below a folder. They need different names, because results are filed by name.
func openAll(fsys fs.FS, folder string, open func(path string) (*scenario.File, error)) ([]*scenario.File, error) {
	paths, err := yamlfile.Find(fsys, folder)
	if err != nil {
		return nil, fmt.Errorf("look for scenarios: %w", err)
	}
	var files []*scenario.File
	var errs []error
	named := map[string]string{}
	for _, path := range paths {
		file, err := open(path)
		switch {
		case errors.Is(err, scenario.ErrNotScenario):
		case err != nil:
			errs = append(errs, err)
		case file.Name() != "" && named[file.Name()] != "":
			errs = append(errs, fmt.Errorf("%s and %s are both named %q: rename one", named[file.Name()], path, file.Name()))
		default:
			named[file.Name()] = path
			files = append(files, file)
		}
	}
	return files, errors.Join(errs...)
}

func load(where string, files []*scenario.File, o scenario.Options) ([]*scenario.Scenario, error) {
	if len(files) == 1 {
		return files[0].Load(o)
	}
	var all []*scenario.Scenario
	var params, variants []string
	var errs []error
	for _, file := range files {
		if variants = append(variants, file.Variants()...); o.Variant != "" && !slices.Contains(file.Variants(), o.Variant) {
			continue
		}
		own, declared := o, file.Params()
		own.Set = maps.Clone(o.Set)
		maps.DeleteFunc(own.Set, func(name, _ string) bool { return !slices.Contains(declared, name) })
		loaded, err := file.Load(own)
		all, params, errs = append(all, loaded...), append(params, declared...), append(errs, err)
	}
	if o.Variant != "" && !slices.Contains(variants, o.Variant) {
		return nil, noneHas(where, "variant", o.Variant, variants)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Set)) {
		if !slices.Contains(params, name) {
			errs = append(errs, noneHas(where, "param", name, params))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return all, nil
}

func noneHas(where, what, name string, known []string) error {
	slices.Sort(known)
	return fmt.Errorf("no scenario in %s has a %s %q%s", where, what, name, suggest.Try(name, slices.Compact(known)))
}
