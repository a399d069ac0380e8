package secrets

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestSuspected(t *testing.T) {
	for text, want := range map[string]bool{
		"kind: Secret\nmetadata: {name: a}\ndata: {k: dg==}":             true,
		`{"kind":"Secret","data":{"k":"dg=="}}`:                          true,
		"patch: {object: {kind: Secret, name: a}, merge: {x: y}}":        true,
		"kind: $kind\nstringData: {k: v}":                                true,
		"[kubectl, create, secret, generic, a, --from-literal=k=v]":      true,
		"tool --api-token abc":                                           true,
		"DB_PASSWORD=hunter2 ./run":                                      true,
		"values: {adminPassword: $pw}":                                   true,
		"env:\n- name: DB_PASSWORD\n  value: hunter2":                    true,
		"-----BEGIN EC PRIVATE KEY-----":                                 true,
		"chart: https://me:hunter2@charts.test/a.tgz":                    true,
		"secretGenerator:\n- name: a":                                    true,
		"assert: {absent: [{kind: Secret, metadata: {name: a}}]}":        false,
		"kubectl create -n a secret generic db --from-file=k":            true,
		"curl -u admin:hunter2 localhost":                                true,
		"SECRET_KEY_BASE=abc ./run":                                      true,
		"- value: hunter2\n  name: DB_PASSWORD":                          true,
		"existingSecret: db-creds":                                       false,
		"cert-manager.io/inject-ca-from-secret: ns/ca":                   false,
		"description: Bearer token to send":                              false,
		"TOKEN=$(kubectl create token default)":                          false,
		"automountServiceAccountToken: false":                            false,
		"volumes: [{secret: {secretName: a}}]":                           false,
		"secret:\n  secretName: a":                                       false,
		"rules: [{resources: [secrets], verbs: [get]}]":                  false,
		"- name: DB_PASSWORD\n  valueFrom: {secretKeyRef: {name: a}}":    false,
		"kind: SecretStore\ndata: {}":                                    false,
		"password: {{ .Values.password }}":                               false,
		"[kubectl, get, secret, a, --kubeconfig, $KUBECONFIG, -o, name]": false,
	} {
		if got := Suspected(text); got != want {
			t.Errorf("Suspected(%q) is %v", text, got)
		}
	}
}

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
