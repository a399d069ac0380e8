package recipe

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Missing describes, a line for each file or folder, what is withheld and has not been supplied.
func (w *Workspace) Missing() []string {
	var lines []string
	for _, set := range w.incomplete() {
		why := set.inputs[0].Withheld
		if set.changed != "" {
			why = fmt.Sprintf("changed since the run; --input %s takes it as it is", set.changed)
		}
		lines = append(lines, fmt.Sprintf("%s (%s)", describe(set.missing()), why))
	}
	return lines
}

func (w *Workspace) incomplete() []*fileSet {
	return slices.DeleteFunc(slices.Clone(w.withheld), func(set *fileSet) bool { return len(set.missing()) == 0 })
}

// scenarioArgument finds the scenario in a command that the runner spelt.
var scenarioArgument = regexp.MustCompile(`^switchback run (?:'([^']*)'|(\S+))`)

// Find looks for missing files where the run had them, going by its command, and in and below the working directory.
// It takes only what has the recorded digest, so a recipe cannot read a file just by naming it.
func (w *Workspace) Find(command string) error {
	var recorded []anchor
	if found := scenarioArgument.FindStringSubmatch(command); found != nil {
		recorded = append(recorded, anchor{w.recipe.Scenario, found[1] + found[2]})
	}
	for _, written := range slices.Sorted(maps.Keys(w.recipe.Moved)) {
		recorded = append(recorded, anchor{w.recipe.Moved[written], written})
	}
	for _, set := range w.incomplete() {
		for _, at := range slices.Concat(recorded, set.below(".")) {
			if taken, err := w.takeExact(set, at); err != nil {
				return err
			} else if taken {
				break
			}
			if set.changed == "" && set.sumsAt(at) != nil {
				set.changed = set.nameAt(at)
			}
		}
	}
	return w.search(".")
}

// Supply takes missing files from files and folders. Each is known by its digest, or else by its path, or else by its name.
func (w *Workspace) Supply(sources ...string) error {
	for _, source := range sources {
		if _, err := os.Stat(source); err != nil {
			return err
		}
	}
	byPath := func(source string) error { return w.takeNamed(source, true) }
	byName := func(source string) error { return w.takeNamed(source, false) }
	for _, take := range []func(string) error{w.search, byPath, byName} {
		for _, source := range sources {
			if err := take(source); err != nil {
				return err
			}
		}
	}
	for _, source := range sources {
		if isRegular(source) && !w.used[absolute(source)] {
			return fmt.Errorf("%s has neither the digest nor the name of a file that the result withholds", source)
		}
	}
	return nil
}

// Answer takes a file for the first that is missing, whatever its name and content, or else is Supply.
func (w *Workspace) Answer(name string) error {
	if set := w.incomplete()[0]; len(set.inputs) == 1 && isRegular(name) {
		return w.take(set, 0, name)
	}
	return w.Supply(name)
}

// search takes the sets that a file is, or that a folder holds at any depth, going by their digests.
func (w *Workspace) search(source string) error {
	files := sync.OnceValue(func() map[string][]string { return filesByName(source) })
	for _, set := range w.incomplete() {
		first := set.inputs[0].Path
		anchors := []anchor{{first, source}}
		if !isRegular(source) {
			anchors = set.below(source)
			for _, sameName := range files()[path.Base(first)] {
				anchors = append(anchors, anchor{first, sameName})
			}
		}
		for _, at := range anchors {
			if taken, err := w.takeExact(set, at); err != nil {
				return err
			} else if taken {
				break
			}
		}
	}
	return nil
}

// filesByName lists what lies below a folder. That may be a whole home, so it skips hidden folders and stops early.
func filesByName(folder string) map[string][]string {
	const maxEntries, maxSameName = 50_000, 100
	files, entries := map[string][]string{}, 0
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error { // What cannot be read is not found.
		switch entries++; {
		case entries > maxEntries:
			return fs.SkipAll
		case err != nil, entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && len(files[entry.Name()]) < maxSameName:
			files[entry.Name()] = append(files[entry.Name()], filepath.Join(folder, name))
		}
		return nil
	})
	return files
}

// takeExact fills a set in, if it is at that place as it was recorded.
func (w *Workspace) takeExact(set *fileSet, at anchor) (taken bool, err error) {
	if sums := set.sumsAt(at); sums == nil || !set.matches(sums) {
		return false, nil
	}
	for i, input := range set.inputs {
		if set.sums[i] == nil {
			err = errors.Join(err, w.take(set, i, at.locate(input.Path)))
		}
	}
	return true, err
}

// takeNamed takes files whatever their content, each for one input only. With wholePath, a file's path must end with the input's.
func (w *Workspace) takeNamed(source string, wholePath bool) error {
	for _, set := range w.incomplete() {
		anchors, isFile := set.below(source), isRegular(source)
		for i, input := range set.inputs {
			ending := "/" + path.Base(input.Path)
			if wholePath {
				ending = "/" + input.Path
			}
			if isFile {
				anchors = []anchor{{input.Path, source}}
			}
			for _, at := range anchors {
				name := absolute(at.locate(input.Path))
				if set.sums[i] != nil || w.used[name] || !strings.HasSuffix(name, ending) || !isRegular(name) {
					continue
				}
				if err := w.take(set, i, name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (w *Workspace) take(set *fileSet, index int, name string) error {
	opened, err := os.Open(name)
	if err != nil {
		return err
	}
	defer opened.Close()
	hash := sha256.New()
	if err := w.write(set.inputs[index], io.TeeReader(opened, hash)); err != nil {
		return err
	}
	set.sums[index], w.used[absolute(name)] = hash.Sum(nil), true
	return nil
}

func absolute(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		return full
	}
	return name
}
