package seed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

func holding(values map[string]string) *Seed {
	s := &Seed{Original: plan.Original{Seed: clusters.Seed{Prefix: "/k", Data: map[string][]byte{}}}}
	for path, value := range values {
		s.Data["/k/"+path] = []byte(value)
	}
	return s
}

func TestTheBestClueGivesTheVersion(t *testing.T) {
	values := map[string]string{}
	for _, test := range [][3]string{
		{"minions/locked", "k8s:enc:kms:v2:a:", ""},
		{"minions/a", `{"status": {"nodeInfo": {"kubeletVersion": "v1.30.9-eks-5d632ec"}}}`, "1.30.9"},
		{"minions/b", `{"status": {"nodeInfo": {"kubeletVersion": "v1.30.10+k3s1"}}}`, "1.30.10"},
		{"minions/virtual", `{"status": {"nodeInfo": {"kubeletVersion": "v1.99.0"}}}`, "1.30.10"},
		{"configmaps/kube-system/kubeadm-config",
			`{"data": {"ClusterConfiguration": "dns: 1.11.3\nkubernetesVersion: v1.31.4\n"}}`, "1.31.4"},
		{"pods/kube-system/kube-apiserver-a", `{"spec": {"containers": [
			{"name": "proxy", "image": "proxy:1.99.0"},
			{"name": "kube-apiserver", "image": "10.1.2.3:5000/hardened:v1.32.3-rke2r1"}]}}`, "1.32.3"},
	} {
		values[test[0]] = test[1]
		if got, _ := holding(values).Version(); got != test[2] {
			t.Errorf("with %s the version is %q, want %q", test[0], got, test[2])
		}
	}
}

func TestTheServiceRange(t *testing.T) {
	values := map[string]string{}
	for _, test := range [][3]string{
		{"ranges/secondaryserviceips", `{"range": ""}`, ""},
		{"ranges/serviceips", `{"range": "10.43.0.0/16"}`, "10.43.0.0/16"},
		{"ranges/secondaryserviceips", `{"range": "fd00::/112"}`, "10.43.0.0/16,fd00::/112"},
		{"servicecidrs/kubernetes", `{"spec": {"cidrs": ["fd01::/112"]}}`, "fd01::/112"},
	} {
		values[test[0]] = test[1]
		if got := holding(values).findServiceRange(); got != test[2] {
			t.Errorf("with %s the range is %q, want %q", test[0], got, test[2])
		}
	}
}

func TestWhatNoKeyOpensIsLeftOutOrRefused(t *testing.T) {
	const namespace, sealed = "namespaces/default", "k8s:enc:aescbc:v1:old:\x00"
	for want, values := range map[string]map[string]string{
		"1 [{secrets encrypted with aescbc:old (2) no encryption config has that key": {
			namespace: "{}", "secrets/a/b": sealed, "secrets/a/c": sealed,
		},
		"its namespaces are encrypted with aescbc:old": {namespace: sealed},
		"records of Helm releases encrypted with aescbc:old (1)": {
			namespace: "{}", "secrets/a/sh.helm.release.v1.web.v1": sealed,
		},
		"holds no Namespace": {"pods/a/b": "{}"},
	} {
		s := holding(values)
		err := s.dropUndecryptable()
		if got := fmt.Sprint(len(s.Data), " ", s.Summary.Unjudged, err); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheConfigLosesItsKMS(t *testing.T) {
	name := filepath.Join(t.TempDir(), "config")
	err := os.WriteFile(name, []byte(`{apiVersion: v1, kind: EncryptionConfig, resources: [{resources: [secrets], providers: [
  {kms: {name: vault, endpoint: "unix:///run/kms.sock"}}, {aescbc: {keys: [{name: 1, secret: MDEyMzQ1Njc4OWFiY2RlZg==}]}}]}]}`), 0o600)
	keys, readErr := readKeys(name)
	const want = `"providers":[{"aescbc":{"keys":[{"name":"1","secret":"MDEyMzQ1Njc4OWFiY2RlZg=="}]}},{"identity":{}}]`
	if err != nil || readErr != nil || !strings.Contains(string(keys.config), want) {
		t.Errorf("the config is %s (%v, %v)", keys.config, err, readErr)
	}
}

func TestAMistakeInTheConfigIsLocatedAndNoSecretQuoted(t *testing.T) {
	const header = "\ufeff---\r\n---\r\nkind: EncryptionConfiguration\r\nresources:\r\n"
	const keys = "[{aescbc: {keys: [{name: a, secret: aHVudGVy}]}}]"
	for text, want := range map[string]string{
		"\t- {resources: [secrets], providers: " + keys + "}":                "config:5: the line is indented with a tab",
		"- {resources: [secrets], provider: " + keys + "}":                   "config:5: the item needs both",
		"- {resources: [secrets], providers: " + keys + "}\r\nresources: []": `config:6: duplicate key "resources"`,
		"- {resources: [secrets], providers: " + keys + "}":                  "aescbc key 1, in item 1 of resources, is not 16",
	} {
		name := filepath.Join(t.TempDir(), "config")
		if err := os.WriteFile(name, []byte(header+text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := readKeys(name); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "aHVudGVy") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
