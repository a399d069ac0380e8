package judge

import (
	"slices"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func TestVerdict(t *testing.T) {
	noAudit := gap(2, evidence.Audit)
	refusedDryRun := func(run *evidence.Run) {
		store(run, "Gadget", "a", "v1", 1, 2, 3).UID = "a"
		run.Steps[1].Moves, run.Steps[1].Wanted = true, []evidence.Wanted{{UID: "a", DryRun: &evidence.DryRun{Refusal: "immutable"}}}
	}
	for _, test := range []struct {
		name    string
		run     *evidence.Run
		verdict reports.Verdict
		// status is that of objects/deleted, which needs the audit log.
		status reports.CheckStatus
	}{
		{"healthy", healthy(), reports.Pass, reports.Checked},
		{"a note passes", spoiled(aNote), reports.Pass, reports.Checked},
		{"a warning", spoiled(aNote, aWarning), reports.Warn, reports.Checked},
		{"a gap outranks a warning", spoiled(aWarning, noAudit), reports.Inconclusive, reports.Unchecked},
		{"an error outranks a gap", spoiled(anError, noAudit), reports.Fail, reports.Unchecked},
		{"an error blocks its own step", spoiled(undecodable("a", 2), noAudit), reports.Fail, reports.Blocked},
		{"an error that was over blocks nothing", spoiled(undecodable("a", 1), gap(3, evidence.Audit)), reports.Fail, reports.Unchecked},
		{"an error does not block earlier steps", spoiled(undecodable("a", 3), noAudit), reports.Fail, reports.Unchecked},
		{"one gap unexplained is enough", spoiled(undecodable("a", 2), gap(1, evidence.Audit), noAudit), reports.Fail, reports.Unchecked},
		{"a refusal blocks what the end of the path would have shown", spoiled(noAudit, refusedUpdate), reports.Fail, reports.Blocked},
		{"a refusal that no rule reports blocks nothing", spoiled(noAudit, func(run *evidence.Run) {
			run.Steps[1].Outcome = reports.Refused
		}), reports.Inconclusive, reports.Unchecked},
		{"a refused dry run blocks nothing", spoiled(refusedDryRun, noAudit), reports.Fail, reports.Unchecked},
		{"interrupted", spoiled(func(run *evidence.Run) { run.Interrupted = true }), reports.Inconclusive, reports.Unchecked},
		{"the host failed after an error", spoiled(undecodable("a", 2), func(run *evidence.Run) {
			run.Failure = "no room"
		}), reports.Fail, reports.Unchecked},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := Run(test.run)
			c := checkOf(t, result, "objects/deleted")
			if result.Verdict != test.verdict || c.Status != test.status || result.Conclusive != (test.status != reports.Unchecked) {
				t.Errorf("verdict %s, conclusive %t and %+v; want %s and %s\nall checks: %+v", result.Verdict, result.Conclusive, c,
					test.verdict, test.status, result.Checks)
			}
			if (c.Status == reports.Checked) != (len(c.Missing) == 0) {
				t.Errorf("the check is %s, and lacks %q", c.Status, c.Missing)
			}
		})
	}
}

func TestFindingsAreInOrderOfSeverityAndStep(t *testing.T) {
	var got []string
	for _, finding := range Run(spoiled(aNote, aWarning, undecodable("a", 1), func(run *evidence.Run) {
		run.Steps[2].Processes[0].Asked = "1.33"
	})).Findings {
		got = append(got, finding.Rule)
	}
	if want := []string{"storage/undecodable", "health/version", "storage/unserved", "storage/stale"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestARuleThatCrashesNeverPasses(t *testing.T) {
	// A refused update always has an object.
	result := Run(spoiled(undecodable("a", 1, 2, 3), func(run *evidence.Run) { run.Steps[0].Refusal = &evidence.Refusal{Update: true} }))
	c := checkOf(t, result, "objects/unwritable")
	if result.Conclusive || c.Status != reports.Unchecked || !strings.Contains(c.Missing[0], "crashed") {
		t.Errorf("conclusive %t, with %+v", result.Conclusive, c)
	}
}

func TestAPathThatWentOnAfterItsLastReadingIsInconclusive(t *testing.T) {
	deleted := evidence.Request{Verb: "delete", Resource: "Gadgets.toys.test", Name: "a", Agent: "kube-controller-manager/v1.33.4"}
	for name, test := range map[string]struct {
		change func(*evidence.Object)
		want   reports.Verdict
	}{
		"the census still holds it": {func(*evidence.Object) {}, reports.Inconclusive},
		"it is being deleted":       {func(o *evidence.Object) { o.Deleting = epoch }, reports.Pass},
		"it was made again":         {func(o *evidence.Object) { o.Created = 25 }, reports.Pass},
	} {
		run := healthy()
		test.change(store(run, "Gadget", "a", "v1", 3))
		run.Steps[2].Requests = []evidence.Request{deleted}
		if got := Run(run).Verdict; got != test.want {
			t.Errorf("%s: the verdict is %s, want %s", name, got, test.want)
		}
	}
}
