//go:build !unit

package runner_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/switchback-k8s/switchback/reports"
)

// The scenario's deadlines outlast the test, so each finding must come from a proof.
func TestDisplacedPodsAreExplainedWithoutWaitingForADeadline(t *testing.T) {
	result, _ := trip{scenario: "displaced"}.run(t)
	var got []string
	for _, f := range result.Findings {
		if f.Severity != reports.Note {
			got = append(got, fmt.Sprintf("%s %d-%d resolved=%t objects=%d: %s", f.Rule, f.Step, f.LastStep, f.Resolved, len(f.Objects),
				f.Remedy))
		}
	}
	want := []string{
		"nodes/stranded 4-5 resolved=true objects=1: The new group needs a node in zone c.",
		"nodes/stranded 8-8 resolved=true objects=3: The new group needs a node without the taint dedicated=batch:NoSchedule, " +
			"unless the pods get a toleration.",
		"nodes/drain-blocked 11-11 resolved=false objects=2: The drain needs a node with the label topology.kubernetes.io/zone.",
		"nodes/stranded 11-11 resolved=false objects=1: The new group needs a node with the label topology.kubernetes.io/zone.",
		"orphans/node 6-11 resolved=false objects=1: Delete the pods and attachments. " +
			"Delete a PersistentVolume only once its data is copied or given up; next time, move it before removing the node.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("findings are\n%q\nwant\n%q", got, want)
	}
	lows := result.LowestReady
	if len(lows) != 1 || lows[0].Workload.Name != "spread" || lows[0].Step != 8 || lows[0].Before != 3 || lows[0].Lowest != 0 {
		t.Errorf("lowestReady is %+v; want none of spread's 3 in step 8", lows)
	}
}
