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

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/secrets"
	"github.com/switchback-k8s/switchback/internal/yamlfile"
	"github.com/switchback-k8s/switchback/reports"
)

// tree is a set of files that keep their places among each other.
type tree struct {
	scenario.Location
	// outside is how the scenario wrote a path that is not relative to it. It is empty for the scenario's own tree.
	outside string
	files   map[string]*file
}

// collector finds the files that a scenario uses.
type collector struct {
	scenario *scenario.Scenario
	// trees begins with the scenario's own.
	trees []*tree
}

func newCollector(s *scenario.Scenario) *collector {
	return &collector{s, []*tree{{Location: s.Origin.File, files: map[string]*file{}}}}
}

func (c *collector) collect(kind reports.KindSetup) error {
	own := c.trees[0]
	if own.FS == nil {
		return errors.New("no file holds it")
	}
	self, err := own.add(own.Path)
	if err != nil {
		return err
	}
	secretValues := false
	for _, named := range c.scenario.Origin.Named {
		secret, err := c.addNamed(named)
		if err != nil {
			return err
		}
		secretValues = secretValues || secret && named.ForTool
	}
	for _, step := range c.scenario.Steps {
		if holdsSecret(step, secretValues) {
			withhold(maySecret, self)
		}
		for _, command := range step.Commands() {
			own.addMentioned(command)
		}
	}
	for _, name := range append([]string{kind.Config}, kind.Images...) {
		if name != "" && (name == kind.Config || strings.HasSuffix(name, ".tar")) {
			err = errors.Join(err, c.addFromDisk(name))
		}
	}
	return err
}

// holdsSecret finds what the text of a scenario need not show: a Secret whose kind is a param,
// and values for a chart that makes Secrets or cannot be looked into.
func holdsSecret(step scenario.Step, secretCharts bool) bool {
	if r := step.Release; r != nil && r.Helm != nil && len(r.Helm.Values) > 0 {
		return secretCharts || strings.Contains(r.Helm.Chart, "://")
	}
	return step.Apply != nil && len(step.Apply.Files) == 0 &&
		slices.ContainsFunc(step.Apply.Objects, func(object *unstructured.Unstructured) bool { return object.GetKind() == "Secret" })
}

func (c *collector) treeFor(named scenario.Named) *tree {
	i := slices.IndexFunc(c.trees, func(t *tree) bool { return t.outside == named.Outside })
	if i < 0 {
		i, c.trees = len(c.trees), append(c.trees, &tree{named.Location, named.Outside, map[string]*file{}})
	}
	return c.trees[i]
}

// addNamed reports whether any of the files may be secret. Any file of a chart or a kustomization
// can end up in its Secret, so these are withheld whole.
func (c *collector) addNamed(named scenario.Named) (secret bool, err error) {
	var names []string
	switch {
	case named.Secret:
		names = []string{named.Path}
	case named.ForTool:
		names, err = toolFiles(named.Location)
	default:
		names, err = yamlfile.Find(named.FS, named.Path)
	}
	if err != nil {
		return false, err
	}
	files, err := c.treeFor(named).addAll(names)
	secret = slices.ContainsFunc(files, func(f *file) bool { return f.withheld == maySecret || isArchive(f.name) })
	if secret && named.ForTool || named.Secret {
		withhold(maySecret, files...)
	}
	return secret, err
}

func isArchive(name string) bool {
	return strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".gz")
}

func (c *collector) addFromDisk(name string) error {
	full, err := filepath.Abs(name)
	if err == nil {
		_, err = c.addNamed(scenario.Named{Location: scenario.Location{FS: os.DirFS("/"), Path: path.Join(".", full)}, Outside: name})
	}
	return err
}

func (t *tree) add(name string) (f *file, err error) {
	if t.files[name] == nil {
		if f, err = readFile(t.FS, name); err != nil {
			return nil, err
		}
		t.files[name] = f
	}
	return t.files[name], nil
}

func (t *tree) addAll(names []string) ([]*file, error) {
	var files []*file
	for _, name := range names {
		f, err := t.add(name)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// addMentioned adds what a command's words name beside the scenario. That is a guess, so nothing here is an error.
// A bare token looks like any other text, so of these files only scripts and manifests are stored.
func (t *tree) addMentioned(command []string) {
	line, home := strings.Join(command, " "), path.Dir(t.Path)
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n=,;&|<>()'\"`", r) })
	for i, word := range words {
		name := path.Join(home, word)
		if path.IsAbs(word) || isWithin(home, name) {
			continue
		}
		// The "config" of "kubectl config view" is no folder, whatever lies beside the scenario.
		isPath := strings.Contains(word, "/") || i > 0 && strings.HasPrefix(words[i-1], "-") && words[i-1] != "-c"
		if info, err := fs.Stat(t.FS, name); err != nil || info.IsDir() && !isPath {
			continue
		}
		names, err := filesIn(scenario.Location{FS: t.FS, Path: name})
		if err != nil {
			continue
		}
		for _, name := range names {
			known := t.files[name] != nil
			switch f, err := t.add(name); {
			case err != nil:
			case secrets.Suspected(line):
				withhold(maySecret, f)
			case !known && !f.isScriptOrManifest():
				withhold(maySecret, f)
			}
		}
	}
}

// isWithin reports whether name is a folder itself, or lies below it.
func isWithin(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}

func (c *collector) isShipped() bool { return c.scenario.Origin.Files != nil }

func (c *collector) scenarioIsSecret() bool {
	own := c.trees[0]
	return !c.isShipped() && own.files[own.Path].withheld == maySecret
}

// recipe lays the trees out side by side, each below the deepest folder that holds all of it.
func (c *collector) recipe() *reports.Recipe {
	r, room := &reports.Recipe{}, totalLimit
	for i, t := range c.trees {
		names, root := slices.Sorted(maps.Keys(t.files)), path.Dir(t.Path)
		for slices.ContainsFunc(names, func(name string) bool { return !isWithin(name, root) }) {
			root = path.Dir(root)
		}
		place := func(name string) string {
			relative := strings.TrimPrefix(name, root+"/")
			if i == 0 {
				return relative
			}
			return fmt.Sprintf("_outside/%d/%s", i, relative)
		}
		if i == 0 {
			r.Scenario = place(t.Path)
		} else {
			put(&r.Moved, t.outside, place(t.Path))
		}
		for _, name := range names {
			f := t.files[name]
			if i == 0 && c.isShipped() && f.withheld == maySecret {
				f.withheld = "" // It is public already.
			}
			if f.withheld == "" && len(f.text) > room {
				withhold(tooLarge, f)
			}
			input := f.input(place(name))
			r.Inputs, room = append(r.Inputs, input), room-len(input.Text)
		}
	}
	return r
}

// maxFiles bounds what one name can stand for.
const maxFiles = 2000

// filesIn lists the regular files in and below a folder, or the file itself.
func filesIn(at scenario.Location) ([]string, error) {
	var names []string
	err := fs.WalkDir(at.FS, at.Path, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "_artifacts"):
			return fs.SkipDir
		case len(names) == maxFiles:
			return fmt.Errorf("%s holds more than %d files: name a smaller folder", at.Path, maxFiles)
		}
		if info, err := fs.Stat(at.FS, name); err == nil && info.Mode().IsRegular() {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// toolFiles lists a chart or a kustomization, with all that its kustomizations refer to outside it.
func toolFiles(at scenario.Location) ([]string, error) {
	names, err := filesIn(at)
	for i := 0; err == nil && i < len(names); i++ {
		if !strings.HasPrefix(strings.ToLower(path.Base(names[i])), "kustomization") {
			continue
		}
		text, _ := fs.ReadFile(at.FS, names[i]) // Reading it as an input reports any failure.
		for _, word := range strings.FieldsFunc(string(text), func(r rune) bool { return strings.ContainsRune(" \t\r\n=,[]{}'\"", r) }) {
			if !strings.HasPrefix(word, "..") {
				continue
			}
			more, _ := filesIn(scenario.Location{FS: at.FS, Path: path.Join(path.Dir(names[i]), word)}) // What is missing is the tool's to report.
			names = append(names, slices.DeleteFunc(more, func(name string) bool { return slices.Contains(names, name) })...)
		}
	}
	return names, err
}
