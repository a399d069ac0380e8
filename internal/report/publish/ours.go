package publish

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/reports"
)

// ErrForeign marks a refusal to replace a file that Switchback did not write.
var ErrForeign = errors.New("Switchback did not write it, or it is damaged") //nolint:staticcheck // It is a name.

// file is one that has a fixed name in a folder that the user chose, and so may be the user's own.
type file struct {
	path string
	// ours recognises an earlier one, also of an earlier release.
	ours  func(path string) bool
	write func(io.Writer) error
}

// refuseForeign names all the files that are in the way. The flag is the one that chose their place.
func refuseForeign(flag string, all ...file) error {
	refusal := fmt.Errorf("%w: move it, or choose another %s", ErrForeign, flag)
	var errs []error
	for _, f := range all {
		switch info, err := os.Lstat(f.path); {
		case errors.Is(err, fs.ErrNotExist):
		case errors.Is(err, syscall.ENOTDIR):
			errs = append(errs, fmt.Errorf("%s is no folder, and %w", filepath.Dir(f.path), refusal))
		case err != nil:
			errs = append(errs, err)
		case !info.Mode().IsRegular() || info.Size() > 0 && !f.ours(f.path):
			errs = append(errs, fmt.Errorf("%s would be overwritten, but %w", f.path, refusal))
		}
	}
	return errors.Join(errs...)
}

// save writes the files, or none if any is in the way.
func save(flag string, all ...file) error {
	if err := refuseForeign(flag, all...); err != nil {
		return err
	}
	var errs []error
	for _, f := range all {
		errs = append(errs, files.WriteAtomic(f.path, f.write))
	}
	return errors.Join(errs...)
}

func asJSON(value any) func(io.Writer) error {
	return func(w io.Writer) error { return files.EncodeJSON(w, value) }
}

// startsLike recognises a file by its first mebibyte.
func startsLike(ours func(start []byte) bool) func(string) bool {
	return func(path string) bool {
		content, err := os.Open(path)
		if err != nil {
			return false
		}
		defer content.Close()
		start, err := io.ReadAll(io.LimitReader(content, 1<<20))
		return err == nil && ours(start)
	}
}

// hasKind recognises a JSON file by its apiVersion and kind, and by any keys that it must have.
func hasKind(kind string, keys ...string) func(string) bool {
	return func(path string) bool {
		fields := readObject(path)
		lacks := func(key string) bool { return fields[key] == nil }
		return string(fields["apiVersion"]) == strconv.Quote(reports.APIVersion) && string(fields["kind"]) == strconv.Quote(kind) &&
			!slices.ContainsFunc(keys, lacks)
	}
}

// readObject returns nil unless the file holds a JSON object.
func readObject(path string) (fields map[string]json.RawMessage) {
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &fields) != nil {
		return nil
	}
	return fields
}
