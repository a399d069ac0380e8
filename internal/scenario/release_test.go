package scenario

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestMistakesInReleases(t *testing.T) {
	for step, want := range map[string]string{
		`release: {name: op, version: v1}`: "needs one of files, kustomize, helm, rollback, uninstall",

		`release: {name: op, files: [app.yaml]}`:                                     `needs a value for "version"`,
		`release: {name: op, version: v1, command: [deploy]}`:                        "needs one of files",
		`release: {name: op, version: v1, helm: {chart: chrat}}`:                     `no file or folder "chrat" (try "chart")`,
		`release: {name: op, version: v1, kustomize: overlay}`:                       `no file or folder "overlay"`,
		`release: {name: op, version: v1, helm: {chart: chart}, prune: true}`:        "prune does not go with helm",
		`release: {name: op, rollback: false}`:                                       "rollback can only be true",
		`release: {name: op, uninstall: true, version: v1}`:                          "version does not go with uninstall",
		`release: {name: op, rollback: true, controller: {service: hooks}}`:          "controller needs command or image",
		`release: {name: op, rollback: true, controller: {image: i, standIn: true}}`: "standIn goes only with command",
		`release: {name: op, rollback: true, versionProbe: {command: []}}`:           "command is an empty list",
		`protect: {objects: [{apiVersion: v1, kind: Secret}]}`:                       "needs a name",
	} {
		_, err := LoadFS(fstest.MapFS{
			"s.yaml":           {Data: []byte(header + "cluster: {version: 1.33}\nsteps:\n- " + step)},
			"app.yaml":         {Data: []byte("{apiVersion: v1, kind: Secret, metadata: {name: app}}")},
			"chart/Chart.yaml": {},
		}, "s.yaml", Options{})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "s.yaml:6") {
			t.Errorf("%s\ngives %v\nwant line 6 and %s", step, err, want)
		}
	}
}
