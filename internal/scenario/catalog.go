package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/scenarios"
)

// Shipped loads every shipped scenario. Options apply as they do in FindAll.
func Shipped(o Options) ([]*Scenario, error) {
	files, err := openShipped(".")
	if err != nil {
		return nil, err
	}
	return loadAll("the shipped scenarios", files, o)
}

// Find is FindAll for one argument.
func Find(arg string, o Options) ([]*Scenario, error) {
	return FindAll([]string{arg}, o)
}

// FindAll loads what each arg stands for: a shipped scenario, a shipped folder such as "known", or else a file or
// folder on disk. Shipped names come first, so that a command means the same in every directory; "./upgrade" is on disk.
// In a folder, files that are not scenarios are skipped. A file that is named twice is loaded once.
//
// Each param in o.Set goes to the scenarios that declare it, and o.Variant picks the scenarios that have it.
// It is an error if there are none.
func FindAll(args []string, o Options) ([]*Scenario, error) {
	shipped, err := shippedNames()
	if err != nil {
		return nil, err
	}
	var files []*File
	var errs []error
	for _, arg := range args {
		found, err := openArg(arg, shipped)
		files, errs = append(files, found...), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		// Report the other files' mistakes too. Set and Variant may be meant for the file that failed.
		o.Set, o.Variant = nil, ""
		_, others := loadAll("", files, o)
		return nil, errors.Join(err, others)
	}
	return loadAll(strings.Join(args, ", "), files, o)
}

// IsShipped reports whether a name is that of a shipped scenario or folder.
func IsShipped(name string) bool {
	shipped, _ := shippedNames() // Find reports any failure.
	return shipped[name] != nil
}

// IsStrayVersion reports whether an argument names no file, and looks like a version given without its flag.
func IsStrayVersion(arg string) bool {
	_, absent := os.Stat(arg)
	_, err := version.Parse(arg)
	return absent != nil && err == nil
}

// TryShipped suggests a shipped name that is like the given one.
func TryShipped(name string) string {
	shipped, _ := shippedNames() // Find reports any failure.
	return suggest.Try(name, slices.Sorted(maps.Keys(shipped)))
}

func openArg(arg string, shipped map[string][]*File) ([]*File, error) {
	if files, ok := shipped[arg]; ok {
		return files, nil
	}
	info, err := os.Stat(arg)
	switch {
	case IsStrayVersion(arg):
		return nil, fmt.Errorf("%s is not a scenario: give versions as --from and --to", arg)
	case errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(arg, "/."):
		return nil, fmt.Errorf("no shipped scenario, file or folder is named %q%s", arg, TryShipped(arg))
	case err != nil || !info.IsDir():
		file, err := openFile(arg)
		if err != nil {
			return nil, err
		}
		return []*File{file}, nil
	}
	files, err := openAll(os.DirFS(arg), ".", func(path string) (*File, error) { return openFile(filepath.Join(arg, path)) })
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("there is no scenario in or below %s: none of its YAML or JSON files has %q", arg, "kind: Scenario")
	}
	return files, err
}

// shippedNames maps each name that can be run to its files. A scenario's name hides a folder's.
var shippedNames = sync.OnceValues(func() (map[string][]*File, error) {
	folders, err := fs.ReadDir(scenarios.FS(), ".")
	if err != nil {
		return nil, fmt.Errorf("list the shipped scenarios: %w", err)
	}
	names := map[string][]*File{}
	for _, folder := range folders {
		files, err := openShipped(folder.Name())
		if err != nil {
			return nil, err
		}
		if names[folder.Name()] == nil && len(files) > 0 {
			names[folder.Name()] = files
		}
		for _, file := range files {
			names[file.Name()] = []*File{file}
		}
	}
	return names, nil
})

func openShipped(folder string) ([]*File, error) {
	return openAll(scenarios.FS(), folder, func(path string) (*File, error) { return OpenFS(scenarios.FS(), path) })
}

// openAll opens the scenarios in and below a folder.
func openAll(fsys fs.FS, folder string, open func(path string) (*File, error)) ([]*File, error) {
	paths, err := yamlfile.Find(fsys, folder)
	if err != nil {
		return nil, fmt.Errorf("look for scenarios: %w", err)
	}
	var files []*File
	var errs []error
	for _, path := range paths {
		if file, err := open(path); err == nil {
			files = append(files, file)
		} else if !errors.Is(err, errNotScenario) {
			errs = append(errs, err)
		}
	}
	return files, errors.Join(errs...)
}

// loadAll gives each file the part of the options that applies to it.
func loadAll(where string, files []*File, o Options) ([]*Scenario, error) {
	files, err := deduplicate(files)
	if err != nil {
		return nil, err
	}
	if len(files) == 1 {
		return files[0].Load(o)
	}
	var all []*Scenario
	var params, variants []string
	var errs []error
	for _, file := range files {
		variants = append(variants, file.Variants()...)
		if o.Variant != "" && !slices.Contains(file.Variants(), o.Variant) {
			continue
		}
		own, declared := o, file.Params()
		own.Set = maps.Clone(o.Set)
		maps.DeleteFunc(own.Set, func(name, _ string) bool { return !slices.Contains(declared, name) })
		loaded, err := file.Load(own)
		all, params, errs = append(all, loaded...), append(params, declared...), append(errs, err)
	}
	if o.Variant != "" && !slices.Contains(variants, o.Variant) {
		return nil, errNoneHas(where, "variant", o.Variant, variants)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Set)) {
		if !slices.Contains(params, name) {
			errs = append(errs, errNoneHas(where, "param", name, params))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return all, nil
}

func errNoneHas(where, what, name string, known []string) error {
	slices.Sort(known)
	return fmt.Errorf("no scenario in %s has a %s %q%s", where, what, name, suggest.Try(name, slices.Compact(known)))
}

// deduplicate drops repeats of a file. Different files need different names, because results are stored by name.
func deduplicate(files []*File) ([]*File, error) {
	var unique []*File
	var errs []error
	for _, file := range files {
		samePath := func(other *File) bool { return other.path == file.path && other.onDisk == file.onDisk }
		if slices.ContainsFunc(unique, samePath) {
			continue
		}
		sameName := slices.IndexFunc(unique, func(other *File) bool { return other.Name() == file.Name() })
		if sameName >= 0 && file.Name() != "" {
			errs = append(errs, fmt.Errorf("%s and %s are both named %q: rename one", unique[sameName], file, file.Name()))
		}
		unique = append(unique, file)
	}
	return unique, errors.Join(errs...)
}
