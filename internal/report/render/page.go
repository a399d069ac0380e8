package render

import (
	"fmt"
	"io"
	"strings"
)

// page collects the blocks of a Markdown document.
type page struct {
	blocks []string
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, strings.Join(p.blocks, "\n\n")+"\n")
	return err
}

// add formats a block. The format is Markdown, and the texts are escaped.
func (p *page) add(format string, texts ...string) {
	args := make([]any, len(texts))
	for i, text := range texts {
		args[i] = markdown(text)
	}
	p.addMarkdown(fmt.Sprintf(format, args...))
}

func (p *page) addMarkdown(block string) {
	p.blocks = append(p.blocks, block)
}

// list adds items that are Markdown already, and nothing if there are none.
func (p *page) list(items []string) {
	if len(items) > 0 {
		p.addMarkdown("- " + strings.Join(items, "\n- "))
	}
}

// table adds rows that are Markdown already, under a header that is escaped.
func (p *page) table(header []string, rows [][]string) {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	lines := []string{line(escaped(header...)), "|" + strings.Repeat(" --- |", len(header))}
	for _, row := range rows {
		lines = append(lines, line(row))
	}
	p.addMarkdown(strings.Join(lines, "\n"))
}

func escaped(texts ...string) []string {
	safe := make([]string, len(texts))
	for i, text := range texts {
		safe[i] = markdown(text)
	}
	return safe
}
