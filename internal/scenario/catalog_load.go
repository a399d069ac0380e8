package scenario

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
)

// loadAll gives each file the part of the options that applies to it.
func loadAll(where string, files []*File, o Options) ([]*Scenario, error) {
	files, err := distinct(files)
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

// distinct drops repeats of a file. Different files need different names, because results are filed by name.
func distinct(files []*File) ([]*File, error) {
	var unique []*File
	var errs []error
	for _, file := range files {
		if slices.ContainsFunc(unique, file.Is) {
			continue
		}
		namesake := slices.IndexFunc(unique, func(other *File) bool { return other.Name() == file.Name() })
		if namesake >= 0 && file.Name() != "" {
			errs = append(errs, fmt.Errorf("%s and %s are both named %q: rename one", unique[namesake], file, file.Name()))
		}
		unique = append(unique, file)
	}
	return unique, errors.Join(errs...)
}
