package render

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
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

var unsafeInID = regexp.MustCompile(`[^a-z0-9]+`)

func familiesOf(m *reports.Matrix) []family {
	var families []family
	for _, cells := range groupBy(m.Cells, familyName) {
		name := familyName(cells[0])
		base := cmp.Or(strings.Trim(fmt.Sprintf("%.63s", unsafeInID.ReplaceAllString(strings.ToLower(name), "-")), "-"), "family")
		id := base
		for n := 2; slices.ContainsFunc(families, func(f family) bool { return f.ID == id }); n++ {
			id = base + "-" + strconv.Itoa(n)
		}
		families = append(families, family{Line(name), id, cells})
	}
	return families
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

// distinct lists the keys of the cells, each once.
func distinct(cells []reports.Cell, key func(reports.Cell) string) []string {
	return mapSlice(groupBy(cells, key), func(group []reports.Cell) string { return key(group[0]) })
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
	relative := &url.URL{Path: strings.TrimLeft(c.Folder, "/") + "/" + file}
	return strings.NewReplacer("(", "%28", ")", "%29").Replace(relative.String())
}
