package process

import (
	"io"
	"os"
	"strings"
)

// Tail returns the last lines that the process wrote, each whole, so that a secret in one can still be redacted.
// A Go stack dump is left out, since the reason stands before it.
func (p *Process) Tail(lines int) string {
	const window = 1 << 20
	log, err := os.Open(p.log)
	if err != nil {
		return ""
	}
	defer log.Close()
	size, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return ""
	}
	start := max(p.logStart, size-window)
	text, _ := io.ReadAll(io.NewSectionReader(log, start, max(0, size-start))) // Part of a tail is better than none.
	beforeDump, _, _ := strings.Cut(string(text), "\ngoroutine ")
	return strings.Join(lastOf(beforeDump, lines), "\n")
}

// LastLines returns the end of a text, with overlong lines cut.
func LastLines(text string, count int) string {
	const width = 600
	lines := lastOf(text, count)
	for i, line := range lines {
		if len(line) > width {
			lines[i] = strings.ToValidUTF8(line[:width], "") + "…"
		}
	}
	return strings.Join(lines, "\n")
}

func lastOf(text string, count int) []string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return lines[max(0, len(lines)-count):]
}
