//go:build !unit

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestOperatorGuide follows the guide as a reader would: it saves each file, runs each command,
// and looks for each line of the output shown in what the last command printed.
func TestOperatorGuide(t *testing.T) {
	guide, err := os.ReadFile("../../docs/operator-guide.md")
	if err != nil {
		t.Fatal(err)
	}
	dir, printed, compared := t.TempDir(), "", 0
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		switch language, text := block[1], block[2]; language {
		case "yaml":
			name, _, _ := strings.Cut(strings.TrimPrefix(text, "# "), "\n")
			path := filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		case "sh":
			shell := exec.CommandContext(t.Context(), "sh", "-ec", text)
			shell.Dir = dir
			output, err := shell.CombinedOutput()
			if printed = string(output); err != nil {
				t.Fatalf("%s%v:\n%s", text, err, printed)
			}
		case "text":
			for line := range strings.Lines(text) {
				if compared++; !strings.Contains(printed, strings.TrimSpace(line)) {
					t.Errorf("the guide shows %q, but the command printed:\n%s", line, printed)
				}
			}
		}
	}
	if compared == 0 {
		t.Error("the guide shows no output")
	}
}
