package files

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// WriteAtomic replaces a file with what fill writes, or leaves it as it was. It makes the folder if need be.
func WriteAtomic(path string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	buffered := bufio.NewWriter(draft)
	if err = fill(buffered); err == nil {
		err = buffered.Flush()
	}
	if err := errors.Join(err, draft.Chmod(0o644), draft.Close()); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return os.Rename(draft.Name(), path)
}

// WriteBytes is WriteAtomic for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return WriteAtomic(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// WriteJSON is WriteAtomic for a value, as indented JSON.
func WriteJSON(path string, value any) error {
	return WriteAtomic(path, func(w io.Writer) error { return EncodeJSON(w, value) })
}

// EncodeJSON writes a value as WriteJSON puts it in a file.
func EncodeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
