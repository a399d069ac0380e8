package render

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/switchback-k8s/switchback/reports"
)

// status is a cell's verdict, or notRun.
type status string

const notRun status = "not run"

// statuses go from best to worst. What is unknown outranks a warning, so that no summary of several cells hides it.
var statuses = []status{status(reports.Pass), status(reports.Warn), notRun, status(reports.Inconclusive), status(reports.Fail)}

var statusStyles = map[status]struct{ sign, colour, meaning string }{
	status(reports.Pass):         {"✓", "#1a7f37", "every check ran, and none gave an error or a warning"},
	status(reports.Warn):         {"!", "#8a5c00", "warnings, such as objects left behind, but no error"},
	notRun:                       {"○", "#666e77", "nothing is known"},
	status(reports.Inconclusive): {"?", "#7043c4", "no error, but a check lacked evidence or the run was cut short"},
	status(reports.Fail):         {"✕", "#c2202d", "at least one error"},
}

const flakyMeaning = "it has given different answers on the same binaries and inputs"

// statusOf trusts a verdict short of a failure only if its run was conclusive.
func statusOf(verdict reports.Verdict, conclusive bool) status {
	if verdict == reports.Fail || conclusive && (verdict == reports.Pass || verdict == reports.Warn) {
		return status(verdict)
	}
	return status(reports.Inconclusive)
}

func cellStatus(c reports.Cell) status {
	if !c.Ran() {
		return notRun
	}
	return statusOf(c.Verdict, c.Conclusive)
}

func (s status) Sign() string    { return statusStyles[s].sign }
func (s status) Meaning() string { return statusStyles[s].meaning }
func (s status) Class() string   { return strings.ReplaceAll(string(s), " ", "-") }

func worst(cells []reports.Cell) reports.Cell {
	return slices.MaxFunc(cells, func(a, b reports.Cell) int {
		return slices.Index(statuses, cellStatus(a)) - slices.Index(statuses, cellStatus(b))
	})
}

// countByStatus gives "1 fail, 7 warn".
func countByStatus(cells []reports.Cell) string {
	counts := map[status]int{}
	flaky := 0
	for _, cell := range cells {
		if counts[cellStatus(cell)]++; cell.Flaky {
			flaky++
		}
	}
	var parts []string
	for _, s := range slices.Backward(statuses) {
		if counts[s] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[s], s))
		}
	}
	if flaky > 0 {
		return fmt.Sprintf("%s (%d flaky)", strings.Join(parts, ", "), flaky)
	}
	return strings.Join(parts, ", ")
}

// Badge is an SVG image with a label and a message.
type Badge struct {
	// Path is relative to the matrix's folder.
	Path                   string
	label, message, colour string
}

// Badges returns one for each upgrade and each way back, which says what to do, and one for each family.
func (s *Site) Badges() []Badge {
	return append(mapSlice(s.moves, func(m *move) Badge {
		return Badge{MovesFolder + "/" + m.ID + ".svg", m.Title(), string(m.Action()), actionStyles[m.Action()].colour}
	}), familyBadges(s.Matrix)...)
}

// familyBadges count a family's verdicts, in the colour of the worst.
func familyBadges(m *reports.Matrix) []Badge {
	return mapSlice(familiesOf(m), func(f family) Badge {
		return Badge{"badges/" + f.ID + ".svg", f.Name, countByStatus(f.cells), statusStyles[cellStatus(worst(f.cells))].colour}
	})
}

// IsBadge tells an image that Write made from somebody else's.
func IsBadge(image []byte) bool { return bytes.Contains(image, []byte(badgeFont)) }

const badgeFont = `<g fill="#fff" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="11" text-anchor="middle">`

const badgeImage = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img" aria-label="%[2]s: %[3]s">
<title>%[2]s: %[3]s</title>
<rect width="%[1]d" height="20" rx="3" fill="%[4]s"/>
<path d="M3 0H%[5]dV20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3" fill="#3d444d"/>
` + badgeFont + `
<text x="%[6]d" y="14">%[2]s</text>
<text x="%[7]d" y="14">%[3]s</text>
</g>
</svg>
`

// Write writes the image. Its font has one width, so that the text's can be known without it.
func (b Badge) Write(w io.Writer) error {
	width := func(text string) int { return 12 + utf8.RuneCountInString(text)*20/3 }
	left, right := width(b.label), width(b.message)
	_, err := fmt.Fprintf(w, badgeImage, left+right, html.EscapeString(b.label), b.message, b.colour, left, left/2, left+right/2)
	return err
}
