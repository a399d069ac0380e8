package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/switchback-k8s/switchback/reports"
)

func TestEachWayGetsItsOwnAnswer(t *testing.T) {
	const (
		clean     = "no action: nothing broke in 1 run"
		untried   = "not tried: no run moved Kubernetes this way"
		unreached = untried + "; no answer from 1 of 1 run"
	)
	restart := finding("objects/restarted", reports.Error, atBack, "StatefulSet")
	late := *with(new(restart), func(f *reports.Finding) { f.MadeOn, f.Spared = "1.2.0", 1 })
	stale := func(resolvedAfter int) reports.Finding {
		return *with(new(finding("storage/stale", reports.Note, atUp, "Lease")), func(f *reports.Finding) {
			f.Resolved, f.LastStep = true, resolvedAfter
		})
	}
	for name, test := range map[string]struct {
		runs     []*reports.Result
		up, back string
	}{
		"an upgrade says nothing of the way back": {[]*reports.Result{trip("a", up)}, clean, untried},
		"an error on the way back spares the upgrade": {
			[]*reports.Result{trip("a", upAndBack, restart)}, clean, "act first: pods are restarted (StatefulSets)",
		},
		"only what was made on one version": {
			[]*reports.Result{trip("a", upAndBack, late), trip("b", upAndBack, late)},
			"no action: nothing broke in 2 runs", "act first: pods are restarted (StatefulSets made on 1.2.0)",
		},
		"a run in which older objects suffered too": {
			[]*reports.Result{trip("a", upAndBack, late), trip("b", upAndBack, restart)},
			"no action: nothing broke in 2 runs", "act first: pods are restarted (StatefulSets)",
		},
		"a refused upgrade leaves the way back untried": {
			[]*reports.Result{trip("a", refusedUp, refusal(atUp, "no"))}, "act first: the change is refused", unreached,
		},
		"a failure in setting up is not the upgrade's": {
			[]*reports.Result{trip("a", append([]string{"apply x!"}, upAndBack...), refusal(3, "no"))}, unreached, unreached,
		},
		"one backend alone": {
			[]*reports.Result{trip("a", upAndBack), with(trip("a", noWay, refusal(atBack, "no")), onKind)},
			"no action: nothing broke in 2 runs", "act first: the change is refused (seen only on kind)",
		},
		"a leftover that only the way back removes": {
			[]*reports.Result{trip("a", upAndBack, stale(atUp))}, "optional clean-up: objects keep an earlier encoding", clean,
		},
		"a leftover that a later step of the upgrade removes": {
			[]*reports.Result{trip("a", append(up, "rewrite"), stale(atUp))}, clean, untried,
		},
		"an inconclusive run": {
			[]*reports.Result{trip("a", up), with(trip("b", up), func(r *reports.Result) { r.Conclusive = false })},
			"incomplete: no answer from 1 of 2 runs", untried,
		},
		"a cell that did not run": {
			[]*reports.Result{trip("a", upAndBack), with(trip("b", upAndBack), func(r *reports.Result) { r.Started = time.Time{} })},
			"incomplete: no answer from 1 of 2 runs", "incomplete: no answer from 1 of 2 runs",
		},
		"a scenario that leaves Kubernetes alone": {[]*reports.Result{trip("a", []string{"exec true"})}, untried, untried},
		"a restored snapshot is a way back": {
			[]*reports.Result{with(trip("a", append(up, "restore etcd snapshot s"), restart), serving("1.1.0", "1.1.0", "1.2.0", "1.1.0"))},
			clean, "act first: pods are restarted (StatefulSets)",
		},
		"the rollback check finds no way back": {
			[]*reports.Result{with(trip("a", up), func(r *reports.Result) { r.Rollback.Possible = reports.No })},
			clean, "act first: the earlier version cannot read or serve all the data",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := mapSlice(siteOf(nil, test.runs...).moves, func(m *move) string {
				return fmt.Sprintf("%s: %s", m.Action(), strings.Join(m.Reasons(), "; "))
			})
			if diff := gocmp.Diff([]string{test.up, test.back}, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOneCauseIsSaidOnce(t *testing.T) {
	unserved := func(kind string) reports.Finding { return finding("storage/unserved", reports.Warning, atBack, kind) }
	back := siteOf(nil,
		trip("a", upAndBack, unserved("Class"), unserved("Policy")), trip("b", upAndBack, unserved("Class")),
		trip("c", noWay, refusal(atBack, "apply: node 1 lacks a label")),
		trip("d", noWay, refusal(atBack, "phase two: node 2 lacks a label")),
		trip("e", noWay, refusal(atBack, "the disk is too old")),
	).moves[1]
	got := mapSlice(back.Causes, func(c *cause) string { return fmt.Sprint(c.ID, ": ", c.Headline(), " in ", len(c.Runs())) })
	want := []string{
		"finding-health-step: the change is refused in 2", "finding-health-step-2: the change is refused in 1",
		"finding-storage-unserved: objects are left that no API serves (Classes, Policies) in 2",
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhichNotesMatch(t *testing.T) {
	const rule = "objects/restarted"
	restart := finding(rule, reports.Error, atBack, "StatefulSet")
	restart.Output = "a quoted line"
	for _, test := range []struct {
		note reports.PublisherNote
		want bool
	}{
		{reports.PublisherNote{Rule: rule}, true},
		{reports.PublisherNote{Rule: "health/step"}, false},
		{reports.PublisherNote{Rule: rule, From: "1.2", To: "1.1.0", Backend: "local", Kind: "StatefulSet", Contains: "seen in"}, true},
		{reports.PublisherNote{Rule: rule, From: "1.1", To: "1.2"}, false},
		{reports.PublisherNote{Rule: rule, From: "1.2.1"}, false},
		{reports.PublisherNote{Rule: rule, Backend: "kind"}, false},
		{reports.PublisherNote{Rule: rule, Kind: "Deployment"}, false},
		{reports.PublisherNote{Rule: rule, Contains: "quoted"}, true},
		{reports.PublisherNote{Rule: rule, Contains: "absent"}, false},
	} {
		s := siteOf([]reports.PublisherNote{test.note}, trip("a", upAndBack, restart))
		if shown := len(s.moves[1].Causes[0].Notes) == 1; shown != test.want || shown != (len(s.UnusedNotes()) == 0) {
			t.Errorf("%+v: shown is %v, and the unused are %v", test.note, shown, s.UnusedNotes())
		}
	}
}

func partial(variant, lead, upgrade string, findings ...reports.Finding) *reports.Result {
	return with(trip("ha", []string{cmp.Or(lead, "hold for 1s"), upgrade + " to 1.2.0", "downgrade to 1.1.0"}, findings...),
		func(r *reports.Result) { r.Variant, r.Steps[0].Title = variant, "start 1.1.0 with 3 members" })
}

func TestRollbackPoints(t *testing.T) {
	for _, test := range []struct {
		lead, upgrade string
		want          point
	}{
		{"let member 3 lead", "upgrade member 1", point{3, 1, oldLeader}},
		{"let member 2 lead", "upgrade members 1, 2", point{3, 2, newLeader}},
		{"", "upgrade members 1, 2", point{3, 2, anyLeader}},
		{"", "upgrade", point{3, 3, newLeader}},
		{"", "upgrade scheduler of member 1", point{}},
	} {
		if got, is := pointOf(partial("", test.lead, test.upgrade).Steps); is != (test.want != point{}) || is && got != test.want {
			t.Errorf("%q, %q: got %v, %v", test.lead, test.upgrade, got, is)
		}
	}
	if _, is := pointOf(trip("a", upAndBack).Steps); is {
		t.Error("one control plane has a rollback point")
	}
}

func TestAGridIsOnlyForPairsThatSkip(t *testing.T) {
	cell := func(from, to string) reports.Cell { return reports.Cell{Key: reports.Key{From: from, To: to}} }
	m := &reports.Matrix{Cells: []reports.Cell{cell("1.9", "1.10"), cell("1.11", "1.10")}}
	if grid := NewSite(m, nil).grid(); grid != nil {
		t.Errorf("adjacent pairs have the grid %v", grid)
	}
	m.Cells = append(m.Cells, cell("1.9", "1.11"))
	if grid := NewSite(m, nil).grid(); grid == nil || grid.Moves[2][0].Title() != "Going back 1.11 → 1.9" || grid.Moves[1][1] != nil {
		t.Errorf("the grid is %v", grid)
	}
}

func TestSite(t *testing.T) {
	checked := func(r *reports.Result) {
		r.Checks = []reports.Check{{Rule: "traffic/lost-write", Status: reports.Checked, Examined: 9}}
	}
	restart := finding("objects/restarted", reports.Error, atBack, "StatefulSet")
	restart.MadeOn, restart.Spared = "1.2.0", 1
	fight := finding("objects/flapping", reports.Warning, atUp+1, "FlowSchema")
	fight.Origin = reports.FromKubernetes
	s := siteOf(
		[]reports.PublisherNote{{
			Rule: "health/step", Title: "the tool refuses", Text: "Label the node.", Commands: []string{"kubectl label node a b=c"},
			Link: "https://example.org/a_(b)",
		}},
		with(trip("downgrade", upAndBack, restart, finding("orphans/residue", reports.Note, atBack, "Role")), checked),
		with(trip("downgrade", noWay, refusal(atBack, "the node lacks a label")), onKind),
		with(partial("two", "let member 1 lead", "upgrade members 1, 2", fight), checked),
		with(trip("api-changes", []string{"compare the APIs"}), func(r *reports.Result) {
			r.APIChanges = []reports.APIComparison{{From: "1.1.0", To: "1.2.0", Conditions: someConditions()}}
		}))
	matchesGolden(t, "site.md", s.Markdown)
	matchesGolden(t, "site.txt", func(w io.Writer) error { return s.Table(w, Style{Width: 100}) })
	badge := s.Badges()[1]
	if badge.Path != "versions/back-1.2-to-1.1.svg" || badge.label != "Going back 1.2 → 1.1" || badge.message != "act first" {
		t.Errorf("the badge of the way back is %+v", badge)
	}
}

func TestNothingIsClaimedOfDataThatWasNotChecked(t *testing.T) {
	for status, want := range map[reports.CheckStatus]bool{reports.Checked: true, reports.Blocked: false, reports.Newer: false} {
		r := trip("a", up)
		r.Checks = []reports.Check{{Rule: "traffic/lost-write", Status: status, Examined: 1}}
		answer := strings.Join(siteOf(nil, r).moves[0].Answer(), " ")
		if strings.Contains(answer, "No acknowledged write was lost.") != want {
			t.Errorf("%s: %q", status, answer)
		}
	}
}

func TestARunSaysHowItsWayBackWent(t *testing.T) {
	for _, test := range []struct {
		run               *reports.Result
		rollback, outcome string
	}{
		{trip("a", up), "unknown: not examined (--rollback-check does that)", "pass"},
		{trip("a", upAndBack), "done in step 4 (downgrade to 1.1.0)", "pass"},
		{trip("a", noWay, refusal(atBack, "no")), "failed in step 4 (downgrade to 1.1.0)", "fail: going back, the change is refused"},
	} {
		if got := [2]string{rollback(test.run, briefly), Outcome(test.run)}; got != [2]string{test.rollback, test.outcome} {
			t.Errorf("got %q, want %q and %q", got, test.rollback, test.outcome)
		}
	}
}

func TestMovingAPartIsNotMovingTheCluster(t *testing.T) {
	for afterUpgrade, partly := range map[string]bool{"1.2.0": false, "1.1.0": true, "1.1.0 1.2.0": true} {
		for _, m := range siteOf(nil, with(trip("a", upAndBack), serving("1.1.0", "1.1.0", afterUpgrade, "1.1.0"))).moves {
			if answer := strings.Join(m.Answer(), " "); strings.Contains(answer, "Not tried: moving the whole control plane") != partly {
				t.Errorf("with the apiservers %s: %s", afterUpgrade, answer)
			}
		}
	}
}

func TestWhatAroseInSettingUpSaysSo(t *testing.T) {
	for step, early := range map[int]bool{atUp - 1: true, atUp: false} {
		who := siteOf(nil, trip("a", up, finding("objects/drifted", reports.Warning, step, "Job"))).moves[0].Causes[0].Who()
		if strings.Contains(who, "before Kubernetes moved") != early {
			t.Errorf("at step %d: %s", step, who)
		}
	}
}

func TestWhoTellsYourObjectsFromKubernetesOwn(t *testing.T) {
	for origin, want := range map[reports.Origin]string{
		reports.FromScenario: "Clusters with ServiceCIDRs that you or an add-on made.", reports.FromKubernetes: "Any cluster",
	} {
		unserved := finding("storage/unserved", reports.Warning, atUp, "ServiceCIDR")
		unserved.Origin = origin
		if who := siteOf(nil, trip("a", up, unserved)).moves[0].Causes[0].Who(); !strings.HasPrefix(who, want) {
			t.Errorf("%s: %s", origin, who)
		}
	}
}

func TestAWayBackSaysItsOrderAndWhetherKubeadmTookIt(t *testing.T) {
	for name, test := range map[string]struct {
		runs           []*reports.Result
		caveats, order bool
	}{
		"on local alone": {[]*reports.Result{trip("a", upAndBack)}, true, true},
		"on kind too":    {[]*reports.Result{trip("a", upAndBack), with(trip("a", upAndBack), onKind)}, false, true},
		"only up":        {[]*reports.Result{trip("a", up)}, false, false},
	} {
		moves := siteOf(nil, test.runs...).moves
		if up := moves[0]; up.Order() != "" || len(up.Caveats()) > 0 {
			t.Errorf("%s: the upgrade says %q and %q", name, up.Order(), up.Caveats())
		}
		if back := moves[1]; back.Order() != "" != test.order || len(back.Caveats()) > 0 != test.caveats {
			t.Errorf("%s: the way back says %q and %q", name, back.Order(), back.Caveats())
		}
	}
}

func TestAMoveOfEtcdIsNamed(t *testing.T) {
	moved := with(trip("a", upAndBack), func(r *reports.Result) { r.Etcd = []string{"3.5.1", "3.6.1"} })
	if got := siteOf(nil, moved).moves[1].Simulated()[0]; !strings.HasSuffix(got, "etcd went 3.5.1 → 3.6.1.") {
		t.Error(got)
	}
}
