package survey

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/kube/openapi"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func schemaOf(text string) *openapi.Schema { return must(openapi.ParseCustom([]byte(text), "K")) }

func objectOf(text string) (object tree.Object) {
	err := decodeYAML([]byte("---\n"+text), &object)
	return must(object, err)
}

func TestASeedMeetsItsSchema(t *testing.T) {
	k := must(loadStock("copy"))
	for schema, want := range map[string]string{
		`{"type": "string", "enum": ["", "Fast"]}`:                                         `"Fast"`,
		`{"type": "string", "minLength": 9}`:                                               `"aaaaaaaaa"`,
		`{"type": "string", "format": "ipv6"}`:                                             `"2001:db8::1"`,
		`{"type": "integer", "minimum": 5000, "multipleOf": 7}`:                            `5005`,
		`{"type": "integer", "maximum": -3}`:                                               `-3`,
		`{"type": "boolean", "description": "Defaults to true."}`:                          `false`,
		`{"type": "array", "minItems": 2, "items": {"type": "integer"}}`:                   `[1,2]`,
		`{"required": ["hostIP"], "properties": {"hostIP": {"type": "string"}, "no": {}}}`: `{"hostIP":"192.0.2.1"}`,
	} {
		if got := tree.Text(k.seed(schemaOf(schema), tree.Path{"field"})); got != want {
			t.Errorf("%s gives %s, want %s", schema, got, want)
		}
	}
}

func TestSomeTextMatchesEachPattern(t *testing.T) {
	k := must(loadStock("copy"))
	for _, pattern := range []string{
		`^[A-Z]{2}-\d{4}$`, `^(\d+(h|m|s)){1,4}$`, `^s3://[^/]+/.*$`, `^(?i)(abort|warn)$`, `^sha256:[a-f0-9]{64}$`, `^[^\x00-\x7f]+$`,
	} {
		text, _ := k.seed(&openapi.Schema{Type: "string", Pattern: pattern}, nil).(string)
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("%q does not match %s", text, pattern)
		}
	}
}

func TestRefusalsAreRead(t *testing.T) {
	for _, c := range []struct{ message, words, values string }{
		{`Unsupported value: "x": supported values: "", "A", "B c"`, `f: supported values: "", "A", "B c"`, `["A","B c"]`},
		{`Invalid value: "a: \"b\"": must be either One, Two, or Three`, "f: must be either One, Two, or Three", `["One","Two","Three"]`},
		{`Invalid value: core.Thing{A:1, B:[]int(nil)}: too odd (e.g. 'x')`, "f: too odd", "null"},
		{`Invalid value: 0: must be greater than 0`, "f: must be greater than 0", "null"},
		{`Duplicate value: "x"`, "f: Duplicate value", "null"},
		{"Forbidden: it may not change\n  a diff", "f: Forbidden: it may not change", "null"},
	} {
		words, values := Words(metav1.StatusCause{Field: "f", Message: c.message}), tree.Text(supported(c.message))
		if words != c.words || values != c.values {
			t.Errorf("%s\ngives %s and %s", c.message, words, values)
		}
	}
}

func TestACauseIsLocatedThoughItsPathIsInexact(t *testing.T) {
	g := goal{path: tree.Path{"spec", "ports", "[0]", "name"}, schema: schemaOf(`{"properties": {"spec": {"properties": {
		"ports": {"items": {"properties": {"name": {}, "hostIP": {}}}}, "limits": {"additionalProperties": {}}}}}}`)}
	for field, want := range map[string]tree.Path{
		"spec.ports[1].hostIP":     {"spec", "ports", "[1]", "hostIP"},
		"spec.ports.HostIP":        {"spec", "ports", "[0]", "hostIP"},
		"spec.internal.limits[a]":  {"spec", "limits", "a"},
		"limits":                   {"spec", "limits"},
		"":                         g.path,
		"metadata.annotations[it]": g.path,
	} {
		if got := g.locate(field); !slices.Equal(got, want) {
			t.Errorf("%q is at %v, want %v", field, got, want)
		}
	}
}

func TestTheFirstRepairIsWhatTheCauseAsksFor(t *testing.T) {
	g := goal{stock: must(loadStock("copy")), path: tree.Path{"radio"}, schema: schemaOf(`{"properties": {
		"type": {"type": "string"}, "radio": {"type": "integer"}, "flag": {"type": "boolean"}, "band": {"type": "integer"}}}`)}
	for want, cause := range map[string]metav1.StatusCause{
		`{"band":1,"flag":true,"radio":1,"type":"x"}`: {Type: metav1.CauseTypeFieldValueRequired, Field: "band"},
		`{"radio":1,"type":"x"}`:                      {Type: metav1.CauseTypeForbidden, Field: "flag"},
		`{"flag":true,"radio":1,"type":"Radio"}`:      {Field: "type", Message: `supported values: "Flag", "Radio"`},
	} {
		for repaired := range g.repairs(objectOf(`{flag: true, radio: 1, type: x}`), []metav1.StatusCause{cause}) {
			if tree.Text(repaired) != want {
				t.Errorf("%v gives %s, want %s", cause, tree.Text(repaired), want)
			}
			break
		}
	}
}

func TestOverride(t *testing.T) {
	got := override(objectOf(`{a: [{x: 1}, {x: 2, z: 1}], b: [1], c: {gone: 1, kept: 1}}`),
		objectOf(`{a: [{x: 0}], b: [2], c: {gone: null}, d: {e: 1}, f: {g: null}, h: [{x: 0}]}`))
	if want := `{"a":[{"x":0},{"x":0,"z":1}],"b":[2],"c":{"kept":1},"d":{"e":1}}`; tree.Text(got) != want {
		t.Errorf("got %s", tree.Text(got))
	}
}

func TestAnswersAreKeptOnlyForTheSameBinaryAndSettings(t *testing.T) {
	dir, settings := t.TempDir(), clusters.Settings{}
	first := LoadAnswers(dir, "sha256:1", settings)
	first.put("key", Answer{Object: tree.Object{"n": int64(1)}})
	first.Save()
	if answer, _ := LoadAnswers(dir, "sha256:1", settings).get("key"); answer.Object["n"] != int64(1) {
		t.Errorf("it came back as %#v", answer)
	}
	others := map[string]*Answers{
		"another binary": LoadAnswers(dir, "sha256:2", settings),
		"another copy":   LoadAnswers(dir, "sha256:1", settings, "late"),
		"a gate":         LoadAnswers(dir, "sha256:1", clusters.Settings{FeatureGates: map[string]bool{"A": true}}),
		"a flag": LoadAnswers(dir, "sha256:1", clusters.Settings{
			ExtraArgs: map[clusters.Component]map[string]string{clusters.APIServer: {"a": "b"}},
		}),
	}
	if err := os.WriteFile(must(filepath.Glob(dir + "/answers/*"))[0], []byte("cut"), 0o600); err != nil {
		t.Fatal(err)
	}
	others["a damaged file"] = LoadAnswers(dir, "sha256:1", settings)
	for name, answers := range others {
		if _, known := answers.get("key"); known {
			t.Errorf("%s has the answer", name)
		}
	}
}
