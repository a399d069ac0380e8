package bisect

import (
	"errors"
	"flag"
	"fmt"
	"math/bits"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/switchback-k8s/switchback/reports"
)

// outcomes has a letter for each version: x has the finding, . has not, ? is inconclusive,
// r is refused before the step, and ! cannot be run.
func over(outcomes string, target Target) (b *reports.Bisection, runs int, err error) {
	var versions []string
	for i := range outcomes {
		versions = append(versions, fmt.Sprint(i))
	}
	b, err = Search(versions, target, func(index int) (*reports.Result, string, error) {
		runs++
		r := &reports.Result{
			Conclusive: true, Steps: []reports.Step{{Number: 2, Outcome: reports.Done}},
			Checks: []reports.Check{{Rule: "objects/restarted", Status: reports.Checked}},
		}
		switch outcomes[index] {
		case 'x':
			r.Findings = []reports.Finding{
				{Rule: "objects/restarted", Severity: reports.Error, Step: 2, Objects: []reports.Object{{Kind: "StatefulSet", Name: "db"}}},
			}
		case '?':
			r.Conclusive, r.Checks[0].Status = false, reports.Unchecked
		case 'r':
			r.Steps[0].Outcome = reports.NotRun
		case '!':
			return nil, "", errors.New("disk full")
		}
		return r, "", nil
	})
	return b, runs, err
}

func TestSearch(t *testing.T) {
	for _, c := range []struct {
		outcomes string
		target   Target
		want     string
	}{
		{"..xx", Target{}, "whole; appears=true 1 2 []"},
		{"x.", Target{Rule: "objects", Kind: "statefulset"}, "whole; appears=false 0 1 []"},
		{"..?.x", Target{}, "whole; appears=true 3 4 []"},
		{".?rx", Target{}, "partial; appears=true 0 3 [1 2]"},
		{"x?", Target{}, "partial"},
		{"xr", Target{}, "partial"},
		{".!x", Target{}, "partial; disk full"},
		{"xx", Target{}, "whole; throughout"},
		{".x", Target{Rule: "storage"}, "whole"},
		{".x", Target{Name: "web"}, "whole"},
	} {
		b, _, err := over(c.outcomes, c.target)
		got := map[bool]string{true: "whole", false: "partial"}[b.Conclusive] + strings.Repeat("; throughout", len(b.Throughout))
		for _, turn := range b.Turns {
			got += fmt.Sprintf("; appears=%v %s %s %v", turn.Appears, turn.Before, turn.At, turn.Unknown)
		}
		if err != nil {
			got += "; " + err.Error()
		}
		if got != c.want {
			t.Errorf("%s gives %q, want %q", c.outcomes, got, c.want)
		}
	}
}

func TestAnyTurnIsFoundInLogarithmicallyManyRuns(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		before, after := rapid.IntRange(1, 60).Draw(t, "before"), rapid.IntRange(1, 60).Draw(t, "after")
		letters := rapid.Permutation([]string{".", "x"}).Draw(t, "letters")
		b, runs, err := over(strings.Repeat(letters[0], before)+strings.Repeat(letters[1], after), Target{})
		if err != nil || len(b.Turns) != 1 || b.Turns[0].At != fmt.Sprint(before) || runs > 2+bits.Len(uint(before+after)) {
			t.Fatalf("%d runs gave %+v, %v", runs, b.Turns, err)
		}
	})
}
