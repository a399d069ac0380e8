package secrets

import (
	"regexp"
	"strings"
)

var (
	// refusedValue precedes the value in a validation error; see field.Error in k8s.io/apimachinery.
	refusedValue = regexp.MustCompile(`\b(?:Invalid value|Unsupported value|Duplicate value|Not found): `)
	// dump begins an object as Go's %#v prints it, or as JSON.
	dump = regexp.MustCompile(`&?\b[a-z][a-z0-9]*\.[A-Za-z]\w*\{|\{"(?:apiVersion|kind|metadata|spec|data|stringData)":`)
)

// Quote is Hide for text that a finding quotes. It also leaves out the values and objects that an apiserver
// repeats in a refusal, so that the field's path and the reason remain, and it cuts overlong lines.
func (h *Hider) Quote(text string) string {
	const width = 600
	text = replaceEach(text, refusedValue, func(lead, rest string) (string, int) {
		return strings.TrimSuffix(lead, ": "), valueLength(rest)
	})
	text = replaceEach(text, dump, func(lead, rest string) (string, int) {
		return Mask, max(0, bracketed(lead+rest)-len(lead))
	})
	lines := strings.Split(h.Hide(text), "\n")
	for i, line := range lines {
		if len(line) > width {
			lines[i] = strings.ToValidUTF8(line[:width], "") + "…"
		}
	}
	return strings.Join(lines, "\n")
}

// replaceEach replaces each match of a pattern, together with as many bytes after it as replace says.
func replaceEach(text string, pattern *regexp.Regexp, replace func(match, rest string) (string, int)) string {
	var done strings.Builder
	for at := pattern.FindStringIndex(text); at != nil; at = pattern.FindStringIndex(text) {
		replacement, more := replace(text[at[0]:at[1]], text[at[1]:])
		done.WriteString(text[:at[0]] + replacement)
		text = text[at[1]+more:]
	}
	return done.String() + text
}

var (
	// In a log line the whole error is quoted again, and its quotation marks are escaped.
	quotedValue = regexp.MustCompile(`^(?:"(?:[^"\\\n]|\\.)*"|\\"(?:\\\\\\"|[^"\n])*?\\")`)
	bareValue   = regexp.MustCompile(`^[^\s:,{(\[\]]*`)
)

// valueLength measures the string, number, list or object with which a text begins.
func valueLength(text string) int {
	if quoted := quotedValue.FindString(text); quoted != "" {
		return len(quoted)
	}
	length := 0
	// A type's name may come before the content, and have brackets itself, as in map[string]string{…}.
	for {
		length += len(bareValue.FindString(text[length:]))
		if length == len(text) || !strings.ContainsRune("{([", rune(text[length])) {
			return length
		}
		length += bracketed(text[length:])
	}
}

// bracketed returns where the first brace or bracket of a text is closed, or the text's length if it never is.
func bracketed(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\\':
			i += max(0, len(quotedValue.FindString(text[i:]))-1)
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
