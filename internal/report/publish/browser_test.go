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

// publishedSite renders the published matrix anew, and returns its folder and that of a run with an error.
func publishedSite(t *testing.T) (dir, failed string) {
	const published = "../../../reports/matrix"
	m, err := reports.ReadMatrix(published)
	check(t, err)
	dir = t.TempDir()
	check(t, Matrix(dir, m, nil))
	for _, cell := range m.Cells {
		result, err := reports.ReadResult(filepath.Join(published, cell.Folder))
		check(t, err)
		check(t, Run(filepath.Join(dir, cell.Folder), result))
		if cell.Verdict == reports.Fail {
			failed = cell.Folder
		}
	}
	return dir, failed
}

// With -artifacts, go test keeps a picture of each page.
func TestPagesAreReadableInLightAndDarkOnAPhoneAndADesk(t *testing.T) {
	ctx := browser(t)
	published, failed := publishedSite(t)
	odd, m, _ := hostileSite(t)
	for name, page := range map[string][]string{
		"matrix": {published, "index.html"}, "run": {published, failed, render.RunPageName},
		"odd-matrix": {odd, "index.html"}, "odd-run": {odd, m.Cells[0].Folder, render.RunPageName},
	} {
		backgrounds := map[string]bool{}
		for scheme, width := range map[string]int64{"light": 1440, "dark": 360} {
			_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			})
			check(t, err)
			check(t, chromedp.Do(ctx, chromedp.EmulateViewport(width, 800), open(page...)))
			for _, problem := range evaluate[[]string](t, ctx, audit) {
				t.Errorf("%s, %s, %d px: %s", name, scheme, width, problem)
			}
			backgrounds[evaluate[string](t, ctx, "getComputedStyle(document.body).backgroundColor")] = true
			picture, err := chromedp.Run(ctx, chromedp.FullScreenshot(100))
			check(t, err)
			check(t, os.WriteFile(filepath.Join(t.ArtifactDir(), fmt.Sprintf("%s-%s.png", name, scheme)), picture, 0o600))
		}
		if len(backgrounds) != 2 {
			t.Errorf("%s has the backgrounds %v", name, backgrounds)
		}
	}
}

func TestTheKeyboardLeadsFromACellToItsRun(t *testing.T) {
	ctx := browser(t)
	dir, _ := publishedSite(t)
	check(t, chromedp.Do(ctx, open(dir, "index.html")))
	for presses := 0; !evaluate[bool](t, ctx, `document.activeElement.matches(".grid a.fail")`); presses++ {
		if presses > 500 {
			t.Fatal("Tab never reaches a failing cell")
		}
		check(t, chromedp.Do(ctx, chromedp.KeyEvent(kb.Tab)))
	}
	if outline := evaluate[string](t, ctx, "getComputedStyle(document.activeElement).outlineStyle"); outline == "none" {
		t.Error("the focus does not show")
	}
	_, err := chromedp.RunResponse(ctx, chromedp.KeyEvent(kb.Enter))
	check(t, err)
	text := evaluate[string](t, ctx, "document.body.innerText")
	for _, want := range []string{"fail", "Remedy:", "Timeline", "apiserver", "Stored versions", "switchback reproduce " + dir} {
		if !strings.Contains(text, want) {
			t.Errorf("the run's page lacks %q:\n%s", want, text)
		}
	}
}

func TestACellShowsItsAgeAndWhatDidNotRunIsNoPass(t *testing.T) {
	ctx := browser(t)
	dir, _, _ := hostileSite(t)
	check(t, chromedp.Do(ctx, open(dir, "index.html")))
	if age := evaluate[string](t, ctx, `document.querySelector(".grid time").innerText`); age != "3 days ago" {
		t.Errorf("the age is %q", age)
	}
	got := evaluate[string](t, ctx, `[...document.querySelectorAll(".grid .verdict")].slice(1).map(e => e.innerText).join()`)
	if want := "✓ pass,! warn,? inconclusive,✓ pass,○ not run"; got != want {
		t.Errorf("the cells say %q, want %q", got, want)
	}
}
