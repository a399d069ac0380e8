package render

import (
	"fmt"
	"io"
	"unicode/utf8"
)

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
