package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxShown keeps a file that is wrong throughout from flooding the terminal.
const maxShown = 50

// Position is a place in a file. With no Line, File names a whole file, or a flag such as "--set to".
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Mistake is one thing that the author of a file has to fix.
type Mistake struct {
	Position
	Message string
}

// Mistakes is an error that prints one "file:line: message" per line.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	var lines []string
	for _, mistake := range m[:min(len(m), maxShown)] {
		lines = append(lines, fmt.Sprintf("%s: %s", mistake.Position, mistake.Message))
	}
	if len(m) > maxShown {
		lines = append(lines, fmt.Sprintf("and %d more mistakes", len(m)-maxShown))
	}
	return strings.Join(lines, "\n")
}

// Addf records a mistake.
func (m *Mistakes) Addf(at Position, format string, args ...any) {
	*m = append(*m, Mistake{at, fmt.Sprintf(format, args...)})
}

// Add records err, if there is one. Mistakes keep their own positions.
func (m *Mistakes) Add(at Position, err error) {
	if others, ok := errors.AsType[Mistakes](err); ok {
		*m = append(*m, others...)
	} else if err != nil {
		m.Addf(at, "%v", err)
	}
}

// Err returns the mistakes by file and line, each once, or nil if there are none.
func (m Mistakes) Err() error {
	if len(m) == 0 {
		return nil
	}
	seen := map[Mistake]bool{}
	unique := slices.DeleteFunc(slices.Clone(m), func(mistake Mistake) bool {
		repeated := seen[mistake]
		seen[mistake] = true
		return repeated
	})
	slices.SortStableFunc(unique, func(a, b Mistake) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return unique
}

func mistakef(at Position, format string, args ...any) Mistakes {
	return Mistakes{{at, fmt.Sprintf(format, args...)}}
}
