package plan

import (
	"fmt"
	"testing"
)

func TestAReleaseTakesOverWhatItDoesNotGive(t *testing.T) {
	p := buildText(t, `
params: {chart: {chart: "oci://example.com/op"}}
cluster: {version: 1.33}
steps:
  - release: {name: op, namespace: ops, version: v1, helm: $chart, controller: {command: [one]}, versionProbe: {command: [ask]}}
  - release: {name: op, version: v2, helm: $chart}
  - release: {name: op, version: v3, helm: $chart, controller: {command: [three]}, versionProbe: null}
  - release: {name: op, rollback: true, version: v1}
  - release: {name: op, rollback: true, controller: null}
  - release: {name: op, uninstall: true}
  - release: {name: op, version: v4, helm: $chart}
`, offline)
	var got []string
	for _, step := range p.Steps[1:] {
		r := step.Release
		got = append(got, fmt.Sprintf("%s/%s #%d %v anew=%t %v", r.Namespace, r.Version, r.Serial, r.Controller.Value.Command,
			r.Controller.Given, r.VersionProbe.Value.Command))
	}
	equal(t, "releases", got, []string{
		"ops/v1 #0 [one] anew=true [ask]",
		"ops/v2 #1 [one] anew=false [ask]",
		"ops/v3 #2 [three] anew=true []",
		"ops/v1 #0 [one] anew=true [ask]",
		"ops/v3 #2 [] anew=true []",
		"ops/ #0 [] anew=true []",
		"default/v4 #6 [] anew=false []",
	})
}

func TestAProtectionEndsWithItsNodes(t *testing.T) {
	p := buildText(t, `
params: {objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: config}}]}
cluster: {version: 1.33.4}
steps:
  - protect: {objects: $objects}
  - protect: {objects: $objects, whileNodesAt: 1.33}
  - protect: {objects: $objects, whileNodesAt: 1.33.4}
  - upgrade: {to: 1.33.5}
  - upgrade: {to: 1.34.3, components: [apiserver]}
  - upgrade: {to: 1.34.3}
  - downgrade: {to: 1.33.4}
`, offline)
	var got []int
	for _, step := range p.Steps[1:] {
		got = append(got, len(step.After.Protections))
	}
	equal(t, "protections", got, []int{1, 2, 3, 2, 2, 1, 1})
}
