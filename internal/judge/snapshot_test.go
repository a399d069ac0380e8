package judge

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func TestWhatCameWithASnapshotIsListedApart(t *testing.T) {
	copied := func(run *evidence.Run) { run.Snapshot = &reports.Snapshot{} }
	for name, test := range map[string]struct {
		spoils []spoil
		want   reports.Verdict
	}{
		"it does not fail the path": {nil, reports.Pass},
		"it excuses no gap":         {[]spoil{gap(2, evidence.Audit)}, reports.Inconclusive},
		"it hides no new fault":     {[]spoil{undecodable("new", 2, 3)}, reports.Fail},
	} {
		result := Run(spoiled(append(test.spoils, copied, undecodable("old", 1, 2, 3))...))
		if result.Verdict != test.want || len(result.Preexisting) != 1 || result.AsExpected != (test.want != reports.Fail) {
			t.Errorf("%s: %s, with %+v and before it %+v", name, result.Verdict, result.Findings, result.Preexisting)
		}
	}
}

func TestEachTrialOfTheWayBackHasItsOwnAnswer(t *testing.T) {
	run := healthy()
	run.RollbackCheck = true
	store(run, "Gadget", "rewritten", "v1", 1, 2, 3)
	for _, step := range run.Steps[1:] {
		step.Trial = &evidence.RollbackTrial{Version: "1.33.4", Since: 2, Server: serving("Gadget")}
	}
	run.Steps[2].Trial.Server.Unreadable["rewritten"] = "cannot decode"
	back := Run(run).Rollback
	if len(back.Trials) != 2 || back.Trials[0].Possible != reports.Yes || back.Trials[1].Possible != reports.No ||
		len(back.Trials[1].Objects) != 1 || back.LostAtStep != 3 {
		t.Errorf("the way back is %+v", back)
	}
}
