package evidence

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/reports"
)

const (
	fileName = "evidence.json.gz"
	kind     = "Evidence"
)

// Save writes the evidence into a run's folder, whole or not at all.
func (r *Run) Save(dir string) error {
	r.APIVersion, r.Kind = reports.APIVersion, kind
	if err := pack(filepath.Join(dir, fileName), r); err != nil {
		return fmt.Errorf("save the evidence: %w", err)
	}
	return nil
}

// Save writes a twin into a file of its own, which only this build of the program reads.
func (t *Twin) Save(path string) error { return pack(path, t) }

// LoadTwin reads such a file.
func LoadTwin(path string) (*Twin, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return unpack[Twin](file)
}

func pack[Value Run | Twin](path string, value *Value) error {
	return files.WriteAtomic(path, func(w io.Writer) error {
		packed := gzip.NewWriter(w)
		return errors.Join(json.NewEncoder(packed).Encode(value), packed.Close())
	})
}

func unpack[Value Run | Twin](file io.Reader) (*Value, error) {
	value := new(Value)
	packed, err := gzip.NewReader(file)
	if err == nil {
		err = json.NewDecoder(packed).Decode(value)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, packed) // Only the end of the stream has the checksum.
	}
	return value, err
}

// Load reads the evidence in a run's folder.
func Load(dir string) (*Run, error) {
	path := filepath.Join(dir, fileName)
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w: name the folder of one run, which holds result.json and %s", err, fileName)
	}
	defer file.Close()
	run, err := unpack[Run](file)
	if err == nil && (run.APIVersion != reports.APIVersion || run.Kind != kind) {
		return nil, fmt.Errorf("%s is %s %s, and this release reads %s %s: use the release that wrote it, or a later one",
			path, run.APIVersion, run.Kind, reports.APIVersion, kind)
	}
	if err == nil {
		err = run.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): copy it again, or repeat the run", path, err)
	}
	run.migrate()
	return run, nil
}

// migrate works out what evidence of the first release does not state.
func (r *Run) migrate() {
	for _, step := range r.Steps {
		for _, wanted := range step.Wanted {
			step.Installs = step.Installs || step.Release != "" && wanted.Release == step.Release
			if dryRun := wanted.DryRun; dryRun != nil && strings.Contains(string(dryRun.Refusal), UndeclaredField) {
				dryRun.Undeclared = true
			}
		}
	}
}

// check makes sure that step numbers can be used as indexes, and that no list has a hole.
func (r *Run) check() error {
	if len(r.Steps) == 0 {
		return errors.New("it has no steps")
	}
	for i, step := range r.Steps {
		switch {
		case step == nil || step.Number != i+1:
			return fmt.Errorf("step %d is missing", i+1)
		case slices.Contains(step.Objects, nil), slices.Contains(step.Servers, nil), step.Trial != nil && step.Trial.Since > step.Number:
			return fmt.Errorf("step %d is malformed", i+1)
		}
	}
	if r.Traffic != nil && slices.ContainsFunc(r.Traffic.Writes, func(w Write) bool { return w.GoneAt < 0 || w.GoneAt > len(r.Steps) }) {
		return errors.New("a write names a step that there is not")
	}
	return nil
}
