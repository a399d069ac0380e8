package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/reports"
)

// Kit is a recipe set out in a folder. A recipe may come from anyone, so nothing in it is trusted.
type Kit struct {
	// Differences says where what the user supplied is not what the recipe recorded.
	Differences []string

	recipe  *reports.Recipe
	dir     string
	missing []reports.Input
	params  map[string]string
}

// Unpack writes a recipe's files into an empty, private folder.
func Unpack(r *reports.Recipe, dir string) (*Kit, error) {
	k := &Kit{recipe: r, dir: dir, params: map[string]string{}}
	maps.Copy(k.params, r.Params)
	places := append(slices.Collect(maps.Values(r.Moved)), r.Scenario)
	for _, input := range r.Inputs {
		places = append(places, input.Path)
	}
	if i := slices.IndexFunc(places, func(place string) bool { return !fs.ValidPath(place) || place == "." }); i >= 0 {
		return nil, fmt.Errorf("its recipe names %q, which leads out of its folder", places[i])
	}
	if r.Fixtures != fixturesDigest() {
		k.Differences = append(k.Differences, "this Switchback ships other fixtures")
	}
	for _, input := range r.Inputs {
		if input.Withheld != "" {
			k.missing = append(k.missing, input)
		} else if err := k.write(input, []byte(input.Text)); err != nil {
			return nil, err
		}
	}
	return k, nil
}

func (k *Kit) write(input reports.Input, content []byte) error {
	target, mode := filepath.Join(k.dir, input.Path), fs.FileMode(0o600)
	if input.Executable {
		mode = 0o700
	}
	return errors.Join(os.MkdirAll(filepath.Dir(target), 0o700), os.WriteFile(target, content, mode))
}

// Missing lists the withheld files that have not been supplied.
func (k *Kit) Missing() []reports.Input { return slices.Clone(k.missing) }

// Supply takes missing files from a folder, or one from a file. Each is known by its digest, or else by its name.
func (k *Kit) Supply(offer string) error {
	info, err := os.Stat(offer)
	if err != nil {
		return err
	}
	for _, exact := range []bool{true, false} {
		for _, input := range k.Missing() {
			for _, candidate := range candidates(input, offer, info.IsDir()) {
				fits := matches(input, candidate)
				if !exact {
					fits = isRegular(candidate) && filepath.Base(candidate) == path.Base(input.Path)
				}
				if !fits {
					continue
				}
				if err := k.use(input, candidate); err != nil || !info.IsDir() {
					return err
				}
				break
			}
		}
	}
	if !info.IsDir() {
		return fmt.Errorf("%s has neither the digest nor the name of a file that the result withholds", offer)
	}
	return nil
}

// candidates are an input's path below a folder, and each shorter ending of it.
func candidates(input reports.Input, offer string, isFolder bool) []string {
	if !isFolder {
		return []string{offer}
	}
	var paths []string
	for parts := strings.Split(input.Path, "/"); len(parts) > 0; parts = parts[1:] {
		paths = append(paths, filepath.Join(offer, filepath.Join(parts...)))
	}
	return paths
}

func isRegular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func matches(input reports.Input, name string) bool {
	if !isRegular(name) {
		return false
	}
	f, err := readFile(os.DirFS(filepath.Dir(name)), filepath.Base(name))
	return err == nil && slowDigest(input.Path, f.sum) == input.Digest
}

// Answer takes a file for a missing one, whatever its name and content, or else a folder to look in.
func (k *Kit) Answer(input reports.Input, name string) error {
	if isRegular(name) {
		return k.use(input, name)
	}
	return k.Supply(name)
}

func (k *Kit) use(input reports.Input, name string) error {
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if !matches(input, name) {
		k.Differences = append(k.Differences, fmt.Sprintf("%s is not the %s that was recorded", name, input.Path))
	}
	k.missing = slices.DeleteFunc(k.missing, func(other reports.Input) bool { return other.Path == input.Path })
	return k.write(input, content)
}

// MissingParams names the withheld params that have not been set.
func (k *Kit) MissingParams() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(k.recipe.WithheldParams)), func(name string) bool { return k.params[name] != "" })
}

// Set gives a param its value.
func (k *Kit) Set(name, value string) {
	if k.recipe.Params[name] != value && k.recipe.WithheldParams[name] != paramDigest(name, value) {
		k.Differences = append(k.Differences, fmt.Sprintf("the param %s has another value", name))
	}
	k.params[name] = value
}

// Load reads the scenario, once nothing is missing.
func (k *Kit) Load(variant string, o scenario.Options) (*scenario.Scenario, error) {
	o.Variant, o.Set, o.Moved = variant, k.params, map[string]string{}
	for written := range k.recipe.Moved {
		o.Moved[written] = k.locate(written)
	}
	scenarios, err := scenario.Load(filepath.Join(k.dir, k.recipe.Scenario), o)
	if err != nil {
		return nil, err
	}
	if len(scenarios) > 1 {
		return nil, errors.New("its scenario has variants, but the result names none")
	}
	for _, named := range scenarios[0].Origin.Named {
		if !k.holds("/" + named.Path) {
			return nil, fmt.Errorf("its scenario reads /%s, which is a file of this machine and none of its inputs", named.Path)
		}
	}
	return scenarios[0], nil
}

func (k *Kit) holds(name string) bool {
	dir, dirErr := filepath.EvalSymlinks(k.dir)
	name, nameErr := filepath.EvalSymlinks(name)
	return dirErr == nil && nameErr == nil && isWithin(name, dir)
}

// Kind returns the set-up of the kind backend, with its files where they are now.
func (k *Kit) Kind() reports.KindSetup {
	setup := reports.KindSetup{NodeImage: k.recipe.Kind.NodeImage, Config: k.locate(k.recipe.Kind.Config)}
	for _, image := range k.recipe.Kind.Images {
		setup.Images = append(setup.Images, k.locate(image))
	}
	return setup
}

func (k *Kit) locate(written string) string {
	if place, moved := k.recipe.Moved[written]; moved {
		return filepath.Join(k.dir, place)
	}
	return written
}
