package gates

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/switchback-k8s/switchback/reports"
)

// Resume takes over the gates that an earlier table answered with the same binaries, and returns how many.
func Resume(table, earlier *reports.GateTable) (kept int) {
	if !slices.Equal(table.Binaries, earlier.Binaries) {
		return 0
	}
	for i, gate := range table.Gates {
		if at := slices.IndexFunc(earlier.Gates, func(g reports.Gate) bool { return g.Name == gate.Name && g.Answered() }); at >= 0 {
			table.Gates[i], table.Started, kept = earlier.Gates[at], earlier.Started, kept+1
		}
	}
	return kept
}

// Merge makes one table of the shards that paths name: each is a shard's folder or gates.json, or a folder of such folders.
func Merge(paths []string) (*reports.GateTable, error) {
	var merged *reports.GateTable
	var first string
	found := map[int]string{}
	for _, path := range expand(paths) {
		part, err := reports.ReadGateTable(path)
		switch {
		case err != nil:
			return nil, err
		case part.Shard.Count == 0:
			return nil, fmt.Errorf("%s is a whole table: merge takes those that gates --shard made", path)
		case merged == nil:
			merged, first = part, path
		case !slices.Equal(merged.Binaries, part.Binaries) || merged.Shard.Count != part.Shard.Count:
			return nil, fmt.Errorf("%s and %s are not shards of one table: give all the same versions, sources and N", first, path)
		case found[part.Shard.Index] != "":
			return nil, fmt.Errorf("%s and %s are both shard %s: leave one out", found[part.Shard.Index], path, part.Shard)
		default:
			merged.Gates = append(merged.Gates, part.Gates...)
		}
		found[part.Shard.Index] = path
	}
	for index := 1; index <= merged.Shard.Count; index++ {
		if found[index] == "" {
			merged.MissingShards = append(merged.MissingShards, index)
		}
	}
	slices.SortFunc(merged.Gates, byName)
	merged.Shard = reports.Shard{}
	return merged, nil
}

// expand replaces a folder that holds shards' folders by those.
func expand(paths []string) (all []string) {
	for _, path := range paths {
		inside, _ := fs.Glob(os.DirFS(path), "*/gates.json") // The pattern is sound.
		if own, err := reports.ReadGateTable(path); len(inside) == 0 || err == nil && own.Shard.Count > 0 {
			all = append(all, path)
			continue
		}
		for _, file := range inside {
			all = append(all, filepath.Join(path, file))
		}
	}
	return all
}

// Conclusive reports whether a table has an answer for each of its gates.
func Conclusive(table *reports.GateTable) bool {
	return len(table.MissingShards) == 0 && !slices.ContainsFunc(table.Gates, func(g reports.Gate) bool { return !g.Answered() })
}
