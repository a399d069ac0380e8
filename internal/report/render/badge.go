package render

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"unicode/utf8"

	"github.com/switchback-k8s/switchback/reports"
)

// Badge is an SVG image that counts a family's verdicts, in the colour of the worst.
type Badge struct {
	// Path is relative to the matrix's folder.
	Path                   string
	label, message, colour string
}

// Badges returns one for each family.
func Badges(m *reports.Matrix) []Badge {
	var badges []Badge
	for _, f := range familiesOf(m) {
		colour := statusStyles[cellStatus(worst(f.cells))].colour
		badges = append(badges, Badge{"badges/" + f.ID + ".svg", f.Name, countByStatus(f.cells), colour})
	}
	return badges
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
