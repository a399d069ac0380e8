package runner

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/scenario"
)

// learnSecrets takes in those that the scenario holds. The cluster's follow with each reading.
func (j *journey) learnSecrets(s *scenario.Scenario) {
	for name, value := range s.Origin.Overrides {
		if name != "from" && name != "to" {
			j.hider.LearnValue(strings.Trim(value, `"'`))
		}
	}
	for _, step := range s.Steps {
		for _, object := range step.Objects() {
			j.hider.Learn(object)
		}
	}
}

// hideInRecord covers the inputs, and the parts of the evidence that quote what a program printed.
func (j *journey) hideInRecord() {
	texts := []*string{&j.record.Failure}
	for i := range j.record.Notes {
		texts = append(texts, &j.record.Notes[i])
	}
	if twin := j.record.Twin; twin != nil {
		texts = append(texts, &twin.Gap)
	}
	for i, step := range j.record.Steps {
		if j.plan.Steps[i].Exec != nil {
			texts = append(texts, &step.Title)
		}
		if step.Refusal != nil {
			texts = append(texts, &step.Refusal.Words)
		}
		for i := range step.Failures {
			texts = append(texts, &step.Failures[i].LogTail)
		}
		if trial := step.Trial; trial != nil && trial.Failure != nil {
			texts = append(texts, &trial.Failure.LogTail)
		}
		for i := range step.Processes {
			texts = append(texts, &step.Processes[i].Problem)
		}
	}
	for _, text := range texts {
		*text = j.hider.Hide(*text)
	}
}

// hideInLogs covers what the scenario's commands and controllers printed. It writes in place, since a controller may still be running.
func (j *journey) hideInLogs() error {
	err := filepath.WalkDir(filepath.Join(j.dir, "logs"), func(path string, entry fs.DirEntry, err error) error {
		isOwn := func(prefix string) bool { return strings.HasPrefix(entry.Name(), prefix) }
		if err != nil || entry.IsDir() || !slices.ContainsFunc([]string{"step-", "controller-"}, isOwn) {
			return err
		}
		printed, err := os.ReadFile(path)
		if hidden := j.hider.Hide(string(printed)); err == nil && hidden != string(printed) {
			return os.WriteFile(path, []byte(hidden), public)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
