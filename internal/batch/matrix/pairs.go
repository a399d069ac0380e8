package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/version"
)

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
