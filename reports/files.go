package reports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// WriteJSON stores a value as indented JSON. A reader sees the earlier file or the new one, never a part.
func WriteJSON(path string, v any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return fmt.Errorf("encode %s: %w", path, err)
	}
	if err := replaceFile(path, text.Bytes()); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func replaceFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Chmod(0o644), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}

// ReadResult reads a result.json, given its path or that of the run's folder.
func ReadResult(path string) (*Result, error) {
	return read[Result](path, "result.json", "Result")
}

// read decodes a file of one kind. Fields of a later release are ignored.
func read[T any](path, nameInFolder, kind string) (*T, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, nameInFolder)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var header struct{ APIVersion, Kind string }
	if err := json.Unmarshal(text, &header); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	if header.APIVersion != APIVersion || header.Kind != kind {
		return nil, fmt.Errorf("%s is not a %s of %s: it has kind %q and apiVersion %q", path, kind, APIVersion, header.Kind, header.APIVersion)
	}
	value := new(T)
	if err := json.Unmarshal(text, value); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return value, nil
}
