//go:build browser

package publish

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

//go:embed testdata/audit.js
var audit string

// browser fails the test when a page asks for anything but a file, throws, or breaks its own content policy.
func browser(t *testing.T) context.Context {
	path, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("install Chromium, or name it in CHROMIUM: %v", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	allocator, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	check(t, chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "file:") && !strings.HasPrefix(e.Request.URL, "data:") {
				t.Errorf("a page asked for %s", e.Request.URL)
			}
		case *log.EventEntryAdded:
			t.Errorf("the browser says: %s", e.Entry.Text)
		case *runtime.EventExceptionThrown:
			t.Errorf("a script threw: %v", e.ExceptionDetails)
		}
	}))
	return ctx
}

func open(path ...string) chromedp.Action[chromedp.Void] {
	return chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.Join(path...)}).String())
}

func evaluate[T any](t *testing.T, ctx context.Context, expression string) T {
	t.Helper()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression))
	check(t, err)
	return value
}

func read(t *testing.T, ctx context.Context, selector string) string {
	t.Helper()
	return evaluate[string](t, ctx, fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.innerText).join("\n")`, selector))
}

func count(t *testing.T, ctx context.Context, selector string) int {
	t.Helper()
	return evaluate[int](t, ctx, fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
}

// says fails the test unless what can be seen of some elements has each text, or lacks it if that begins with "no:".
func says(t *testing.T, ctx context.Context, selector string, texts ...string) {
	t.Helper()
	got := read(t, ctx, selector)
	for _, text := range texts {
		if part, unwanted := strings.CutPrefix(text, "no:"); strings.Contains(got, part) == unwanted {
			t.Errorf("%s: want %q in:\n%s", selector, text, got)
		}
	}
}

// follow activates the first link under a selector whose name has some text.
func follow(t *testing.T, ctx context.Context, selector, text string) {
	t.Helper()
	const find = `(link => (link?.focus(), link === document.activeElement))(` +
		`[...document.querySelectorAll(%q)].find(a => a.textContent.includes(%q)))`
	if !evaluate[bool](t, ctx, fmt.Sprintf(find, selector+" a", text)) {
		t.Fatalf("%s has no link %q that can be reached:\n%s", selector, text, read(t, ctx, selector))
	}
	_, err := chromedp.RunResponse(ctx, chromedp.KeyEvent(kb.Enter))
	check(t, err)
}

// buildSite copies a matrix's data, and builds its site with the published table of feature gates.
func buildSite(t *testing.T, from string, unrun ...reports.Cell) string {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(from)))
	m, err := reports.ReadMatrix(dir)
	check(t, err)
	var results []*reports.Result
	for _, cell := range m.Cells {
		result, err := reports.ReadResult(filepath.Join(dir, cell.Folder))
		check(t, err)
		results = append(results, result)
	}
	gates, err := reports.ReadGateTable("../../../reports/gates/1.34")
	check(t, err)
	m.Cells = append(m.Cells, unrun...)
	check(t, Site(dir, render.NewSite(m, results, gates), false))
	return dir
}

// sampleSite is made of real results, less most of their storage tables. Those on kind are the first release's, with today's remedies.
func sampleSite(t *testing.T) string { return buildSite(t, "testdata/site") }

// skippingSite also has pairs that skip versions, which did not run.
func skippingSite(t *testing.T) string {
	var cells []reports.Cell
	for minor := 29; minor < 36; minor++ {
		from, to := fmt.Sprint("1.", minor), fmt.Sprint("1.", minor+2)
		cells = append(cells, reports.Cell{Key: reports.Key{Scenario: "upgrade", Backend: "local", From: from, To: to}})
	}
	return buildSite(t, "testdata/site", cells...)
}

const (
	wayBack   = "versions/back-1.34-to-1.33.html"
	failedRun = "downgrade/local-1.33.4-1.34.3-1.33.4"
)

// With -artifacts, go test keeps a picture of each page.
func TestPagesAreReadableInLightAndDarkOnAPhoneAndADesk(t *testing.T) {
	ctx := browser(t)
	sample, published := sampleSite(t), buildSite(t, "../../../reports/matrix")
	odd, m, _ := hostileSite(t)
	for name, page := range map[string][]string{
		"published": {published, "index.html"}, "published-back": {published, wayBack},
		"overview": {sample, "index.html"}, "grid": {skippingSite(t), "index.html"}, "gates": {sample, "versions/gates-1.34.3.html"},
		"back": {sample, wayBack}, "up": {sample, "versions/upgrade-1.32-to-1.33.html"}, "run": {sample, failedRun, render.RunPageName},
		"odd-overview": {odd, "index.html"}, "odd-run": {odd, m.Cells[0].Folder, render.RunPageName},
		"odd-up": {odd, render.NewSite(m, nil).Pages()[4].Path},
	} {
		backgrounds := map[string]bool{}
		for scheme, width := range map[string]int64{"light": 1280, "dark": 390} {
			_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			})
			check(t, err)
			check(t, chromedp.Do(ctx, chromedp.EmulateViewport(width, 800), open(page...)))
			picture, err := chromedp.Run(ctx, chromedp.FullScreenshot(100))
			check(t, err)
			check(t, os.WriteFile(filepath.Join(t.ArtifactDir(), fmt.Sprintf("%s-%d.png", name, width)), picture, 0o600))
			for _, problem := range evaluate[[]string](t, ctx, audit) {
				t.Errorf("%s, %s, %d px: %s", name, scheme, width, problem)
			}
			backgrounds[evaluate[string](t, ctx, "getComputedStyle(document.body).backgroundColor")] = true
		}
		if len(backgrounds) != 2 {
			t.Errorf("%s has the backgrounds %v", name, backgrounds)
		}
	}
}

func TestTheKeyboardReachesTheWayBack(t *testing.T) {
	ctx := browser(t)
	check(t, chromedp.Do(ctx, open(sampleSite(t), "index.html")))
	for presses := 0; !evaluate[bool](t, ctx, `document.activeElement.matches(".move a[href*=back]")`); presses++ {
		if presses > 8 {
			t.Fatal("Tab does not reach the way back")
		}
		check(t, chromedp.Do(ctx, chromedp.KeyEvent(kb.Tab)))
	}
	if outline := evaluate[string](t, ctx, "getComputedStyle(document.activeElement).outlineStyle"); outline == "none" {
		t.Error("the focus does not show")
	}
}

func TestARunShowsItsAgeAndWhatDidNotRunIsNoPass(t *testing.T) {
	ctx := browser(t)
	dir, _, _ := hostileSite(t)
	check(t, chromedp.Do(ctx, open(dir, "versions/upgrade-to.html")))
	says(t, ctx, "#runs time", "3 days ago")
	if got, want := read(t, ctx, "#runs .verdict"), "✓ pass\n○ not run"; got != want {
		t.Errorf("the runs say %q, want %q", got, want)
	}
}
