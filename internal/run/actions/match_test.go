package actions

import (
	"testing"

	"sigs.k8s.io/yaml"
)

func TestMismatch(t *testing.T) {
	for _, test := range []struct {
		pattern, actual string
		secret          bool
		want            string
	}{
		{pattern: "{a: {b: 1}}", actual: "{a: {b: 1.0, c: 2}, d: 3}"},
		{pattern: "{a: {b: 1}}", actual: "{a: {b: 2}}", want: "a.b is 2, not 1"},
		{pattern: "{a: {b: 1}}", actual: "{}", want: "a.b is missing, not 1"},
		{pattern: "{a: {b: 1}}", actual: "{a: 1}", want: `a is 1, not {"b":1}`},
		{pattern: "{a: 1}", actual: `{a: "1"}`, want: `a is "1", not 1`},
		{pattern: "{a: {}}", actual: "{a: {b: 1}}"},
		{pattern: "{a: {}}", actual: "{}", want: "a is missing, not {}"},

		{pattern: `{a: 0, b: false, c: "", d: null, e: [], f: {g: 0}}`, actual: "{}"},
		{pattern: "{a: null}", actual: "{a: 0}", want: "a is 0, not missing"},
		{pattern: "{a: false}", actual: "{a: true}", want: "a is true, not false"},

		{pattern: "{a: [{b: 2}, {b: 1}]}", actual: "{a: [{b: 1, c: 1}, {b: 3}, {b: 2}]}"},
		{pattern: "{a: [{b: 1, c: 2}]}", actual: "{a: [{b: 1}, {c: 2}]}", want: `a has no item like {"b":1,"c":2}`},
		{pattern: "{a: [{b: 1}]}", actual: "{a: [{b: 2}]}", want: "a[0].b is 2, not 1"},
		{pattern: "{a: [0]}", actual: "{}", want: "a has no item like 0"},
		{pattern: "{a: []}", actual: "{a: [1]}", want: "a is [1], not []"},
		{pattern: "{a: [1]}", actual: "{a: 1}", want: "a is 1, not [1]"},

		{pattern: "{data: {key: b25l}}", actual: "{data: {key: dHdv}}", secret: true,
			want: "data.key is a hidden value, not a hidden value"},
		{pattern: "{data: null}", actual: "{data: {key: dHdv}}", secret: true, want: "data is a hidden value, not missing"},
		{pattern: "{data: [b25l]}", actual: "{}", secret: true, want: "data has no item like a hidden value"},
	} {
		var both [2]any
		if err := yaml.Unmarshal([]byte("["+test.pattern+", "+test.actual+"]"), &both); err != nil {
			t.Fatal(err)
		}
		if got := mismatch("", both[0], both[1], test.secret); got != test.want {
			t.Errorf("%s against %s: got %q, want %q", test.pattern, test.actual, got, test.want)
		}
	}
}
