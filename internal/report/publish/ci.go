package publish

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/build"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/reports"
)

// Metadata adds what was tested to metadata.json, which Prow shows beside a job. The job's own keys stay.
func Metadata(dir string, results []*reports.Result) error {
	return save(artifactsFlag, metadataFile(dir, results))
}

// CheckMetadata says beforehand whether Metadata would refuse the folder.
func CheckMetadata(dir string) error { return refuseForeign(artifactsFlag, metadataFile(dir, nil)) }

const versionKey = "switchback-version"

func metadataFile(dir string, results []*reports.Result) file {
	var kubernetes, etcd, backends []string
	for _, r := range results {
		kubernetes, etcd, backends = append(kubernetes, r.Versions...), append(etcd, r.Etcd...), append(backends, r.Backend)
	}
	tested := map[string][]string{
		versionKey: {build.Version()}, "kubernetes-versions": kubernetes, "etcd-versions": etcd, "backends": backends,
	}
	path := filepath.Join(dir, "metadata.json")
	losesNothing := func(path string) bool {
		fields := readObject(path)
		for key := range tested {
			if fields[key] != nil && fields[versionKey] == nil {
				return false
			}
		}
		return fields != nil
	}
	return file{path, losesNothing, func(w io.Writer) error {
		fields := map[string]json.RawMessage{}
		maps.Copy(fields, readObject(path))
		for key, values := range tested {
			slices.Sort(values)
			fields[key], _ = json.Marshal(strings.Join(slices.Compact(values), " ")) // A string cannot fail.
		}
		return files.EncodeJSON(w, fields)
	}}
}

// GitHub drops a step summary that is any larger.
const summaryLimit = 1 << 20

// StepSummary adds Markdown to the summary of a step in GitHub Actions. Elsewhere it does nothing.
func StepSummary(write func(io.Writer) error) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	content := bytes.NewBufferString("\n")
	if err := write(content); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return fmt.Errorf("write the step summary: %w", err)
	}
	used, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = file.Write(fit(content.Bytes(), summaryLimit-int(used)))
	}
	return errors.Join(err, file.Close())
}

// fit cuts a summary after a whole line.
func fit(summary []byte, room int) []byte {
	const notice = "\nThe rest does not fit here, and is in the artifacts.\n"
	switch {
	case len(summary) <= room:
		return summary
	case room < len(notice):
		return nil
	}
	summary = summary[:room-len(notice)]
	return append(summary[:bytes.LastIndexByte(summary, '\n')+1], notice...)
}
