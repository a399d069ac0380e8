package publish

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/build"
	"github.com/switchback-k8s/switchback/internal/whole"
	"github.com/switchback-k8s/switchback/reports"
)

// Metadata adds what was tested to metadata.json, which Prow shows beside a job. The job's own keys stay.
func Metadata(dir string, results []*reports.Result) error {
	path, fields := filepath.Join(dir, "metadata.json"), map[string]json.RawMessage{}
	if text, err := os.ReadFile(path); err == nil {
		if err := json.Unmarshal(text, &fields); err != nil || fields == nil {
			return fmt.Errorf("%s is in the way, and is no JSON object: move it, or choose another --artifacts", path)
		}
	}
	var kubernetes, etcd, backends []string
	for _, r := range results {
		kubernetes, etcd, backends = append(kubernetes, r.Versions...), append(etcd, r.Etcd...), append(backends, r.Backend)
	}
	for key, values := range map[string][]string{
		"switchback-version": {build.Version()}, "kubernetes-versions": kubernetes, "etcd-versions": etcd, "backends": backends,
	} {
		slices.Sort(values)
		fields[key], _ = json.Marshal(strings.Join(slices.Compact(values), " ")) // A string cannot fail.
	}
	return whole.WriteJSON(path, fields)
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
