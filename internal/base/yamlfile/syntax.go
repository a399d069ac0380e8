package yamlfile

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
)

const (
	tabIndent     = "the line is indented with a tab: use spaces"
	noBreakIndent = "the line is indented with a no-break space: use plain spaces"
)

var (
	errorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	// lineHints name the usual causes of a syntax error, which the parser describes in its own terms.
	lineHints = []struct {
		pattern *regexp.Regexp
		// linesBefore is 1 for a cause that reads as the start of a text, so that the parser stumbles only in the next line.
		linesBefore int
		message     string
	}{
		{regexp.MustCompile(`^\s*(//|/\*)`), 1, "the line is not a comment in YAML or JSON: remove it, or start it with # in YAML"},
		{regexp.MustCompile(`^ *\t`), 0, tabIndent},
		{regexp.MustCompile(`^ *\x{a0}`), 1, noBreakIndent},
		{regexp.MustCompile(`(\w:|^ *-)\x{a0}`), 1, "the line has a no-break space where YAML needs a plain one: replace it"},
		{regexp.MustCompile(`^%YAML`), 1, "the line asks for a version of YAML that kubectl does not read: remove it"},
		{regexp.MustCompile("^```"), 0, "the line is a Markdown fence: remove it"},
		{regexp.MustCompile(`^(<{7}|={7}|>{7})`), 0, "the line is a merge conflict marker: resolve the conflict"},
		{regexp.MustCompile(`[\[{,][^"']*\$\{`), 0, `${name} needs quotes inside [] or {}: write "${name}" or $name`},
	}
)

func syntaxMistake(name string, text []byte, err error) Mistakes {
	lines := bytes.SplitAfter(text, []byte("\n"))
	line := offendingLine(lines, err)
	message := "not valid YAML: " + errorPrefix.ReplaceAllString(err.Error(), "")
	jsonLine, jsonErr := jsonFault(text)
	if jsonErr != nil {
		line, message = jsonLine, "not valid JSON: "+jsonErr.Error()
	}
	for _, hint := range lineHints {
		if jsonErr != nil && hint.message == tabIndent {
			continue
		}
		for suspect := max(line-hint.linesBefore, 1); suspect <= line; suspect++ {
			if hint.pattern.Match(lines[suspect-1]) {
				return mistakef(Position{name, suspect}, "%s", hint.message)
			}
		}
	}
	return mistakef(Position{name, line}, "%s", message)
}

// offendingLine finds the first line with which the text gives err. The parser's own line is often that of
// the enclosing block, or missing.
func offendingLine(lines [][]byte, err error) int {
	low, high := 1, len(lines)
	if match := errorPrefix.FindStringSubmatch(err.Error()); match != nil {
		named, _ := strconv.Atoi(match[1])
		low = min(max(named, 1), high)
	}
	// Each probe parses the file again, so a huge file gets the parser's line.
	for budget := 4 << 20; low < high; {
		middle := (low + high) / 2
		start := bytes.Join(lines[:middle], nil)
		if budget -= len(start); budget < 0 {
			break
		}
		var last error
		for _, last = range parseYAML(start) {
			continue
		}
		if fmt.Sprint(last) == err.Error() {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}
