package recipe

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/reports"
)

// Kit is a recipe set out in a folder. A recipe may come from anyone, so nothing in it is trusted.
type Kit struct {
	recipe   *reports.Recipe
	dir      string
	withheld []*fileSet
	params   map[string]string
	// used holds the absolute path of each file that was taken for a withheld one.
	used map[string]bool
}

// Unpack writes a recipe's files into an empty, private folder.
func Unpack(r *reports.Recipe, dir string) (*Kit, error) {
	k := &Kit{recipe: r, dir: dir, params: map[string]string{}, used: map[string]bool{}}
	maps.Copy(k.params, r.Params)
	places := append(slices.Collect(maps.Values(r.Moved)), r.Scenario)
	for _, input := range r.Inputs {
		places = append(places, input.Path)
	}
	if i := slices.IndexFunc(places, func(place string) bool { return !fs.ValidPath(place) || place == "." }); i >= 0 {
		return nil, fmt.Errorf("its recipe names %q, which leads out of its folder", places[i])
	}
	byDigest := map[string]*fileSet{}
	for _, input := range r.Inputs {
		if input.Withheld == "" {
			if err := k.write(input, strings.NewReader(input.Text)); err != nil {
				return nil, err
			}
			continue
		}
		if byDigest[input.Digest] == nil {
			byDigest[input.Digest] = &fileSet{}
			k.withheld = append(k.withheld, byDigest[input.Digest])
		}
		set := byDigest[input.Digest]
		set.inputs, set.sums = append(set.inputs, input), append(set.sums, nil)
	}
	return k, nil
}

func (k *Kit) write(input reports.Input, content io.Reader) error {
	target, mode := filepath.Join(k.dir, input.Path), fs.FileMode(0o600)
	if input.Executable {
		mode = 0o700
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	written, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(written, content)
	return errors.Join(err, written.Close())
}

// Differences says, once nothing is missing, where the kit is not what the recipe recorded.
func (k *Kit) Differences() []string {
	var lines []string
	if k.recipe.Fixtures != fixturesDigest() {
		lines = append(lines, "this Switchback ships other fixtures")
	}
	for _, set := range k.withheld {
		if !set.matches(set.sums) {
			lines = append(lines, "what was given for "+describe(set.paths())+" is not what was recorded")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(k.params)) {
		if value := k.params[name]; k.recipe.Params[name] != value && k.recipe.WithheldParams[name] != paramDigest(name, value) {
			lines = append(lines, fmt.Sprintf("the param %s has another value", name))
		}
	}
	return lines
}

// MissingParams names the withheld params that have not been set.
func (k *Kit) MissingParams() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(k.recipe.WithheldParams)), func(name string) bool { return k.params[name] != "" })
}

// Set gives a param its value.
func (k *Kit) Set(name, value string) { k.params[name] = value }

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
