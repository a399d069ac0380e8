package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAFailedWriteLeavesTheEarlierFileAndNoDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	if err := WriteBytes(path, []byte("first")); err != nil {
		t.Fatal(err)
	}
	err := WriteAtomic(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, strings.Repeat("second", 10_000))
		return syscall.ENOSPC
	})
	content, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, syscall.ENOSPC) || string(content) != "first" || len(files) != 1 {
		t.Errorf("got %v, %d bytes and %v", err, len(content), files)
	}
}
