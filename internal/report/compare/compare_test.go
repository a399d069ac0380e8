package compare

import (
	"slices"
	"testing"
	"time"

	"github.com/switchback-k8s/switchback/reports"
)

func finding(severity reports.Severity, step int, kind string, names ...string) reports.BriefFinding {
	f := reports.BriefFinding{Rule: "some/rule", Severity: severity, Step: step}
	for _, name := range names {
		f.Objects = append(f.Objects, reports.Object{APIVersion: "v1", Kind: kind, Name: name})
	}
	return f
}

func warning(kind string, names ...string) reports.BriefFinding {
	return finding(reports.Warning, 2, kind, names...)
}

var clock = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// night is a matrix of one cell. Without a verdict, it did not run.
func night(verdict reports.Verdict, findings ...reports.BriefFinding) *reports.Matrix {
	cell := reports.Cell{
		Key:      reports.Key{Scenario: "upgrade", From: "1.33.4", To: "1.34.3"},
		Versions: []string{"1.33.4", "1.34.3"}, Verdict: reports.Inconclusive,
	}
	if clock = clock.Add(24 * time.Hour); verdict != "" {
		cell.Verdict, cell.Conclusive, cell.Findings, cell.Started = verdict, verdict != reports.Inconclusive, findings, clock
	}
	return &reports.Matrix{Cells: []reports.Cell{cell}}
}

// after returns the last of several runs, with the others as its history.
func after(historyLength ...*reports.Matrix) *reports.Matrix {
	for i := range historyLength[1:] {
		AddHistory(historyLength[i], historyLength[i+1])
	}
	return historyLength[len(historyLength)-1]
}

func atPatch(m *reports.Matrix, to string) *reports.Matrix {
	m.Cells[0].To, m.Cells[0].Versions[1] = to, to
	return m
}

func TestOnlyAWorseVerdictOrANewFindingIsARegression(t *testing.T) {
	const pass, warn, unknown, fail = reports.Pass, reports.Warn, reports.Inconclusive, reports.Fail
	broken := finding(reports.Error, 2, "Pod", "db-0")
	for name, c := range map[string]struct {
		old, now *reports.Matrix
		want     bool
	}{
		"worse":                        {night(pass), night(fail, broken), true},
		"worse at another patch":       {night(pass), atPatch(night(fail, broken), "1.34.0"), true},
		"worse after a lost night":     {after(night(pass), night(unknown), night("")), night(warn, warning("Pod", "a")), true},
		"a failure out of the unknown": {night(unknown), night(fail, broken), true},
		"another object":               {night(warn, warning("Pod", "a")), night(warn, warning("Pod", "a", "b")), true},
		"another step":                 {night(warn, warning("Pod", "a")), night(warn, finding(reports.Warning, 3, "Pod", "a")), true},
		"another ordinal":              {night(warn, warning("Pod", "db-0")), night(warn, warning("Pod", "db-1")), true},
		"a warning that became worse": {
			night(fail, broken, warning("Pod", "a")), night(fail, broken, finding(reports.Error, 2, "Pod", "a")), true,
		},
		"a finding without objects":  {night(fail, broken), night(fail, broken, finding(reports.Error, 3, "")), true},
		"better, with something new": {night(fail, broken), night(warn, warning("Pod", "a")), true},
		"failing as before":          {night(fail, broken), night(fail, broken), false},
		"as before a lost night":     {after(night(fail, broken), night(unknown)), night(fail, broken), false},
		"better":                     {night(fail, broken), night(pass), false},
		"fewer objects":              {night(warn, warning("Pod", "a", "b")), night(warn, warning("Pod", "a")), false},
		"other generated suffixes": {
			night(warn, warning("Pod", "web-5d8f7c9b6-x2k4j")), night(warn, warning("Pod", "web-79c4bb4f5-bcdfg")), false,
		},
		"another address": {
			night(warn, warning("IPAddress", "10.0.0.7")), night(warn, warning("IPAddress", "10.0.9.1")), false,
		},
		"a note":                      {night(pass), night(pass, finding(reports.Note, 2, "Pod", "a")), false},
		"no answer":                   {night(pass), night(unknown, warning("Pod", "a")), false},
		"not run":                     {night(pass), night(""), false},
		"a first answer":              {night(""), night(fail, broken), false},
		"warnings out of the unknown": {night(unknown), night(warn, warning("Pod", "a")), false},
		"another pair":                {night(pass), atPatch(night(fail, broken), "1.35.0"), false},
	} {
		Matrices(c.old, c.now)
		if change := c.now.Cells[0].Change; (change != nil && change.Regression) != c.want {
			t.Errorf("%s: the change is %+v", name, change)
		}
	}
}

func TestACellIsFlakyWhenItFlipsOnTheSameVersions(t *testing.T) {
	edited := night(reports.Fail)
	edited.Cells[0].Inputs = "edited"
	rebuilt := night(reports.Fail)
	rebuilt.Cells[0].Binaries = "rebuilt"
	for name, c := range map[string]struct {
		m    *reports.Matrix
		want bool
	}{
		"flipped":              {after(night(reports.Pass), night(reports.Fail)), true},
		"flipped a while ago":  {after(night(reports.Pass), night(reports.Fail), night(reports.Pass), night(reports.Pass)), true},
		"findings come and go": {after(night(reports.Warn, warning("Pod", "a")), night(reports.Warn, warning("Pod", "b"))), true},
		"steady":               {after(night(reports.Fail), night(reports.Fail)), false},
		"a lost night":         {after(night(reports.Pass), night(reports.Inconclusive), night(reports.Pass)), false},
		"a new patch":          {after(night(reports.Fail), atPatch(night(reports.Pass), "1.34.4")), false},
		"another build":        {after(night(reports.Pass), rebuilt), false},
		"an edited scenario":   {after(night(reports.Pass), edited), false},
	} {
		if c.m.Cells[0].Flaky != c.want {
			t.Errorf("%s: flaky is %v", name, !c.want)
		}
	}
}

func TestAMatrixThatMeetsItsOwnRunKeepsItsRegressionAndItsHistory(t *testing.T) {
	fixed, last, now := night(reports.Pass), night(reports.Warn), night(reports.Fail)
	Matrices(fixed, now)
	AddHistory(last, now)
	AddHistory(fixed, now)
	again := &reports.Matrix{Cells: slices.Clone(now.Cells)}
	Matrices(now, again)
	AddHistory(now, again)
	cell := again.Cells[0]
	if cell.Change == nil || !cell.Change.Regression || len(cell.History) != 2 || cell.History[0].Verdict != reports.Pass {
		t.Errorf("it is now %+v", cell)
	}
}

func TestHistoryIsBoundedButKeepsTheLastAnswer(t *testing.T) {
	all := []*reports.Matrix{night(reports.Pass), night(reports.Warn, warning("Pod", "a"))}
	for range 2 * historyLength {
		all = append(all, night(reports.Inconclusive))
	}
	if history := after(all...).Cells[0].History; len(history) != historyLength+1 || len(history[0].Findings) != 1 {
		t.Errorf("%d past runs, the first %+v", len(history), history[0])
	}
}

func TestRuns(t *testing.T) {
	run := func(verdict reports.Verdict, source string, names ...string) *reports.Result {
		r := &reports.Result{Verdict: verdict, Conclusive: verdict != reports.Inconclusive}
		r.Binaries = []reports.Binary{{Program: "etcd", Version: "3.5.0", Source: source, Digest: "sha256:" + source}}
		for _, name := range names {
			r.Findings = append(r.Findings, reports.Finding{Rule: name, Severity: reports.Error})
		}
		return r
	}
	longer := run(reports.Fail, "gomod", "a")
	longer.Steps, longer.Findings[0].Step = make([]reports.Step, 1), 1
	for i, c := range []struct {
		original, repeat *reports.Result
		want             reports.Possibility
		differences      int
	}{
		{run(reports.Fail, "gomod", "a"), run(reports.Fail, "gomod", "a"), reports.Yes, 0},
		{run(reports.Fail, "gomod", "a"), run(reports.Fail, "official", "a", "b"), reports.Yes, 2},
		{run(reports.Fail, "gomod", "a"), run(reports.Fail, "gomod", "b"), reports.No, 2},
		{longer, run(reports.Pass, "gomod"), reports.Yes, 1},
		{run(reports.Pass, "gomod"), run(reports.Fail, "gomod", "a"), reports.No, 2},
		{run(reports.Fail, "gomod", "a"), run(reports.Inconclusive, "gomod"), reports.Unknown, 2},
	} {
		got := Runs(c.original, c.repeat)
		if got.Recurred != c.want || len(got.Missing)+len(got.Extra)+len(got.Differences) != c.differences {
			t.Errorf("case %d gives %+v", i, got)
		}
	}
}
