package scenario

import (
	"testing"
	"testing/fstest"
)

func TestDecimalsAreNumbersUnlessTheyAreVersions(t *testing.T) {
	const (
		fields = `{inline: 1.50, param: $factor, set: $given, inside: $nested, quoted: $text, start: $base, to: $to, app: $app, y: on}`
		object = `{apiVersion: x.test/v1, kind: W, metadata: {name: a}, spec: `
	)
	loaded, err := LoadFS(fstest.MapFS{
		"chart/Chart.yaml": {},
		"w.yaml":           {Data: []byte(object + `{version: 1.30, factor: 1.50}}`)},
		"s.yaml": {Data: []byte(header + `
params: {base: 1.30, start: $base, to: 1.40, app: 2.10, factor: 1.50, given: 1, nested: {version: 0.10}, text: "1.50"}
cluster: {version: $start}
steps:
  - apply: {objects: [` + object + fields + `}]}
  - patch: {object: {apiVersion: x.test/v1, kind: W, name: a}, merge: ` + fields + `}
  - release: {name: r, version: $app, helm: {chart: chart, values: ` + fields + `}}
  - apply: {files: [w.yaml]}
  - upgrade: {to: 1.40}
`)},
	}, "s.yaml", Options{Set: map[string]string{"given": "2.50"}})
	if err != nil {
		t.Fatal(err)
	}
	s := loaded[0]
	want := map[string]any{
		"inline": 1.5, "param": 1.5, "set": 2.5, "inside": map[string]any{"version": 0.1}, "quoted": "1.50",
		"start": "1.30", "to": "1.40", "app": "2.10", "true": true,
	}
	equal(t, "object", s.Steps[0].Apply.Objects[0].Object["spec"], any(want))
	equal(t, "patch", s.Steps[1].Patch.Merge, want)
	equal(t, "Helm values", s.Steps[2].Release.Helm.Values, want)
	equal(t, "file", s.Steps[3].Apply.Objects[0].Object["spec"], any(map[string]any{"version": 1.3, "factor": 1.5}))
	equal(t, "versions", []string{s.Cluster.Version, s.Steps[2].Release.Version, s.Steps[4].Upgrade.To}, []string{"1.30", "2.10", "1.40"})
}
