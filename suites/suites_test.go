//go:build !unit

package suites_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/reports"
	"github.com/switchback-k8s/switchback/suites"
)

func ExampleRun() {
	results, err := suites.Run(context.Background(), "upgrade", suites.Options{
		Params:        map[string]string{"from": "1.33", "to": "1.34"},
		RollbackCheck: true,
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(results[0].Verdict, results[0].Rollback.Possible)
}

func TestRunRefusesBadInput(t *testing.T) {
	for want, options := range map[string]suites.Options{
		`no param "form"`:       {Params: map[string]string{"form": "1.33"}},
		`"nope"`:                {Variant: "nope"},
		`cannot fail on "note"`: {FailOn: reports.Note},
	} {
		results, err := suites.Run(t.Context(), "upgrade", options)
		if len(results) > 0 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %d results and the error %v, want none and an error with %s", len(results), err, want)
		}
	}
}

func TestARunThatIsNotAsExpectedGivesItsResultAndItsSummary(t *testing.T) {
	results, err := suites.Run(t.Context(), "testdata/refused.yaml", suites.Options{Artifacts: t.TempDir()})
	if len(results) != 1 || results[0].Verdict != reports.Fail {
		t.Fatalf("got the results %+v and the error %v, want one failure", results, err)
	}
	if err == nil || !strings.HasPrefix(err.Error(), "FAIL  refused") || !strings.Contains(err.Error(), "not today") {
		t.Errorf("the error is not the summary: %v", err)
	}
}

func TestAWalkWaitsAfterAStepAndSaysWhyItCannotGoOn(t *testing.T) {
	walk, err := suites.NewWalk(t.Context(), "testdata/refused.yaml", suites.Options{Artifacts: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer walk.Close()
	if _, err := walk.Through(t.Context(), "3"); err == nil || !strings.Contains(err.Error(), `there is no step "3"`) {
		t.Errorf("a step that there is not gave %v", err)
	}
	access, err := walk.Through(t.Context(), "1")
	if _, statErr := os.Stat(access.Kubeconfig); err != nil || statErr != nil {
		t.Fatal(err, statErr)
	}
	if _, err := walk.Through(t.Context(), "2"); err == nil || !strings.Contains(err.Error(), "not today") {
		t.Errorf("a refused step gave %v", err)
	}
	if result, err := walk.Finish(t.Context()); err == nil || result.Verdict != reports.Fail {
		t.Errorf("it finished with %+v, %v", result, err)
	}
	if _, err := os.Stat(access.Kubeconfig); err == nil {
		t.Error("the cluster is still there")
	}
}
