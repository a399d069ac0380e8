package reports

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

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
