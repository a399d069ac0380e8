// Package matrix lays scenarios out over pairs of versions, and keeps the support matrix as their runs end.
package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/reports"
)

// Definition is a matrix file.
type Definition struct {
	APIVersion string `json:"apiVersion" format:"apiVersion"`
	Kind       string `json:"kind" format:"kind"`
	Title      string `json:"title,omitempty"`
	Group
	// Include holds further groups. Each takes from the first what it leaves out.
	Include []Group `json:"include,omitempty"`
	// Notes say what the publisher knows of some findings.
	Notes []Note `json:"notes,omitempty"`
}

// Group is every combination of some pairs of versions, scenarios and backends.
type Group struct {
	// Versions are oldest first.
	Versions []string `json:"versions,omitempty" format:"version"`
	// Last keeps so many of the newest Versions. Without those, it stands for so many minors, up to the stable one.
	Last int `json:"last,omitempty" max:"100"`
	// Skip adds the pairs that leave out up to so many of the versions between them.
	Skip *int `json:"skip,omitempty"`
	// Pairs are further ones.
	Pairs []Pair `json:"pairs,omitempty"`
	// Scenarios are names, files or folders. The default is the shipped ones that have a family.
	Scenarios []string `json:"scenarios,omitempty" format:"scenario"`
	// Variants narrows the scenarios that have any of these.
	Variants []string `json:"variants,omitempty"`
	// Backends each run every scenario. The default is the one that suits each.
	Backends      []string `json:"backends,omitempty" format:"backend"`
	RollbackCheck *bool    `json:"rollbackCheck,omitempty"`

	// where is what messages call the group.
	where string
}

// Read opens a matrix file or a lock, and returns whichever it is.
func Read(path string) (*Definition, *reports.Lock, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, nil, fmt.Errorf("%s is a folder: name a matrix file or a lock", path)
	}
	data, err := yamlfile.ReadFile(path)
	if err != nil {
		return nil, nil, fmt.Errorf("read matrix %s: %w", path, err)
	}
	documents, err := yamlfile.Parse(path, data)
	switch {
	case err != nil:
		return nil, nil, err
	case len(documents) != 1:
		return nil, nil, fmt.Errorf("%s holds %d documents: a matrix file is one, with %q and %q",
			path, len(documents), "apiVersion: "+reports.APIVersion, "kind: Matrix")
	case documents[0].Get("kind").String() == lockKind:
		lock, err := reports.ReadLock(path)
		return nil, lock, err
	case documents[0].Get("kind").String() == "Scenario":
		return nil, nil, fmt.Errorf("%s is a scenario, not a matrix file: give it as --scenarios, with --versions", path)
	case documents[0].Get("cells") != nil:
		return nil, nil, fmt.Errorf("%s holds what a matrix found, not what to run: give it as --baseline, or go on with it by --resume",
			path)
	}
	definition := &Definition{}
	decoder := yamlfile.Decoder{Formats: formats(filepath.Dir(path))}
	decoder.Check = func(target any, node *yamlfile.Node) {
		switch target := target.(type) {
		case *Group:
			target.check(node, &decoder.Mistakes)
		case *Note:
			target.check(node, &decoder.Mistakes)
		}
	}
	decoder.Decode(documents[0], definition)
	return definition, nil, decoder.Mistakes.Err()
}

func formats(dir string) map[string]func(*yamlfile.Node) (any, error) {
	return map[string]func(*yamlfile.Node) (any, error){
		"apiVersion": yamlfile.OneOf("apiVersion", []string{reports.APIVersion}),
		"kind":       yamlfile.OneOf("kind", []string{"Matrix"}),
		"backend":    yamlfile.OneOf("backend", backend.Names()),
		"rule":       yamlfile.OneOf("rule", rules.Names()),
		"link":       readLink,
		"version": func(node *yamlfile.Node) (any, error) {
			spec, err := version.ParseKubernetes(node.Text)
			if spec.Folder != "" {
				return joinPath(dir, spec.Folder), nil
			}
			return spec.String(), err
		},
		"scenario": func(node *yamlfile.Node) (any, error) {
			if scenario.IsShipped(node.Text) {
				return node.Text, nil
			}
			path := joinPath(dir, node.Text)
			if _, err := os.Stat(path); err != nil || node.Text == "" {
				return nil, fmt.Errorf("%s is no shipped scenario, and there is no file or folder %s%s",
					node.Describe(), path, scenario.TryShipped(node.Text))
			}
			return path, nil
		},
	}
}

// joinPath spells a path that is relative to a folder, so that it reads as a path and not as a name.
func joinPath(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	path := filepath.Join(dir, name)
	if filepath.IsAbs(path) || strings.HasPrefix(path, "../") {
		return path
	}
	return "./" + path
}

func (g *Group) check(node *yamlfile.Node, mistakes *yamlfile.Mistakes) {
	g.where = node.Position.String()
	if node.Get("versions").Given() && !slices.Contains(g.Versions, "") {
		_, err := Pairs(g.Versions, 0)
		mistakes.Add(node.Locate("versions"), err)
	}
	if g.Last == 1 {
		mistakes.Addf(node.Locate("last"), "last is 1, but a pair takes two versions: give 2 or more")
	}
	if g.Skip != nil && *g.Skip < 0 {
		mistakes.Addf(node.Locate("skip"), "skip is %d: give 0 or more", *g.Skip)
	}
	for _, key := range []string{"scenarios", "variants", "backends"} {
		if list := node.Get(key); list.Given() && list.Kind == yamlfile.List && len(list.Items) == 0 {
			mistakes.Addf(node.Locate(key), "%s is empty: fill it in, or remove it for the default", key)
		}
	}
}

// groups returns them all, each complete.
func (d *Definition) groups() []Group {
	first, all := d.Group, []Group{d.Group}
	for _, g := range d.Include {
		if g.Versions == nil && g.Pairs == nil {
			if g.Versions = first.Versions; g.Last == 0 {
				g.Last, g.Pairs = first.Last, first.Pairs
			}
		}
		if g.Scenarios == nil {
			if g.Scenarios = first.Scenarios; g.Variants == nil {
				g.Variants = first.Variants
			}
		}
		if g.Backends == nil {
			g.Backends = first.Backends
		}
		if g.Skip == nil {
			g.Skip = first.Skip
		}
		if g.RollbackCheck == nil {
			g.RollbackCheck = first.RollbackCheck
		}
		all = append(all, g)
	}
	if len(d.Include) > 0 && first.Versions == nil && first.Last == 0 && first.Pairs == nil {
		return all[1:]
	}
	return all
}

// Pair is what a cell's params from and to are set to.
type Pair struct {
	From string `json:"from" format:"version"`
	To   string `json:"to" format:"version"`
}

// Ordered spells a list of at least two versions in the usual way. They must be distinct, and oldest first.
func Ordered(versions []string) ([]string, error) {
	if len(versions) < 2 {
		return nil, errors.New("it takes at least two versions, such as 1.33,1.34")
	}
	var (
		names  []string
		newest version.Version
	)
	for _, text := range versions {
		spec, err := version.ParseKubernetes(strings.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		// A channel or a folder has no place in the order until it is resolved.
		if v := spec.Version; v != (version.Version{}) {
			if v.Compare(newest) < 0 && v != newest.Series() {
				return nil, fmt.Errorf("%s comes after %s: list versions from the oldest to the newest", v, newest)
			}
			newest = v
		}
		if slices.Contains(names, spec.String()) {
			return nil, fmt.Errorf("%s is listed twice", spec)
		}
		names = append(names, spec.String())
	}
	return names, nil
}

// Pairs gives each version with the next, and with the later ones that skip no more than so many.
func Pairs(versions []string, skip int) ([]Pair, error) {
	names, err := Ordered(versions)
	var pairs []Pair
	for i, from := range names {
		for distance, to := range names[i+1:] {
			if distance <= skip {
				pairs = append(pairs, Pair{from, to})
			}
		}
	}
	return pairs, err
}

// pairs asks for the stable version only if the group counts back from it.
func (g Group) pairs(stable func() (version.Version, error)) ([]Pair, error) {
	versions := g.Versions
	switch {
	case versions == nil && g.Last == 0 && len(g.Pairs) == 0:
		return nil, g.usageError(errors.New("there are no versions: give versions, last or pairs"))
	case versions == nil && g.Last == 0:
		return g.Pairs, nil
	case versions == nil:
		newest, err := stable()
		if err != nil {
			return nil, err
		}
		for minor := max(0, newest.Minor-g.Last+1); minor <= newest.Minor; minor++ {
			versions = append(versions, fmt.Sprintf("%d.%d", newest.Major, minor))
		}
	case g.Last > 0:
		versions = versions[max(0, len(versions)-g.Last):]
	}
	pairs, err := Pairs(versions, *cmp.Or(g.Skip, new(0)))
	return append(pairs, g.Pairs...), g.usageError(err)
}
