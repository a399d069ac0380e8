package release

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/clusters"
)

func (i *Installer) byHelm(ctx context.Context, work *staged) error {
	arguments, err := i.helmArguments(work)
	if err != nil {
		return err
	}
	// What Helm prints on success holds the chart's notes, which may show a password.
	_, outcome := i.output(ctx, work.Release, arguments...)
	if _, refused := errors.AsType[*clusters.Refusal](outcome); outcome != nil && !refused {
		return outcome
	}
	// Helm records a revision that failed too, unless it failed before it touched anything.
	objects, revision, err := i.helmRevision(ctx, work)
	if outcome == nil && err != nil {
		return err
	}
	if i.revisions == nil {
		i.revisions = map[int]int{}
	}
	if outcome == nil && !work.Rollback {
		i.revisions[work.Serial] = revision
	}
	return i.finish(ctx, work.Release, objects, outcome)
}

// helmArguments installs an earlier version outright on a cluster that never had it.
func (i *Installer) helmArguments(work *staged) ([]string, error) {
	if revision, known := i.revisions[work.Serial]; known && work.Rollback {
		return []string{"helm", "rollback", work.Name, strconv.Itoa(revision)}, nil
	}
	chart, err := work.chart()
	if err != nil {
		return nil, err
	}
	values, err := json.Marshal(i.variables(work.Release).fill(work.Helm.Values))
	if err != nil {
		return nil, fmt.Errorf("encode Helm's values: %w", err)
	}
	file := work.scratch.Join("values.json")
	return []string{"helm", "upgrade", "--install", work.Name, chart, "--reset-values", "--values", file}, os.WriteFile(file, values, 0o600)
}

// helmRevision returns what the latest revision wants: its manifest, without hooks, and the chart's crds folder.
func (i *Installer) helmRevision(ctx context.Context, work *staged) ([]*unstructured.Unstructured, int, error) {
	var status struct {
		Manifest string
		Version  int
	}
	answer, err := i.output(ctx, work.Release, "helm", "status", work.Name, "--output", "json")
	if err != nil {
		return nil, 0, err
	}
	if err := json.Unmarshal(answer, &status); err != nil {
		return nil, 0, fmt.Errorf("read Helm's status of %s: %w", work.Name, err)
	}
	definitions, err := i.output(ctx, work.Release, "helm", "show", "crds", work.Helm.Chart)
	if err != nil {
		return nil, 0, err
	}
	objects, err := parse(work.Helm.Chart, slices.Concat(definitions, []byte("\n---\n"+status.Manifest)))
	return i.complete(work.Release, objects), status.Version, err
}
