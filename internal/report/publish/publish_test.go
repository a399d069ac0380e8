package publish

import (
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/switchback-k8s/switchback/internal/report/compare"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

// hostile would make a marquee, a link, a cell or a command in any format that took it for its own syntax.
const hostile = `"'></title></pre></text>]]><marquee onstart=x()>[a](javascript:x()) | *b* ` + "```\n::error::c\n# d\x00" + ` &amp; {{.}}`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// hostileSite publishes a matrix with one cell of each status. Its first run has that text wherever it can.
func hostileSite(t *testing.T) (dir string, m *reports.Matrix, r *reports.Result) {
	started, h := time.Now().Add(-73*time.Hour), hostile
	r = &reports.Result{
		Run: reports.Run{
			Scenario: h, Variant: h, Description: h, Backend: h, Versions: []string{h},
			Command: h, Simulated: []string{h}, Notes: []string{h},
			Binaries: []reports.Binary{{Program: h}}, Failure: h, Started: started, Recipe: &reports.Recipe{},
		},
		Verdict: reports.Fail, Unexpected: []string{h},
		Steps: []reports.Step{
			{Number: 1, Title: h, Seconds: 2, Skew: []string{h}, Running: []reports.Running{{Component: h, Version: h}}},
		},
		Findings: []reports.Finding{
			{
				Rule: h, Severity: reports.Error, Step: 1, Message: h, Remedy: h,
				Output: h, Objects: []reports.Object{{Kind: h, Name: h, Detail: h}},
			},
		},
		Checks:  []reports.Check{{Rule: h, Missing: []string{h}}},
		Storage: []reports.StorageRow{{Resource: h, Counts: []reports.StorageCount{{Step: 1, Version: h}}}},
	}
	m = &reports.Matrix{
		Title: h, Started: started, MissingShards: []int{2}, Baseline: &reports.Baseline{Compared: 1, Added: []reports.Key{{Scenario: h}}},
	}
	m.Notes = []reports.PublisherNote{{Rule: h, Title: h, Text: h, Commands: []string{h}, Link: "javascript:x()"}}
	m.APIVersion, m.Kind = reports.APIVersion, "Matrix"
	m.Cells = []reports.Cell{{
		Key:    reports.Key{Scenario: h, Variant: h, Backend: h, From: h, To: h},
		Family: "../" + h, Versions: r.Versions, Simulated: r.Simulated,
		Verdict: reports.Fail, Reason: h, Findings: compare.Brief(r.Findings),
		Started: started, Folder: "javascript:x() #?", Command: h, Flaky: true,
		History: []reports.PastRun{{Versions: []string{h}}},
		Change:  &reports.Change{Regression: true, Was: reports.Pass, New: compare.Brief(r.Findings)},
	}}
	for _, verdict := range []reports.Verdict{reports.Pass, reports.Warn, reports.Inconclusive} {
		key := reports.Key{Scenario: string(verdict), From: "1.33", To: "1.34"}
		m.Cells = append(m.Cells, reports.Cell{Key: key, Verdict: verdict, Conclusive: verdict != reports.Inconclusive, Started: started})
	}
	m.Cells = append(m.Cells,
		reports.Cell{Key: reports.Key{Scenario: "half", Variant: "a"}, Verdict: reports.Pass, Conclusive: true, Started: started},
		reports.Cell{Key: reports.Key{Scenario: "half", Variant: "b"}, Verdict: reports.Pass})
	dir = t.TempDir()
	results := []*reports.Result{r}
	gates := &reports.GateTable{Version: h, Previous: h, Gates: []reports.Gate{{Name: h, Stage: h, Reason: h}}}
	check(t, errors.Join(Matrix(dir, m, results), Run(filepath.Join(dir, m.Cells[0].Folder), r),
		Site(dir, render.NewSite(m, results, gates), false)))
	return dir, m, r
}

func TestNamesAndMessagesStayTextInEveryFile(t *testing.T) {
	dir, m, r := hostileSite(t)
	t.Setenv("GITHUB_STEP_SUMMARY", filepath.Join(dir, "summary.md"))
	check(t, StepSummary(func(w io.Writer) error {
		return errors.Join(render.NewSite(m, nil).Summary(w), render.RunsSummary(w, []*reports.Result{r}))
	}))
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	showing := map[string]int{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(name) == ".json" {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		var text string
		switch filepath.Ext(name) {
		case ".md":
			var converted strings.Builder
			check(t, markdown.Convert(content, &converted))
			text = textOfHTML(t, name, converted.String())
		case ".html":
			text = textOfHTML(t, name, string(content))
		default:
			text = textOfXML(t, name, string(content))
		}
		if strings.Contains(text, "<marquee onstart=x()>[a](javascript:x()) | *b*") {
			showing[filepath.Ext(name)]++
		}
		return err
	}))
	if showing[".md"] != 3 || showing[".html"] != 9 || showing[".xml"] != 1 || showing[".svg"] != 3 {
		t.Errorf("the files that show the text as it is: %v", showing)
	}
}

func textOfHTML(t *testing.T, name, content string) (text string) {
	root, err := html.Parse(strings.NewReader(content))
	check(t, err)
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			text += node.Data
		} else if node.Data == "marquee" || node.Data == "em" {
			t.Errorf("%s has a %s", name, node.Data)
		}
		for _, attribute := range node.Attr {
			if strings.HasPrefix(attribute.Key, "on") || strings.HasPrefix(attribute.Val, "javascript:") {
				t.Errorf("%s has %v", name, attribute)
			}
		}
	}
	return text
}

func textOfXML(t *testing.T, name, content string) (text string) {
	for decoder := xml.NewDecoder(strings.NewReader(content)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text
		}
		check(t, err)
		if data, ok := token.(xml.CharData); ok {
			text += string(data)
		} else if element, ok := token.(xml.StartElement); ok && element.Name.Local == "marquee" {
			t.Errorf("%s has a marquee", name)
		}
	}
}

func TestAFamilyWithACellThatDidNotRunHasNoGreenBadge(t *testing.T) {
	dir, _, _ := hostileSite(t)
	for family, want := range map[string]string{"half": `fill="#666e77"`, "pass": `fill="#1a7f37"`} {
		if badge, err := os.ReadFile(filepath.Join(dir, "badges", family+".svg")); err != nil || !strings.Contains(string(badge), want) {
			t.Errorf("%s: %s, %v", family, badge, err)
		}
	}
}

func TestBadgesAndPagesGoWithTheirCells(t *testing.T) {
	dir, m, _ := hostileSite(t)
	theirs := filepath.Join(dir, "badges", "coverage.svg")
	check(t, os.WriteFile(theirs, []byte("<svg/>"), 0o600))
	m.Cells = slices.DeleteFunc(m.Cells, func(cell reports.Cell) bool { return cell.Scenario != "half" })
	check(t, Matrix(dir, m, nil))
	left, err := filepath.Glob(filepath.Join(dir, "badges", "*"))
	if want := []string{theirs, filepath.Join(dir, "badges", "half.svg")}; err != nil || !slices.Equal(left, want) {
		t.Errorf("the badges are %q, %v; want %q", left, err, want)
	}
	if left := filesIn(t, filepath.Join(dir, render.MovesFolder)); len(left) != 4 {
		t.Errorf("the one pair that is left has the files %q", left)
	}
}

func TestAStepSummaryStaysWithinGitHubsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "summary")
	t.Setenv("GITHUB_STEP_SUMMARY", path)
	for range 3 {
		check(t, StepSummary(func(w io.Writer) error {
			_, err := io.WriteString(w, strings.Repeat("a line\n", 100_000))
			return err
		}))
	}
	summary, err := os.ReadFile(path)
	if err != nil || len(summary) > summaryLimit ||
		!strings.HasSuffix(string(summary), "a line\n\nThe rest does not fit here, and is in the artifacts.\n") {
		t.Errorf("it has %d bytes, and ends in %q (%v)", len(summary), summary[max(0, len(summary)-80):], err)
	}
}

func TestMetadataKeepsTheJobsOwnKeys(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "metadata.json")
	check(t, os.WriteFile(path, []byte(`{"build": 1977123456789012345}`), 0o600))
	check(t, Metadata(dir, []*reports.Result{{Run: reports.Run{Versions: []string{"1.33.4", "1.34.3", "1.33.4"}}}}))
	text, _ := os.ReadFile(path)
	if !strings.Contains(string(text), `"build": 1977123456789012345`) ||
		!strings.Contains(string(text), `"kubernetes-versions": "1.33.4 1.34.3"`) {
		t.Errorf("it holds %s", text)
	}
}
