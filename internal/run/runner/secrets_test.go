//go:build !unit

package runner_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/run/runner"
)

// TestMain makes Switchback seem to run in a pod.
func TestMain(m *testing.M) {
	_ = os.Setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1") // The name is well formed.
	m.Run()
}

func TestNoValueOfTheUsersIsPublished(t *testing.T) {
	// The last three are SESAME in base64, wherever it begins.
	secrets := []string{"SESAME", "20304050607", "U0VTQU1F", "NFU0FN", "TRVNBTU"}
	result, dir := trip{scenario: "private", params: map[string]string{"word": "SESAMEparam"},
		on: func(event runner.Event, _ clusters.Access) {
			if strings.Contains(event.Title, "SESAME") {
				t.Errorf("a title is %s", event.Title)
			}
			// This is what a SIGKILL would leave.
			if event.Finished {
				wantNothingSecret(t, t.ArtifactDir(), secrets...)
			}
		}}.run(t)
	wantFindings(t, result, "health/version 5", "objects/field-lost 7 settings", "objects/unwritable 9 migrate")
	wantNothingSecret(t, dir, secrets...)
	got, want := findingOf(t, result,
		"objects/unwritable").Output, `Job.batch "migrate" is invalid: spec.template: Invalid value: field is immutable`
	if got != want {
		t.Errorf("the refusal is %s, want %s", got, want)
	}
	log := string(must(os.ReadFile(filepath.Join(dir, "logs", "step-4.log"))))
	if !strings.HasPrefix(log, "(hidden) (hidden) in no other cluster\n") {
		t.Errorf("the log is %s", log)
	}
}
