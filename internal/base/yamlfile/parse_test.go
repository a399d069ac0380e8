package yamlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func utf16(t *testing.T, text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func values(t *testing.T, text string) []any {
	t.Helper()
	documents, err := Parse("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	var all []any
	for _, document := range documents {
		all = append(all, document.Value())
	}
	return all
}

func TestFormsOfOneFile(t *testing.T) {
	const plain = "name: é😀\nlist: [1, 2]\ntext: |\n  a/b\n"
	want := []any{map[string]any{"name": "é😀", "list": []any{int64(1), int64(2)}, "text": "a/b\n"}}
	for form, text := range map[string]string{
		"plain":           plain,
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(plain, "\n", "\r"),
		"byte-order mark": "\ufeff" + plain,
		"joined files":    "\ufeff# first\r\n---\r\n\ufeff" + plain,
		"UTF-16LE":        utf16(t, plain, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":        utf16(t, plain, unicode.BigEndian, unicode.UseBOM),
		"empty documents": "---\n# comment\n---\n" + plain + "...\n---\nnull\n---\n",
		"merge keys":      "<<: [{name: é😀, list: [9]}, {name: other}]\nlist: [1, 2]\ntext: \"a/b\\n\"",
		"JSON":            "{\n\t\"name\":\t\"\\u00e9\\ud83d\\ude00\",\n\t\"list\": [1,2], \"text\": \"a\\/b\\n\"}",
		"flow YAML":       `{name: é😀, list: [1, 2,], text: "a/b\n"} # comment`,
	} {
		t.Run(form, func(t *testing.T) {
			if diff := cmp.Diff(want, values(t, text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestJSONStream(t *testing.T) {
	documents, err := Parse("f", []byte("{\"a\": 1}\n{\n\"b\":\n[null]}"))
	if err != nil || len(documents) != 2 {
		t.Fatalf("got %d documents and %v", len(documents), err)
	}
	if got := documents[1].Locate("b", "0", "beyond").String(); got != "f:4" {
		t.Errorf("the item is at %s, want f:4", got)
	}
}

func TestScalars(t *testing.T) {
	for text, want := range map[string]any{
		"1.30": 1.3, "!!float 1.30": 1.3, "1.5": 1.5, "2.0": int64(2), "1e3": int64(1000), "1.2.3": "1.2.3",
		"0644": int64(420), "0x10": int64(16), "1_000": int64(1000), "9007199254740993": int64(9007199254740993),
		"yes": true, "Off": false, `"true"`: "true", "!!str 5": "5", "''": "", "~": nil,
		"2024-01-31": "2024-01-31", "2024-01-31T10:00:00Z": "2024-01-31T10:00:00Z", "1:30": "1:30",
		".inf": ".inf", "+Inf": "+Inf", "1e999": "1e999", "100m": "100m", "&a [&b 1, *b]": []any{int64(1), int64(1)},
		"[-f, -]": []any{"-f", "-"}, "[a:]": []any{"a:"},
	} {
		if diff := cmp.Diff([]any{map[string]any{"v": want}}, values(t, "v: "+text)); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n", i, i+1)
	}
	for want, text := range map[string]string{
		`f:3: duplicate key "a", first given on line 1`:    "a: 1\nb: 2\na: 3",
		`f:2: duplicate key "a", first given on line 1`:    "{\"a\": 1,\n\"a\": 2}",
		"f:3: the line is indented with a tab":             "a:\n  b: 1\n\tc: 2\nd: 3",
		"f:2: the line is indented with a tab":             "a:\n\t- b",
		"f:2: the line is indented with a no-break":        "a:\n\u00a0\u00a0b: 1",
		"f:1: the line has a no-break space":               "a:\u00a01\nb: 2",
		"f:1: the line is a Markdown fence":                "```yaml\na: 1\n```",
		"f:1: the line is not a comment":                   "// note\na: 1",
		"f:2: the line is a merge conflict marker":         "a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2",
		"f:2: ${name} needs quotes":                        "a: 1\nb: {to: ${to}}\nc: 2",
		"f:5: not valid YAML: did not find expected key":   "a:\n  b: 1\n  c:\n    d: 1\n   e: 2\nf: 3",
		"f:2: not valid YAML: unknown anchor 'x'":          "a: 1\nb: *x\nc: 2",
		"f:1: not valid YAML: mapping values":              "a: b: c\nd: 1",
		`f:3: not valid JSON: invalid character '"' after`: "{\n\t\"a\": 1\n\t\"b\": 2\n}",
		"f:3: not valid JSON: invalid character":           "{\"a\": 1}\n{\"b\": 2}\n{\"c\": 3 \"d\": 4}",
		"f:2: not valid JSON: unexpected EOF":              "{\"a\": [1,\n2\n",
		"f:1: the line asks for a version":                 "%YAML 1.2\n---\na: 1",
		"f:1: control character U+0000 is not allowed":     utf16(t, "a: 1", unicode.LittleEndian, unicode.IgnoreBOM),
		"f:3: the line is not UTF-8":                       "\ufeffa: 1\r\n\r\nb: caf\xe9",
		"f:9001: the line is not UTF-8":                    strings.Repeat("# padding\n", 9000) + "\xe9\n\n",
		"f:2: not valid YAML: could not find expected ':'": "a: 1\nb\n\nc: 2",
		"f:2: not valid YAML: found unexpected end":        "a: 1\nb: 'c\nd: 2\n",
		"f:2: the line is not UTF-8":                       "a: 1\nb: caf\xe9",
		"f:1: control character U+001B":                    "a: \x1b[0m",
		`f:1: unknown tag "!secret"`:                       "a: !secret b",
		"f:1: a key must be text, not a map":               "a: {{ .Values.b }}",
		"f:1: << merges maps":                              "<<: 1",
		"f:1: alias *a contains itself":                    "a: &a [*a]",
		"f:1: values nest deeper than the limit of 200":    strings.Repeat("[", 500) + strings.Repeat("]", 500),
		"f:18: aliases expand beyond the limit":            laughs,
		"f:2: the document has about 1000003 items":        "a: 1\n---\nb: [" + strings.Repeat("1,", denseItems) + "1]\n---\nc: 1",
		"f:1: the document has about 1000001 items":        "[" + strings.Repeat("1,", denseItems) + "1]",
		"f:1: the value is tagged !!binary":                "a: !!binary '?'",
		"f: the file is larger than the limit of 32 MiB":   strings.Repeat(" ", maxSize+1),
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestDensityIsJudgedByDocumentAndBySize(t *testing.T) {
	for name, text := range map[string]string{
		"dense documents": strings.Repeat("---\n["+strings.Repeat("1,", denseItems/2)+"1]\n", 3),
		"a long export":   strings.Repeat("  f:name: {}\n", denseItems+1),
	} {
		if err := checkDensity("f", splitYAML([]byte(text))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestManyMistakesAreCounted(t *testing.T) {
	_, err := Parse("f", []byte(strings.Repeat("a: 1\n", maxShown+4)))
	if err == nil || !strings.HasSuffix(err.Error(), "\nand 3 more mistakes") {
		t.Errorf("got %v", err)
	}
}

func TestFind(t *testing.T) {
	fsys := fstest.MapFS{}
	for name := range strings.FieldsSeq("d/b.yml d/a.YAML d/sub/c.json d/notes.txt d/.hidden.yaml d/.git/x.yaml d/_artifacts/r.json") {
		fsys[name] = &fstest.MapFile{}
	}
	for root, want := range map[string][]string{
		"d": {"d/a.YAML", "d/b.yml", "d/sub/c.json"}, "d/notes.txt": {"d/notes.txt"}, "d/_artifacts": {"d/_artifacts/r.json"},
	} {
		if got, err := Find(fsys, root); err != nil || !cmp.Equal(got, want) {
			t.Errorf("Find(%s) = %v, %v; want %v", root, got, err, want)
		}
	}
}

func TestFindFollowsLinksButNotInCircles(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.CopyFS(dir, fstest.MapFS{"d/a.yaml": {}, "real/b.yaml": {}, "beside.yaml": {}}),
		os.Symlink("../real", dir+"/d/linked"), os.Symlink("linked", dir+"/d/twice"),
		os.Symlink("../d", dir+"/real/back"), os.Symlink("..", dir+"/d/up"))
	got, findErr := Find(os.DirFS(dir), "d")
	if want := []string{"d/a.yaml", "d/linked/b.yaml"}; err != nil || findErr != nil || !cmp.Equal(got, want) {
		t.Errorf("found %v (%v, %v); want %v", got, err, findErr, want)
	}
}

// FuzzParse checks that any input gives Mistakes, or values that JSON can hold and that read back the same.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"a: &x {b: [1, 2.5, no]}\nc: {<<: *x}\n---\n- |\n  t", `{"a": [null, 1e3]} {}`, "\xff\xfea\x00", "a:\n\tb",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		documents, err := Parse("f", data)
		if _, ok := errors.AsType[Mistakes](err); err != nil && !ok {
			t.Fatalf("not Mistakes: %v", err)
		}
		for _, document := range documents {
			text, err := json.Marshal([]any{document.Value()})
			if err != nil {
				t.Fatal(err)
			}
			if again, err := Parse("f", text); err == nil && len(again[0].Items[0].Entries) != len(document.Entries) {
				t.Errorf("%s reads back differently", text)
			}
		}
	})
}
