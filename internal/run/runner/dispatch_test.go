package runner

import (
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

func TestAStepThatNothingCarriesOutIsAnError(t *testing.T) {
	if err := new(journey).dispatch(t.Context(), plan.Step{Number: 2}, nil); err == nil || !strings.Contains(err.Error(), "bug in Switchback") {
		t.Errorf("got %v", err)
	}
}
