package plan

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/switchback-k8s/switchback/internal/scenario"
)

func TestASlipInTheNameOfACopyIsAMistake(t *testing.T) {
	const (
		plain  = "- apply: {fixture: workloads}\n"
		late   = "- apply: {fixture: workloads, as: late}\n"
		remove = "- delete: {fixture: workloads, as: late}\n"
		absent = "- assert: {absent: [{apiVersion: v1, kind: Pod, metadata: {namespace: workloads-ltae}}]}\n"
		slip   = `s.yaml:7: no step makes the namespace "workloads-ltae" (try "workloads-late")`
		none   = "<nil>"
	)
	for _, test := range []struct{ steps, want string }{
		{late + remove, none},
		{late + "- delete: {fixture: workloads, as: ltae}", `s.yaml:7: no earlier step applies fixture workloads as "ltae" (try "late")`},
		{remove + late, "s.yaml:6: no earlier step applies fixture workloads: apply it first, or remove this step"},
		{late + "- delete: {fixture: workloads}",
			"s.yaml:7: earlier steps apply only copies of fixture workloads: name one, as in {as: late}"},
		{plain + remove, `s.yaml:7: no earlier step applies fixture workloads as "late": remove as, to delete the one that was applied`},
		{late + absent, slip},
		{late + "- delete: {objects: [{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: workloads-ltae}}]}", slip},
		{late + "expect: {absent: [{rule: objects/restarted, namespace: workloads-ltae}]}", slip},
		{late + "expect: {absent: [{rule: objects/restarted, namespace: workloads-late}, {rule: objects/lost, namespace: shop}]}", none},
		{late + absent + "- apply: {objects: [{apiVersion: v1, kind: Namespace, metadata: {name: workloads-ltae}}]}", none},
		{late + "- exec: {command: [./make-namespaces]}\n" + absent, none},
	} {
		text := "apiVersion: switchback/v1\nkind: Scenario\nname: test\ncluster: {version: 1.34.3}\nsteps:\n" + test.steps
		loaded, err := scenario.LoadFS(fstest.MapFS{"s.yaml": {Data: []byte(text)}}, "s.yaml", scenario.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Build(loaded[0], offline); fmt.Sprint(err) != test.want {
			t.Errorf("%s\ngot  %v\nwant %s", test.steps, err, test.want)
		}
	}
}
