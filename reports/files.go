package reports

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadResult reads a result.json, given its path or that of the run's folder.
func ReadResult(path string) (*Result, error) {
	return read[Result](path, "result.json", "Result")
}

// readJSON takes UTF-8, or UTF-16 with a byte-order mark. It stops at the first byte that is not JSON, however large the file.
func readJSON(path string) (text json.RawMessage, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var seen bytes.Buffer
	decoder := json.NewDecoder(io.TeeReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), &seen))
	if err = decoder.Decode(&text); err == nil && decoder.More() {
		return nil, fmt.Errorf("%s goes on after its end, as if two files were joined: copy it again", path)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(seen.Bytes()[:syntax.Offset-1], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not valid JSON (%w): give the file as Switchback wrote it", path, line, err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%s is cut short: copy it again", path)
	}
	return text, err
}

// read decodes a file of one kind. Fields of a later release are ignored.
func read[T any](path, nameInFolder, kind string) (*T, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, nameInFolder)
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a regular file: give the folder as Switchback wrote it", path)
		}
	}
	text, err := readJSON(path)
	if err != nil {
		return nil, err
	}
	var header struct{ APIVersion, Kind string }
	if err := json.Unmarshal(text, &header); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	if header.APIVersion != APIVersion || header.Kind != kind {
		return nil, fmt.Errorf("%s is not a %s of %s: it has kind %q and apiVersion %q",
			path, kind, APIVersion, header.Kind, header.APIVersion)
	}
	value := new(T)
	if err := json.Unmarshal(text, value); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return value, nil
}
