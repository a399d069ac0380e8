package process

import (
	"errors"
	"io"
	"os"
	"strings"
)

// Tail returns the last lines that the process wrote, each whole, so that a secret in one can still be told.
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
	text := make([]byte, size-min(size, max(p.logStart, size-window)))
	if _, err := log.ReadAt(text, size-int64(len(text))); err != nil && !errors.Is(err, io.EOF) {
		return ""
	}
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
