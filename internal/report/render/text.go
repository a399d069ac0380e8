// Package render writes results and matrices for people to read: on a terminal, in a log, as Markdown and as web pages.
//
// Names and messages come from clusters and from users' files, so all of them are escaped.
package render

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// logCommands are what GitHub Actions and Azure Pipelines obey anywhere in a line of a log.
var logCommands = strings.NewReplacer("##[", "## [", "##vso[", "## vso[")

// Line makes any text one line that neither a terminal nor a CI system takes for a command.
func Line(text string) string {
	var line strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			line.WriteByte(' ')
		case unicode.IsGraphic(r):
			line.WriteRune(r)
		default:
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	safe := logCommands.Replace(line.String())
	if strings.HasPrefix(strings.TrimSpace(safe), "::") {
		return strings.Replace(safe, "::", ": :", 1)
	}
	return safe
}

// Lines is Line for text whose line breaks matter.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimRight(text, "\r\n")) {
		lines = append(lines, Line(strings.TrimRight(line, "\r\n")))
	}
	return lines
}

// Entities stand in for the characters that some dialects of Markdown do not let a backslash escape.
var markdownMarks = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "#", `\#`,
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "|", "&#124;", "~", "&#126;", "$", "&#36;",
)

var listMark = regexp.MustCompile(`^(\d*)([-+.)])( |--|$)`)

// markdown makes any text one line that Markdown shows as it is, in a table too.
func markdown(text string) string {
	return listMark.ReplaceAllString(markdownMarks.Replace(strings.TrimSpace(Line(text))), `$1\$2$3`)
}

// codeBlock fences text so that nothing in it can end the block.
func codeBlock(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + strings.Join(Lines(text), "\n") + "\n" + fence
}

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
	args := mapSlice(texts, func(text string) any { return markdown(text) })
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
	p.addMarkdown(strings.Join(append(lines, mapSlice(rows, line)...), "\n"))
}

func escaped(texts ...string) []string { return mapSlice(texts, markdown) }
