// Package matrix lays scenarios out over pairs of versions, and keeps the support matrix as their runs end.
package matrix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/version"
)

// Pair is one column of a matrix.
type Pair struct{ From, To string }

// Pairs gives each version with the next. The versions must be distinct, and oldest first.
func Pairs(versions []string) ([]Pair, error) {
	if len(versions) < 2 {
		return nil, errors.New("a matrix needs at least two versions, such as 1.33,1.34")
	}
	var (
		names  []string
		newest version.Version
	)
	for _, text := range versions {
		name := strings.TrimSpace(text)
		spec, err := version.ParseSpec(name)
		if err != nil {
			return nil, err
		}
		// A channel or a folder has no place in the order until it is resolved.
		if v := spec.Version; v != (version.Version{}) {
			if v.Compare(newest) < 0 && v != newest.Series() {
				return nil, fmt.Errorf("%s comes after %s: list versions from the oldest to the newest", v, newest)
			}
			name, newest = v.String(), v
		}
		if slices.Contains(names, name) {
			return nil, fmt.Errorf("%s is listed twice", name)
		}
		names = append(names, name)
	}
	pairs := make([]Pair, len(names)-1)
	for i := range pairs {
		pairs[i] = Pair{names[i], names[i+1]}
	}
	return pairs, nil
}
