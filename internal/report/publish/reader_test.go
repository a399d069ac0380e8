//go:build browser

package publish

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/yuin/goldmark"

	"github.com/switchback-k8s/switchback/internal/base/files"
)

// These tests put to the site the questions of an operator and a release engineer.

func visit(t *testing.T, path ...string) context.Context {
	ctx := browser(t)
	check(t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 800), open(path...)))
	return ctx
}

func TestTheWayBackIsFoundUnderTheVersionThatOneIsOn(t *testing.T) {
	ctx := visit(t, sampleSite(t), "index.html")
	says(t, ctx, "[id='back-1.34-to-1.33']", "Going back 1.34 → 1.33", "act first", "kubeadm 1.33 refuses to go back")
	says(t, ctx, "[id='upgrade-1.33-to-1.34']", "Upgrading 1.33 → 1.34", "no:refuses", "no:restarted")
	says(t, ctx, "body", "no:not in this matrix")
}

func TestTheWayBackBeginsWithWhatBreaksForWhomAndWhatToDo(t *testing.T) {
	ctx := visit(t, sampleSite(t), "index.html")
	follow(t, ctx, "main", "Going back 1.34 → 1.33")
	says(t, ctx, "#answer", "going back to 1.33.4 went through", "was stopped", "pods are restarted (StatefulSets made on 1.34.3)")
	if bottom := evaluate[float64](t, ctx, `document.querySelector("#first .finding").getBoundingClientRect().top`); bottom > 700 {
		t.Errorf("the first thing to do begins %.0f px down", bottom)
	}
	says(t, ctx, "#finding-objects-restarted", "those made on another version were not affected", "OnDelete", "no:workloads-late")
	if cards := count(t, ctx, "#first .finding"); cards != 3 {
		t.Errorf("three causes have %d cards", cards)
	}
	follow(t, ctx, "#runs", "downgrade on local")
	says(t, ctx, "#answer", "Going back: pods are restarted (StatefulSets made on 1.34.3)")
	says(t, ctx, "dl", "done in step 7 (downgrade to 1.33.4)", "no:unknown: not examined")
	if cards := count(t, ctx, "main > .finding"); cards != 2 {
		t.Errorf("the run's two causes have %d cards", cards)
	}
}

func TestARefusalComesWithTheCommandsThatGetPastIt(t *testing.T) {
	ctx := visit(t, sampleSite(t), wayBack)
	commands := []string{"cri-socket annotation", "kubectl annotate nodes", "set image deployment/coredns"}
	says(t, ctx, "#finding-health-step", commands...)
	says(t, ctx, ".finding", "no:migrateStorage", "no:this step", "no:expectRefusal")
	follow(t, ctx, "#runs", "downgrade on kind")
	says(t, ctx, "#health-step-step-7", commands...)
}

func TestEachRollbackPointHasAVerdictOrWasNotTried(t *testing.T) {
	ctx := visit(t, sampleSite(t), "versions/upgrade-1.32-to-1.33.html")
	says(t, ctx, "#ha tbody tr:nth-child(4)", "2 of 3 members upgraded, and a new one leads", "warn", "got back")
	if got := read(t, ctx, "#ha tbody tr"); count(t, ctx, "#ha tbody tr") != 5 || strings.Count(got, "not tried") != 4 {
		t.Errorf("the points are:\n%s", got)
	}
	says(t, ctx, "#untried", "4 of the 5 rollback points", "nothing ran on kind", "Simulated on local: kubelets")
}

func TestCellsOfTheOverviewDifferByReasonAndAction(t *testing.T) {
	ctx := visit(t, sampleSite(t), "index.html")
	says(t, ctx, "[id='back-1.33-to-1.32']", "act first", "no API serves", "ServiceCIDRs", "if you use them")
	says(t, ctx, "[id='upgrade-1.33-to-1.34']", "optional clean-up", "earlier encoding")
	says(t, ctx, "[id='upgrade-1.32-to-1.33']", "no action", "nothing broke")
}

func TestAFindingLeadsToItsLogsAndEvidenceAndBack(t *testing.T) {
	data := t.TempDir()
	check(t, os.CopyFS(data, os.DirFS("testdata/site")))
	for _, name := range []string{"logs/apiserver #1.log", "evidence.json.gz"} {
		check(t, files.WriteBytes(filepath.Join(data, failedRun, name), []byte("a line of "+name)))
	}
	dir := buildSite(t, data)
	ctx := visit(t, dir, wayBack)
	check(t, chromedp.Do(ctx, chromedp.Click("#finding-objects-restarted summary")))
	follow(t, ctx, "#finding-objects-restarted", "downgrade on local")
	says(t, ctx, ":target", "objects/restarted", "workloads-late/db")
	const fetched = `[...document.querySelectorAll("#files a")].map(a => decodeURIComponent(a.pathname))`
	linked := evaluate[[]string](t, ctx, fetched)
	for _, path := range linked {
		_, err := os.Stat(path)
		check(t, err)
	}
	says(t, ctx, "#files", "apiserver #1.log", "evidence.json.gz", "result.json", "no:No logs")
	follow(t, ctx, "nav", "Going back 1.34 → 1.33")
	follow(t, ctx, "#runs", "downgrade on kind")
	says(t, ctx, "#files", "No logs are published", "no:evidence.json.gz")
}

func TestCommandsNameThePatchesThatRan(t *testing.T) {
	dir := sampleSite(t)
	text, err := os.ReadFile(filepath.Join(dir, "matrix.md"))
	check(t, err)
	converted := &strings.Builder{}
	check(t, goldmark.Convert(text, converted))
	check(t, files.WriteBytes(filepath.Join(dir, "markdown.html"), []byte(converted.String())))
	ctx := browser(t)
	for _, page := range []string{"markdown.html", wayBack, failedRun + "/report.html"} {
		check(t, chromedp.Do(ctx, open(dir, page)))
		says(t, ctx, "body", "switchback run downgrade --from 1.33.4 --to 1.34.3 --backend local", "no:--from 1.33 ")
	}
}

func TestVersionsStayBesideTheirVerdictsAtEveryWidth(t *testing.T) {
	ctx, adjacent, skipping := browser(t), buildSite(t, "../../../reports/matrix"), skippingSite(t)
	const clipped = `[...document.querySelectorAll(".move a, .move .verdict, .grid tbody th")].filter(e => {
		const box = e.getBoundingClientRect();
		return box.left < 0 || box.right > innerWidth;
	}).map(e => e.innerText)`
	for _, width := range []int64{1280, 390} {
		check(t, chromedp.Do(ctx, chromedp.EmulateViewport(width, 800), open(adjacent, "index.html")))
		if hidden := evaluate[[]string](t, ctx, clipped); len(hidden) > 0 || count(t, ctx, ".move") == 0 || count(t, ctx, "table") > 0 {
			t.Errorf("%d px: adjacent pairs have a grid, or these are clipped: %q", width, hidden)
		}
		check(t, chromedp.Do(ctx, open(skipping, "index.html")))
		moved := evaluate[float64](t, ctx, `(e => (e.scrollLeft = 9999, e.scrollLeft))(document.querySelector(".scroll"))`)
		if hidden := evaluate[[]string](t, ctx, clipped); len(hidden) > 0 || width == 390 && moved == 0 {
			t.Errorf("%d px: the grid scrolled by %.0f px, and these are clipped: %q", width, moved, hidden)
		}
	}
	follow(t, ctx, ".grid", "Going back 1.34 → 1.33")
	says(t, ctx, "h1", "Going back 1.34 → 1.33")
}

func TestFieldsAndGatesCanBeSearched(t *testing.T) {
	dir := sampleSite(t)
	ctx := visit(t, dir, "versions/back-1.33-to-1.32.html")
	says(t, ctx, "#conditions", "switchback rehearse --kubeconfig ~/.kube/config --to 1.32.3", "hostUsers", "ResourceQuota")
	check(t, chromedp.Do(ctx, chromedp.SendKeys("search input", "pod HOSTUSERS")))
	says(t, ctx, "#conditions", "spec.hostUsers", " match", "no:ResourceQuota")

	check(t, chromedp.Do(ctx, open(dir, wayBack)))
	follow(t, ctx, "#conditions", "Feature gates of Kubernetes 1.34.3")
	check(t, chromedp.Do(ctx, chromedp.SendKeys("search input", "PreferSameTraffic")))
	says(t, ctx, "tbody", "PreferSameTrafficDistribution", "fail: unwritable", "no:PodLevelResources")
}
