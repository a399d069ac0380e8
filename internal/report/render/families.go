package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/reports"
)

// family is the cells of the scenarios that share a label, or of one scenario that has none.
type family struct {
	Name string
	// ID is safe as a file's name and as an anchor, and no other family of the matrix has it.
	ID    string
	cells []reports.Cell
}

func familiesOf(m *reports.Matrix) []family {
	ids := names{}
	return mapSlice(groupBy(m.Cells, familyName), func(cells []reports.Cell) family {
		name := familyName(cells[0])
		return family{Line(name), ids.add(strings.ReplaceAll(name, ".", "-")), cells}
	})
}

func familyName(c reports.Cell) string { return cmp.Or(c.Family, c.Scenario) }

// groupBy keeps the order in which the keys first come.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	at := map[K]int{}
	for _, item := range items {
		i, known := at[key(item)]
		if !known {
			i, at[key(item)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// unique keeps the first of each text.
func unique(texts []string) []string {
	return mapSlice(groupBy(texts, func(text string) string { return text }), func(same []string) string { return same[0] })
}

func mapSlice[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func where(cells []reports.Cell, is func(reports.Cell) bool) []reports.Cell {
	return slices.DeleteFunc(slices.Clone(cells), func(c reports.Cell) bool { return !is(c) })
}

// byVersion puts channels and folders after the numbered versions.
func byVersion(a, b string) int {
	x, xErr := version.Parse(a)
	y, yErr := version.Parse(b)
	switch {
	case xErr == nil && yErr == nil:
		return x.Compare(y)
	case xErr == nil:
		return -1
	case yErr == nil:
		return 1
	}
	return cmp.Compare(a, b)
}

// link leads from the matrix to a file in a run's folder. It is empty for a cell that has none.
func link(c reports.Cell, file string) string {
	if c.Folder == "" {
		return ""
	}
	return relativeLink(strings.TrimLeft(c.Folder, "/") + "/" + file)
}
