package secrets

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestHide(t *testing.T) {
	var hider Hider
	for _, fields := range []map[string]any{
		{"kind": "Secret", "data": map[string]any{"a": "aHVudGVyMgo=", "flag": "dHJ1ZQ=="}},
		{"kind": "Secret", "stringData": map[string]any{"a": `say "hunter2" twice`, "short": "abc"}},
		{"kind": "Secret", "type": "kubernetes.io/service-account-token", "stringData": map[string]any{"namespace": "default", "token": "opaque"}},
		{"kind": "ConfigMap", "data": map[string]any{"a": "public"}},
	} {
		fields["apiVersion"] = "v1"
		hider.Learn(&unstructured.Unstructured{Object: fields})
	}
	for text, want := range map[string]string{
		"a: aHVudGVyMgo=, or hunter2":                                         "a: (hidden), or (hidden)",
		`"say \"hunter2\" twice"`:                                             `"(hidden)"`,
		"true abc public default opaque":                                      "true abc public default (hidden)",
		"key-data: LS0tLS1CRUdJTiBFQw==\nnext":                                "key-data: (hidden)\nnext",
		"MHcCAQEEIMHcCAQEEIMHcCAQEEI\nab==\n-----END EC PRIVATE KEY-----\nok": "(hidden)\nok",
		"got eyJhbGciOiJSUzI1.eyJhdWQiOlsi.c2ln, fine":                        "got (hidden), fine",
		"a\n-----BEGIN EC PRIVATE KEY-----\nMHcCAQEE\n":                       "a\n(hidden)",
	} {
		if got := hider.Hide(text); got != want {
			t.Errorf("Hide(%q) is %q, want %q", text, got, want)
		}
	}
}

func TestAValueIsHiddenWhereItsLineWasCut(t *testing.T) {
	var hider Hider
	hider.LearnValue("open sesame, please")
	if got, want := hider.Hide("said open sesa…\nan open door…\nopen sesa"), "said (hidden)…\nan open door…\nopen sesa"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
