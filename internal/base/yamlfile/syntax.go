package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"sort"
	"strconv"
)

const (
	tabIndent     = "the line is indented with a tab: use spaces"
	noBreakIndent = "the line is indented with a no-break space: use plain spaces"
)

// hints name the usual causes of a syntax error, which the parser describes in its own terms.
var hints = []struct {
	pattern string
	// linesBefore is 1 for a cause that reads as the start of a string, so that the parser fails only on the next line.
	linesBefore int
	message     string
}{
	{`^\s*(//|/\*)`, 1, "the line is not a comment in YAML or JSON: remove it, or start it with # in YAML"},
	{`^ *\t`, 0, tabIndent},
	{`^ *\x{a0}`, 1, noBreakIndent},
	{`(\w:|^ *-)\x{a0}`, 1, "the line has a no-break space where YAML needs a plain one: replace it"},
	{`^%YAML`, 1, "the line asks for a version of YAML that kubectl does not read: remove it"},
	{"^```", 0, "the line is a Markdown fence: remove it"},
	{`^(<{7}|={7}|>{7})`, 0, "the line is a merge conflict marker: resolve the conflict"},
	{`[\[{,][^"']*\$\{`, 0, `${name} needs quotes inside [] or {}: write "${name}" or $name`},
}

var (
	jsonStart   = regexp.MustCompile(`^\s*[\[{][\s\[{]*"`)
	errorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// syntaxError describes a text that is neither YAML nor JSON, given the error of each parser.
func syntaxError(name string, text []byte, yamlErr, jsonErr error) Mistakes {
	lines := bytes.SplitAfter(text, []byte("\n"))
	line, message := lastLine(bytes.TrimRight(text, " \t\n")), "not valid JSON: "+jsonErr.Error()
	isJSON := jsonStart.Match(text) && !separator.Match(text)
	if !isJSON {
		line, message = errorLine(lines, yamlErr), "not valid YAML: "+errorPrefix.ReplaceAllString(yamlErr.Error(), "")
	} else if syntax, ok := errors.AsType[*json.SyntaxError](jsonErr); ok {
		line = lastLine(text[:syntax.Offset-1])
	}
	for _, hint := range hints {
		for suspect := max(line-hint.linesBefore, 1); suspect <= line; suspect++ {
			if regexp.MustCompile(hint.pattern).Match(lines[suspect-1]) && (!isJSON || hint.message != tabIndent) {
				return mistakef(Position{name, suspect}, "%s", hint.message)
			}
		}
	}
	return mistakef(Position{name, line}, "%s", message)
}

// errorLine finds the first line at which the text gives err, since yaml/v3 names the enclosing block or no line at all.
// yaml/v4 has exact positions, but does not read as kubectl does: it refuses [apply, -f, -], and takes [a:] for a list of maps.
func errorLine(lines [][]byte, err error) int {
	named, _ := strconv.Atoi(errorPrefix.ReplaceAllString(errorPrefix.FindString(err.Error()), "$1"))
	first, budget := min(max(named, 1), len(lines)), 4<<20
	return first + sort.Search(len(lines)-first, func(i int) bool {
		start := bytes.Join(lines[:first+i], nil)
		if budget -= len(start); budget < 0 { // A huge file gets an earlier line.
			return true
		}
		for next := yamlParser(start); ; {
			if _, got := next(); got != nil {
				return got.Error() == err.Error()
			}
		}
	})
}
