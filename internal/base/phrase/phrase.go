// Package phrase puts short texts together from parts that may be missing.
package phrase

import (
	"slices"
	"strings"
)

// Optional puts prefix before text, if there is any.
func Optional(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// Shorten fits text on a part of one line.
func Shorten(text string) string {
	const longest = 60
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		return string(runes[:longest-3]) + "..."
	}
	return string(runes)
}
