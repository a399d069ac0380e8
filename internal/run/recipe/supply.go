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
func (k *Kit) Missing() []string {
	var lines []string
	for _, set := range k.incomplete() {
		why := set.inputs[0].Withheld
		if set.changed != "" {
			why = fmt.Sprintf("changed since the run; --input %s takes it as it is", set.changed)
		}
		lines = append(lines, fmt.Sprintf("%s (%s)", describe(set.lacks()), why))
	}
	return lines
}

func (k *Kit) incomplete() []*fileSet {
	return slices.DeleteFunc(slices.Clone(k.withheld), func(set *fileSet) bool { return len(set.lacks()) == 0 })
}

// scenarioArgument finds the scenario in a command that the runner spelt.
var scenarioArgument = regexp.MustCompile(`^switchback run (?:'([^']*)'|(\S+))`)

// Find looks for missing files where the run had them, going by its command, and in and below the working directory.
// It takes only what has the recorded digest, so a recipe cannot have a file for the price of its name.
func (k *Kit) Find(command string) error {
	var recorded []anchor
	if found := scenarioArgument.FindStringSubmatch(command); found != nil {
		recorded = append(recorded, anchor{k.recipe.Scenario, found[1] + found[2]})
	}
	for _, written := range slices.Sorted(maps.Keys(k.recipe.Moved)) {
		recorded = append(recorded, anchor{k.recipe.Moved[written], written})
	}
	for _, set := range k.incomplete() {
		for _, at := range slices.Concat(recorded, set.below(".")) {
			taken, err := k.takeExact(set, at)
			if err != nil {
				return err
			}
			if taken {
				break
			}
			if set.changed == "" && set.sumsAt(at) != nil {
				set.changed = set.nameAt(at)
			}
		}
	}
	return k.search(".")
}

// Supply takes missing files from files and folders. Each is known by its digest, or else by its path, or else by its name.
func (k *Kit) Supply(offers ...string) error {
	for _, offer := range offers {
		if _, err := os.Stat(offer); err != nil {
			return err
		}
	}
	byPath := func(offer string) error { return k.takeNamed(offer, true) }
	byName := func(offer string) error { return k.takeNamed(offer, false) }
	for _, take := range []func(string) error{k.search, byPath, byName} {
		for _, offer := range offers {
			if err := take(offer); err != nil {
				return err
			}
		}
	}
	for _, offer := range offers {
		if isRegular(offer) && !k.used[absolute(offer)] {
			return fmt.Errorf("%s has neither the digest nor the name of a file that the result withholds", offer)
		}
	}
	return nil
}

// Answer takes a file for the first that is missing, whatever its name and content, or else is Supply.
func (k *Kit) Answer(name string) error {
	if set := k.incomplete()[0]; len(set.inputs) == 1 && isRegular(name) {
		return k.take(set, 0, name)
	}
	return k.Supply(name)
}

// search takes the sets that a file is, or that a folder holds at any depth, going by their digests.
func (k *Kit) search(offer string) error {
	files := sync.OnceValue(func() map[string][]string { return filesByName(offer) })
	for _, set := range k.incomplete() {
		first := set.inputs[0].Path
		anchors := []anchor{{first, offer}}
		if !isRegular(offer) {
			anchors = set.below(offer)
			for _, namesake := range files()[path.Base(first)] {
				anchors = append(anchors, anchor{first, namesake})
			}
		}
		for _, at := range anchors {
			if taken, err := k.takeExact(set, at); err != nil {
				return err
			} else if taken {
				break
			}
		}
	}
	return nil
}

// filesByName lists what lies below a folder. That may be a whole home, so it passes over hidden folders and stops early.
func filesByName(folder string) map[string][]string {
	const mostEntries, mostNamesakes = 50_000, 100
	files, entries := map[string][]string{}, 0
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error { // What cannot be read is not found.
		switch entries++; {
		case entries > mostEntries:
			return fs.SkipAll
		case err != nil, entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && len(files[entry.Name()]) < mostNamesakes:
			files[entry.Name()] = append(files[entry.Name()], filepath.Join(folder, name))
		}
		return nil
	})
	return files
}

// takeExact fills a set in, if it is at that place as it was recorded.
func (k *Kit) takeExact(set *fileSet, at anchor) (taken bool, err error) {
	if sums := set.sumsAt(at); sums == nil || !set.matches(sums) {
		return false, nil
	}
	for i, input := range set.inputs {
		if set.sums[i] == nil {
			err = errors.Join(err, k.take(set, i, at.locate(input.Path)))
		}
	}
	return true, err
}

// takeNamed takes files whatever their content, each for one input only. With wholePath, a file's path must end with the input's.
func (k *Kit) takeNamed(offer string, wholePath bool) error {
	for _, set := range k.incomplete() {
		anchors, isFile := set.below(offer), isRegular(offer)
		for i, input := range set.inputs {
			ending := "/" + path.Base(input.Path)
			if wholePath {
				ending = "/" + input.Path
			}
			if isFile {
				anchors = []anchor{{input.Path, offer}}
			}
			for _, at := range anchors {
				name := absolute(at.locate(input.Path))
				if set.sums[i] != nil || k.used[name] || !strings.HasSuffix(name, ending) || !isRegular(name) {
					continue
				}
				if err := k.take(set, i, name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (k *Kit) take(set *fileSet, index int, name string) error {
	opened, err := os.Open(name)
	if err != nil {
		return err
	}
	defer opened.Close()
	hash := sha256.New()
	if err := k.write(set.inputs[index], io.TeeReader(opened, hash)); err != nil {
		return err
	}
	set.sums[index], k.used[absolute(name)] = hash.Sum(nil), true
	return nil
}

func absolute(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		return full
	}
	return name
}
