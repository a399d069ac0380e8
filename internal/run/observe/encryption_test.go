package observe

import (
	"slices"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

func TestMarkEncryption(t *testing.T) {
	const rules = `
resources:
- {resources: [events], providers: [{identity: {}}, {aescbc: {keys: [{name: old}]}}]}
- {resources: [secrets], providers: [{aescbc: {keys: [{name: second}, {name: first}]}}, {identity: {}}]}
- {resources: ["*.apps"], providers: [{kms: {apiVersion: v2, name: vault}}]}
- {resources: ["*.*"], providers: [{secretbox: {keys: [{name: all}]}}]}`
	for config, want := range map[string][]string{"": {"", "", "", ""}, rules: {"", "aescbc:second", "kms:vault", "secretbox:all"}} {
		server := &evidence.Server{Resources: []evidence.Resource{
			{Plural: "events"}, {Plural: "secrets"}, {Group: "apps", Plural: "deployments"}, {Group: "toys.test", Plural: "secrets"},
		}}
		err := markEncryption(server, []byte(config))
		var got []string
		for _, resource := range server.Resources {
			got = append(got, resource.Encryption)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestAMalformedEncryptionConfigurationIsNotQuoted(t *testing.T) {
	if err := markEncryption(&evidence.Server{}, []byte("resources: *sesame")); err == nil || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v", err)
	}
}
