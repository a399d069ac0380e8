package render

import (
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/switchback-k8s/switchback/internal/testing/golden"
	"github.com/switchback-k8s/switchback/reports"
)

func result(t *testing.T, name string) *reports.Result {
	t.Helper()
	r, err := reports.ReadResult(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func matchesGolden(t *testing.T, name string, write func(io.Writer) error) {
	t.Helper()
	var got strings.Builder
	if err := write(&got); err != nil {
		t.Fatal(err)
	}
	golden.Check(t, filepath.Join("testdata", name), got.String())
}

func TestRuns(t *testing.T) {
	var all []*reports.Result
	for _, name := range []string{"pass", "fail", "interrupted", "markup"} {
		r := result(t, name)
		all = append(all, r)
		matchesGolden(t, name+".txt", func(w io.Writer) error { return Summary(w, r, "_artifacts/"+r.ID, Style{Width: 100}) })
		matchesGolden(t, name+".md", func(w io.Writer) error { return Report(w, r) })
	}
	matchesGolden(t, "comparison.txt", func(w io.Writer) error { return Comparison(w, all, Style{}) })
}

func TestAMatrixWithoutItsResults(t *testing.T) {
	m, err := reports.ReadMatrix("testdata")
	if err != nil {
		t.Fatal(err)
	}
	matchesGolden(t, "matrix.txt", func(w io.Writer) error { return NewSite(m, nil).Table(w, Style{}) })
	matchesGolden(t, "matrix.md", NewSite(m, nil).Markdown)
}

func TestColourAddsNoMeaning(t *testing.T) {
	var coloured, bare strings.Builder
	for w, style := range map[io.Writer]Style{&coloured: {Colour: true}, &bare: {}} {
		if err := Summary(w, result(t, "fail"), "here", style); err != nil {
			t.Fatal(err)
		}
	}
	if coloured.String() == bare.String() {
		t.Error("Colour changed nothing")
	}
	if diff := cmp.Diff(bare.String(), regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured.String(), "")); diff != "" {
		t.Error(diff)
	}
}

func TestNoTextBecomesACommand(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		":", "::", "error", "#", "##[", "vso[", " ", "\n", "\r", "\x1b[2J", "\u202e", "\u2028", "\xff", "a-longer-word",
	})
	r := result(t, "fail")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "text"), "")
		r.Scenario, r.Failure, r.Unexpected, r.Notes = text, text, []string{text}, []string{text}
		r.Storage[1].Resource = text
		r.Findings[0] = reports.Finding{
			Rule: text, Severity: reports.Error, Message: text, Remedy: text, Output: text, Objects: []reports.Object{{Kind: text}},
		}
		var out strings.Builder
		if err := Summary(&out, r, text, Style{Width: rapid.IntRange(0, 60).Draw(t, "width")}); err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(out.String(), "\n") {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") || strings.Contains(line, "##vso[") ||
				strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) {
				t.Fatalf("this line is not mere text: %q", line)
			}
		}
	})
}

func TestACellThatDoesNotMoveKubernetesClaimsNoSupport(t *testing.T) {
	m := &reports.Matrix{Cells: []reports.Cell{{
		Key: reports.Key{Scenario: "app", Backend: "local", From: "1.34", To: "1.34"}, Versions: []string{"1.34.3"},
		Verdict: reports.Pass, Conclusive: true, WithinSkew: true, UpstreamSupported: true, Started: time.Unix(1, 0),
	}}}
	text := everything(t, NewSite(m, nil))
	if strings.Contains(text, "Upstream supports this") || strings.Contains(text, "went through in") {
		t.Errorf("got %s", text)
	}
}
