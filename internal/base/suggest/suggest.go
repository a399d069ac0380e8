// Package suggest finds the word that someone probably meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxListed is how many choices a message can name and still be read.
const maxListed = 20

// Nearest returns the known word that is most like word, if any is like it at all.
func Nearest(word string, known []string) (string, bool) {
	word = strings.ToLower(word)
	best, least := "", (len(word)+3)/4+1
	for _, candidate := range known {
		if len(word) > 2*len(candidate) {
			continue
		}
		distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate))
		if distance == 2 && letters(word) == letters(strings.ToLower(candidate)) {
			distance = 1 // Two swapped letters are one typo.
		}
		if distance < least && distance < len(word) {
			best, least = candidate, distance
		}
	}
	if best != "" {
		return best, true
	}
	// A part of just one word stands for that word, as "unserved" does for "storage/unserved".
	matches := slices.DeleteFunc(slices.Clone(known), func(candidate string) bool {
		candidate = strings.ToLower(candidate)
		return len(word) < 3 || !strings.Contains(candidate, word) && (len(candidate) < 4 || !strings.HasSuffix(word, candidate))
	})
	if len(matches) == 1 {
		return matches[0], true
	}
	return "", false
}

func letters(word string) string { return string(slices.Sorted(slices.Values([]rune(word)))) }

// Try returns the end of a message about an unknown word: ` (try "x")`, else the choices if they are few, else nothing.
func Try(word string, known []string) string {
	if nearest, ok := Nearest(word, known); ok {
		return fmt.Sprintf(" (try %q)", nearest)
	}
	switch {
	case len(known) == 1:
		return fmt.Sprintf(" (try %q)", known[0])
	case len(known) == 0, len(known) > maxListed:
		return ""
	}
	return fmt.Sprintf(" (try one of %s)", strings.Join(known, ", "))
}
