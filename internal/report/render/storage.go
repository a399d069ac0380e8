package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// storageGrid is the table of resource by step.
type storageGrid struct {
	rows  []reports.StorageRow
	steps []int
}

// newStorageGrid has a column for each step after which etcd was read.
func newStorageGrid(rows []reports.StorageRow) storageGrid {
	var steps []int
	for _, row := range rows {
		for _, c := range row.Counts {
			steps = append(steps, c.Step)
		}
	}
	slices.Sort(steps)
	return storageGrid{rows, slices.Compact(steps)}
}

// changes keeps the resources that were stored in more than one version, and the steps that changed them.
func (g storageGrid) changes() storageGrid {
	rows := slices.DeleteFunc(slices.Clone(g.rows), func(row reports.StorageRow) bool {
		return !slices.ContainsFunc(row.Counts, func(c reports.StorageCount) bool { return c.Version != row.Counts[0].Version })
	})
	steps := slices.CompactFunc(slices.Clone(g.steps), func(a, b int) bool {
		return !slices.ContainsFunc(rows, func(row reports.StorageRow) bool { return stored(row, a) != stored(row, b) })
	})
	return storageGrid{rows, steps}
}

func (g storageGrid) table(label string) table {
	t := table{Label: label, Header: g.header()}
	for _, row := range g.rows {
		t.Rows = append(t.Rows, g.cells(row))
	}
	return t
}

func (g storageGrid) header() []string {
	header := []string{"Resource"}
	for _, step := range g.steps {
		header = append(header, fmt.Sprintf("Step %d", step))
	}
	return header
}

func (g storageGrid) cells(row reports.StorageRow) []string {
	cells := []string{row.Resource}
	for _, step := range g.steps {
		cells = append(cells, stored(row, step))
	}
	return cells
}

// stored gives "v1 ×2, v1beta1 ×1".
func stored(row reports.StorageRow, step int) string {
	var versions []string
	for _, c := range row.Counts {
		if c.Step == step {
			versions = append(versions, fmt.Sprintf("%s ×%d", c.Version, c.Objects))
		}
	}
	slices.Sort(versions)
	return cmp.Or(strings.Join(versions, ", "), "–")
}
