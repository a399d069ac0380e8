package suggest

import (
	"slices"
	"testing"
)

func TestTry(t *testing.T) {
	keys := []string{"from", "to", "upgrade", "downgrade", "apiserver", "storage/unserved"}
	for _, test := range []struct {
		word  string
		known []string
		want  string
	}{
		{"form", keys, ` (try "from")`},
		{"UPGRADE", keys, ` (try "upgrade")`},
		{"unserved", keys, ` (try "storage/unserved")`},
		{"kube-apiserver", keys, ` (try "apiserver")`},
		{"tow", []string{"one", "two"}, ` (try "two")`},
		{"x", []string{"a", "b"}, " (try one of a, b)"},
		{"grad", keys[2:4], " (try one of upgrade, downgrade)"},
		{"banana", []string{"workers"}, ` (try "workers")`},
		{"banana", nil, ""},
		{"banana", slices.Repeat(keys, 4), ""},
	} {
		if got := Try(test.word, test.known); got != test.want {
			t.Errorf("Try(%q) = %q, want %q", test.word, got, test.want)
		}
	}
}
