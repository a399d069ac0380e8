package reports

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/switchback-k8s/switchback/internal/base/files"
)

func sample() *Result {
	return &Result{
		APIVersion: APIVersion, Kind: "Result",
		Run:     Run{Scenario: "upgrade", Backend: "local", Versions: []string{"1.33.4", "1.34.3"}},
		Verdict: Pass, Conclusive: true, AsExpected: true,
		Checks: []Check{{Rule: "health/start", Status: Checked}},
	}
}

func junit(t *testing.T, results ...*Result) []junitSuite {
	t.Helper()
	var text strings.Builder
	if err := JUnit(&text, results...); err != nil {
		t.Fatal(err)
	}
	var document junitSuites
	if err := xml.Unmarshal([]byte(text.String()), &document); err != nil {
		t.Fatalf("%v in:\n%s", err, &text)
	}
	return document.Suites
}

func status(c junitCase) string {
	switch {
	case c.Failure != nil:
		return "failure"
	case c.Error != nil:
		return "error"
	case c.Skipped != nil && c.Skipped.Message != "":
		return "skipped"
	}
	return "passed"
}

func TestJUnitStatuses(t *testing.T) {
	found := func(severity Severity, expected bool) []Finding {
		return []Finding{{Rule: "health/start", Severity: severity, Expected: expected}}
	}
	for name, test := range map[string]struct {
		change    func(*Result)
		run, rule string
	}{
		"healthy":          {func(*Result) {}, "passed", "passed"},
		"warning":          {func(r *Result) { r.Findings = found(Warning, false) }, "passed", "passed"},
		"expected error":   {func(r *Result) { r.Findings = found(Error, true) }, "passed", "passed"},
		"unexpected error": {func(r *Result) { r.Findings, r.AsExpected = found(Error, false), false }, "failure", "failure"},
		"no evidence":      {func(r *Result) { r.Checks[0].Status, r.Conclusive = Unchecked, false }, "error", "error"},
		"blocked":          {func(r *Result) { r.Checks[0].Status = Blocked }, "passed", "skipped"},
		"interrupted":      {func(r *Result) { r.Interrupted, r.AsExpected = true, false }, "error", "passed"},
		"broken host":      {func(r *Result) { r.Failure = "disk full" }, "error", "passed"},
	} {
		t.Run(name, func(t *testing.T) {
			r := sample()
			test.change(r)
			cases := junit(t, r)[0].Cases
			if run, rule := status(cases[0]), status(cases[1]); run != test.run || rule != test.rule {
				t.Errorf("run %s and rule %s, want %s and %s", run, rule, test.run, test.rule)
			}
		})
	}
}

func TestJUnitNamesHoldPatchesOnlyToStayUnique(t *testing.T) {
	otherPatch, variant := sample(), sample()
	otherPatch.Versions[1], variant.Variant = "1.34.0", "two"
	var names []string
	for _, suite := range junit(t, sample(), otherPatch, variant) {
		names = append(names, suite.Cases[1].Name)
	}
	want := []string{
		"upgrade 1.33.4 to 1.34.3 [local]: health/start",
		"upgrade 1.33.4 to 1.34.0 [local]: health/start",
		"upgrade/two 1.33 to 1.34 [local]: health/start",
	}
	if diff := cmp.Diff(want, names); diff != "" {
		t.Error(diff)
	}
}

func TestJUnitKeepsMarkupAsText(t *testing.T) {
	r := sample()
	markup := `]]></failure><x a="b">&` + strings.Repeat("é", 200)
	r.AsExpected, r.Unexpected = false, []string{markup, "\x00\x1b"}
	failure := junit(t, r)[0].Cases[0].Failure
	if !strings.HasPrefix(failure.Text, markup) || len([]rune(failure.Message)) != junitMessageLength {
		t.Errorf("got message %q and text %q", failure.Message, failure.Text)
	}
}

func TestAResultSurvivesItsFile(t *testing.T) {
	dir := t.TempDir()
	if err := files.WriteJSON(filepath.Join(dir, "result.json"), sample()); err != nil {
		t.Fatal(err)
	}
	got, err := ReadResult(dir)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(sample(), got); diff != "" {
		t.Error(diff)
	}
	if files, err := os.ReadDir(dir); err != nil || len(files) != 1 {
		t.Errorf("the folder holds %v (%v), want only result.json", files, err)
	}
	_, err = ReadMatrix(filepath.Join(dir, "result.json"))
	if err == nil || !strings.Contains(err.Error(), `not a Matrix of switchback/v1: it has kind "Result"`) {
		t.Errorf("reading a result as a matrix gave %v", err)
	}
}

func TestAResultOpensAfterAnEditorAndSaysWhereItIsDamaged(t *testing.T) {
	const text = "{\r\n\"apiVersion\": \"switchback/v1\",\r\n\"kind\": \"Result\", \"scenario\": \"é\"}\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for content, want := range map[string]string{
		"\ufeff" + text: "", wide: "", text[:20]: "is cut short", "": "is cut short", text + text: "goes on after its end",
		strings.Replace(text, ",", "", 1): "result.json:3: not valid JSON", "\x00\x00": "result.json:1: not valid JSON",
	} {
		path := filepath.Join(t.TempDir(), "result.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := ReadResult(path)
		if want == "" && (err != nil || got.Scenario != "é") || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
