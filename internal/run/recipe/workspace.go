package recipe

import (
	"errors"
	"fmt"
	"io"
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

// Workspace is a recipe unpacked in a folder. A recipe may come from anyone, so nothing in it is trusted.
type Workspace struct {
	recipe   *reports.Recipe
	dir      string
	withheld []*fileSet
	params   map[string]string
	// used holds the absolute path of each file that was taken for a withheld one.
	used map[string]bool
}

// Unpack writes a recipe's files into an empty, private folder.
func Unpack(r *reports.Recipe, dir string) (*Workspace, error) {
	w := &Workspace{recipe: r, dir: dir, params: map[string]string{}, used: map[string]bool{}}
	maps.Copy(w.params, r.Params)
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
			if err := w.write(input, strings.NewReader(input.Text)); err != nil {
				return nil, err
			}
			continue
		}
		if byDigest[input.Digest] == nil {
			byDigest[input.Digest] = &fileSet{}
			w.withheld = append(w.withheld, byDigest[input.Digest])
		}
		set := byDigest[input.Digest]
		set.inputs, set.sums = append(set.inputs, input), append(set.sums, nil)
	}
	return w, nil
}

func (w *Workspace) write(input reports.Input, content io.Reader) error {
	target, mode := filepath.Join(w.dir, input.Path), fs.FileMode(0o600)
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

// Differences says, once nothing is missing, where the workspace is not what the recipe recorded.
func (w *Workspace) Differences() []string {
	var lines []string
	if w.recipe.Fixtures != fixturesDigest() {
		lines = append(lines, "this Switchback ships other fixtures")
	}
	for _, set := range w.withheld {
		if !set.matches(set.sums) {
			lines = append(lines, "what was given for "+describe(set.paths())+" is not what was recorded")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.params)) {
		if value := w.params[name]; w.recipe.Params[name] != value && w.recipe.WithheldParams[name] != paramDigest(name, value) {
			lines = append(lines, fmt.Sprintf("the param %s has another value", name))
		}
	}
	return lines
}

// MissingParams names the withheld params that have not been set.
func (w *Workspace) MissingParams() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.recipe.WithheldParams)), func(name string) bool { return w.params[name] != "" })
}

func (w *Workspace) Set(name, value string) { w.params[name] = value }

// Load reads the scenario, once nothing is missing.
func (w *Workspace) Load(variant string, o scenario.Options) (*scenario.Scenario, error) {
	o.Variant, o.Set, o.Moved = variant, w.params, map[string]string{}
	for written := range w.recipe.Moved {
		o.Moved[written] = w.locate(written)
	}
	scenarios, err := scenario.Load(filepath.Join(w.dir, w.recipe.Scenario), o)
	if err != nil {
		return nil, err
	}
	if len(scenarios) > 1 {
		return nil, errors.New("its scenario has variants, but the result names none")
	}
	for _, named := range scenarios[0].Origin.Named {
		if !w.holds("/" + named.Path) {
			return nil, fmt.Errorf("its scenario reads /%s, which is a file of this machine and none of its inputs", named.Path)
		}
	}
	return scenarios[0], nil
}

func (w *Workspace) holds(name string) bool {
	dir, dirErr := filepath.EvalSymlinks(w.dir)
	name, nameErr := filepath.EvalSymlinks(name)
	return dirErr == nil && nameErr == nil && isWithin(name, dir)
}

// Kind returns the set-up of the kind backend, with its files where they are now.
func (w *Workspace) Kind() reports.KindSetup {
	setup := reports.KindSetup{NodeImage: w.recipe.Kind.NodeImage, Config: w.locate(w.recipe.Kind.Config)}
	for _, image := range w.recipe.Kind.Images {
		setup.Images = append(setup.Images, w.locate(image))
	}
	return setup
}

func (w *Workspace) locate(written string) string {
	if place, moved := w.recipe.Moved[written]; moved {
		return filepath.Join(w.dir, place)
	}
	return written
}

// fileSet is the withheld files that share a digest: one file, or those of a folder.
type fileSet struct {
	inputs []reports.Input
	// sums holds the SHA-256 of the file that was taken for each input, or nil.
	sums [][]byte
	// changed is where the run had these files, if they are there with other content.
	changed string
}

func (s *fileSet) paths() []string {
	var paths []string
	for _, input := range s.inputs {
		paths = append(paths, input.Path)
	}
	return paths
}

func (s *fileSet) missing() []string {
	var paths []string
	for i, input := range s.inputs {
		if s.sums[i] == nil {
			paths = append(paths, input.Path)
		}
	}
	return paths
}

func (s *fileSet) matches(sums [][]byte) bool {
	return slowDigest(s.inputs[0].Path, sums...) == s.inputs[0].Digest
}

// anchor says that a place among a recipe's inputs is at a path on disk. The other inputs keep their places around it.
type anchor struct{ place, path string }

func (a anchor) locate(place string) string {
	relative, _ := filepath.Rel(a.place, place) // Both lie below the recipe's folder.
	return filepath.Join(a.path, relative)
}

// below gives the ways in which a folder can hold the set: as the recipe's own folder, or as any between that and the files.
func (s *fileSet) below(folder string) []anchor {
	anchors, place := []anchor{{".", folder}}, "."
	for part := range strings.SplitSeq(s.folder(), "/") {
		place = path.Join(place, part)
		anchors = append(anchors, anchor{place, folder})
	}
	return slices.Compact(anchors)
}

// nameAt gives the set's one file, or the folder that holds them all.
func (s *fileSet) nameAt(at anchor) string {
	if len(s.inputs) == 1 {
		return at.locate(s.inputs[0].Path)
	}
	return at.locate(s.folder())
}

func (s *fileSet) folder() string { return commonFolder(path.Dir(s.inputs[0].Path), s.paths()) }

// sumsAt is nil unless every file is there.
func (s *fileSet) sumsAt(at anchor) [][]byte {
	var sums [][]byte
	for _, input := range s.inputs {
		name := at.locate(input.Path)
		if !isRegular(name) {
			return nil
		}
		f, err := readFile(os.DirFS(filepath.Dir(name)), filepath.Base(name))
		if err != nil {
			return nil
		}
		sums = append(sums, f.sum)
	}
	return sums
}

func isRegular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func describe(paths []string) string {
	const most = 3
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more files", paths[0], len(paths)-1)
	}
	return strings.Join(paths, ", ")
}
