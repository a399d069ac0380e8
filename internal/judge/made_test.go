package judge

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func TestAFindingSaysOnWhichVersionItsObjectsWereMade(t *testing.T) {
	run := &evidence.Run{Run: reports.Run{Versions: []string{"1.9.0", "1.10.0", "1.9.0"}}}
	for i, step := range []struct{ servers, objects []string }{
		{[]string{"1.9.0", "1.9.0"}, []string{"early"}},
		{[]string{"1.10.0", "1.9.0"}, []string{"early", "late", "later"}},
		{[]string{"1.9.0", "1.9.0"}, []string{"early", "late", "later"}},
	} {
		run.Steps = append(run.Steps, &evidence.Step{Step: reports.Step{Number: i + 1}})
		for _, version := range step.servers {
			run.Steps[i].Processes = append(run.Steps[i].Processes, evidence.Process{Name: "apiserver 1", Running: version})
		}
		for _, name := range step.objects {
			run.Steps[i].Objects = append(run.Steps[i].Objects, &evidence.Object{ID: evidence.ID{Kind: "Pod", Name: name}})
		}
	}
	about := func(names ...string) reports.Finding {
		f := reports.Finding{Rule: "objects/restarted", Severity: reports.Error, Step: 3}
		for _, name := range names {
			f.Objects = append(f.Objects, reports.Object{APIVersion: "v1", Kind: "Pod", Name: name})
		}
		return f
	}
	for name, test := range map[string]struct {
		findings []reports.Finding
		madeOn   string
		spared   int
	}{
		"a late one":                    {[]reports.Finding{about("late")}, "1.10.0", 1},
		"an early one":                  {[]reports.Finding{about("early")}, "1.9.0", 2},
		"both":                          {[]reports.Finding{about("early", "late")}, "", 0},
		"the other in another finding":  {[]reports.Finding{about("late"), about("early")}, "1.10.0", 0},
		"an object that was never seen": {[]reports.Finding{about("unknown")}, "", 0},
		"no object":                     {[]reports.Finding{about()}, "", 0},
	} {
		result := &reports.Result{Findings: test.findings}
		addMadeOn(result, run)
		if f := result.Findings[0]; f.MadeOn != test.madeOn || f.Spared != test.spared {
			t.Errorf("%s: made on %q, and %d spared", name, f.MadeOn, f.Spared)
		}
	}
}
