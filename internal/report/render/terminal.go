package render

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"github.com/switchback-k8s/switchback/reports"
)

// Style says what the reader's terminal can show. The zero Style suits a log.
type Style struct {
	Colour bool
	// Width is where to wrap paragraphs. With 0 they are not wrapped.
	Width int
}

// colour is a parameter of the terminal's "select graphic rendition".
type colour string

const (
	bold    colour = "1"
	faint   colour = "2"
	red     colour = "1;31"
	green   colour = "1;32"
	yellow  colour = "1;33"
	magenta colour = "1;35"
)

var (
	verdictColours = map[reports.Verdict]colour{
		reports.Pass: green, reports.Warn: yellow, reports.Inconclusive: magenta, reports.Fail: red,
	}
	severityColours = map[reports.Severity]colour{reports.Note: faint, reports.Warning: yellow, reports.Error: red}
)

// span is text in one colour. Colour never carries a meaning that the text lacks.
type span struct {
	text   string
	colour colour
}

func plain(texts ...string) []span {
	return mapSlice(texts, func(text string) span { return span{text: text} })
}

// styledText collects escaped lines.
type styledText struct {
	Style
	text strings.Builder
}

func (s *styledText) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, s.text.String())
	return err
}

func (s *styledText) line(spans ...span) {
	for _, part := range spans {
		if s.Colour && part.colour != "" {
			fmt.Fprintf(&s.text, "\x1b[%sm%s\x1b[0m", part.colour, Line(part.text))
		} else {
			s.text.WriteString(Line(part.text))
		}
	}
	s.text.WriteByte('\n')
}

func (s *styledText) heading(text string) {
	s.line()
	s.line(span{text, bold})
}

// minWrapWidth is the least room in which wrapping still helps.
const minWrapWidth = 30

// paragraph writes text after a lead, and wraps it to where the lead ends.
func (s *styledText) paragraph(lead span, text string) {
	indent := utf8.RuneCountInString(lead.text)
	text = Line(text)
	if room := s.Width - indent; room >= minWrapWidth {
		text = wordwrap.WrapString(text, uint(room))
	}
	for line := range strings.SplitSeq(text, "\n") {
		s.line(lead, span{text: line})
		lead = span{text: strings.Repeat(" ", indent)}
	}
}

// table aligns rows under a header.
func (s *styledText) table(indent string, header []string, rows [][]span) {
	titles := mapSlice(header, func(text string) span { return span{text, faint} })
	rows = append([][]span{titles}, rows...)
	width := func(cell span) int { return utf8.RuneCountInString(Line(cell.text)) }
	widths := make([]int, len(header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
	}
	for _, row := range rows {
		var spans []span
		gap := indent
		for i, cell := range row {
			spans = append(spans, span{text: gap}, cell)
			gap = strings.Repeat(" ", widths[i]-width(cell)+3)
		}
		s.line(spans...)
	}
}

// Entry is one named thing in an index.
type Entry struct{ Group, Name, Text string }

// Index lists entries in the order given, with a heading wherever the group changes.
func Index(w io.Writer, entries []Entry, style Style) error {
	width := 0
	for _, entry := range entries {
		width = max(width, utf8.RuneCountInString(entry.Name))
	}
	s := &styledText{Style: style}
	for i, entry := range entries {
		if i == 0 {
			s.line(span{entry.Group, bold})
		} else if entry.Group != entries[i-1].Group {
			s.heading(entry.Group)
		}
		s.paragraph(span{text: fmt.Sprintf("  %-*s  ", width, entry.Name)}, entry.Text)
	}
	return s.writeTo(w)
}

// Article writes paragraphs under a title.
func Article(w io.Writer, title string, paragraphs []string, style Style) error {
	s := &styledText{Style: style}
	s.line(span{title, bold})
	for _, text := range paragraphs {
		s.line()
		s.paragraph(span{}, text)
	}
	return s.writeTo(w)
}
