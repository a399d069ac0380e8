package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/base/build"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge"
	"github.com/switchback-k8s/switchback/internal/report/publish"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

// newRecord starts the evidence with all that is known beforehand.
func newRecord(p *plan.Plan, options Options) *evidence.Run {
	s, backend := p.Scenario, options.Backend.Traits()
	record := &evidence.Run{
		Run: reports.Run{
			Scenario: s.Name, Description: s.Description, Labels: s.Labels, Variant: s.Origin.Variant,
			Backend: backend.Name, Simulated: append([]string{}, backend.Simulated...), Binaries: []reports.Binary{},
			Versions: p.Versions(), Switchback: build.Version(), Platform: build.Platform,
			WithinSkew: p.WithinSkew, UpstreamSupported: p.UpstreamSupported, Started: time.Now().UTC().Truncate(time.Millisecond),
		},
		Members: p.Spec.ControlPlanes, FailOn: cmp.Or(options.FailOn, reports.Error), RollbackCheck: options.Replayer != nil,
		Expect: evidence.Expect{Findings: matchers(p, s.Expect.Findings), Allowed: matchers(p, s.Expect.Allowed), Absent: matchers(p, s.Expect.Absent)},
	}
	recordInputs(record, p, options)
	for _, step := range p.Steps {
		record.Steps = append(record.Steps, &evidence.Step{
			Step: reports.Step{Number: step.Number, ID: step.ID, Title: step.Title, Outcome: reports.NotRun, Skew: step.Skew},
		})
	}
	return record
}

func matchers(p *plan.Plan, written []scenario.Matcher) []evidence.Matcher {
	var numbered []evidence.Matcher
	for _, m := range written {
		step, _ := p.StepNumber(m.Step) // The planner has checked it, and none means any.
		numbered = append(numbered, evidence.Matcher{Rule: m.Rule, Kind: m.Kind, Namespace: m.Namespace, Name: m.Name, Step: step, Resolved: m.Resolved})
	}
	return numbered
}

// makeFolder gives the run its id, and a folder that no other run has.
func makeFolder(artifacts string, record *evidence.Run) (string, error) {
	parts := append([]string{record.Backend}, record.Versions...)
	if record.Variant != "" {
		parts = append(parts, record.Variant)
	}
	const folderMode = 0o755
	id, parent := strings.Join(parts, "-"), filepath.Join(artifacts, record.Scenario)
	err := os.MkdirAll(parent, folderMode)
	for repeat := 1; err == nil; repeat++ {
		if record.ID = id; repeat > 1 {
			record.ID = fmt.Sprintf("%s_%d", id, repeat)
		}
		dir := filepath.Join(parent, record.ID)
		if err = os.Mkdir(dir, folderMode); err == nil {
			return dir, os.Mkdir(filepath.Join(dir, "logs"), folderMode)
		} else if errors.Is(err, os.ErrExist) {
			err = nil
		}
	}
	return "", fmt.Errorf("make the run's folder (--artifacts moves it): %w", err)
}

// Path hands the backend a program, and records which it was.
func (j *journey) Path(ctx context.Context, program string, release clusters.Release) (string, error) {
	binary, err := j.use(ctx, j.options.Binaries, program, release)
	return binary.Path, err
}

func (j *journey) use(ctx context.Context, store *binaries.Store, program string, release clusters.Release) (binaries.Binary, error) {
	binary, err := store.Get(ctx, program, release)
	if err != nil {
		return binary, err
	}
	used := reports.Binary{Program: binary.Program, Version: binary.Version, Source: binary.Source, Digest: binary.Digest}
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Contains(j.record.Binaries, used) {
		j.record.Binaries = append(j.record.Binaries, used)
	}
	return binary, nil
}

func (j *journey) note(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Contains(j.record.Notes, text) {
		j.record.Notes = append(j.record.Notes, text)
	}
}

// report saves the evidence, judges it and writes the reports. It returns the result even if it could not.
func (j *journey) report() (*reports.Result, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.record.Seconds = seconds(time.Since(j.record.Started))
	slices.SortFunc(j.record.Binaries, func(a, b reports.Binary) int {
		return cmp.Or(cmp.Compare(a.Program, b.Program), cmp.Compare(a.Version, b.Version))
	})
	j.record.Screen(j.hider.Quote)
	result := judge.Run(j.record)
	err := errors.Join(j.room.Close(), publish.Run(j.dir, result), j.record.Save(j.dir))
	if !j.options.InMatrix {
		err = errors.Join(err, publish.JUnit(j.dir, result))
	}
	return result, err
}

// public is the mode of a file in the run's folder.
const public = 0o644

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }
