package ledger

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/switchback-k8s/switchback/internal/kube"
)

func TestOnlyBulkDataThatNothingNoticesIsDropped(t *testing.T) {
	object := func(text string) *unstructured.Unstructured {
		u := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(text), &u.Object); err != nil {
			t.Fatal(err)
		}
		return u
	}
	const (
		configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: a, name: %s}}"
		labelled  = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: a, name: %s, labels: {x: z}}}"
		pod       = "{apiVersion: v1, kind: Pod, metadata: {namespace: a, name: p}, spec: {volumes: [{configMap: {name: last}}]}}"
		binding   = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: b}, " +
			"spec: {paramRef: {selector: {matchLabels: {x: z}}}}}"
	)
	for name, c := range map[string]struct {
		form         string
		before       int
		other, patch string
		dropped      bool
	}{
		"one too many":          {form: configMap, before: 1000, dropped: true},
		"just few enough":       {form: configMap, before: 999},
		"labelled":              {form: labelled, before: 1000, dropped: true},
		"an opaque Secret":      {form: "{apiVersion: v1, kind: Secret, metadata: {namespace: a, name: %s}}", before: 1000, dropped: true},
		"a token":               {form: "{apiVersion: v1, kind: Secret, metadata: {namespace: a, name: %s}, type: token}", before: 1000},
		"another kind":          {form: "{apiVersion: v1, kind: Service, metadata: {namespace: a, name: %s}}", before: 1000},
		"another group's":       {form: "{apiVersion: x.test/v1, kind: ConfigMap, metadata: {namespace: a, name: %s}}", before: 1000},
		"in kube-system":        {form: "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-system, name: %s}}", before: 1000},
		"owned":                 {form: "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, ownerReferences: [{}]}}", before: 1000},
		"mounted":               {form: configMap, before: 1000, other: pod},
		"named by a patch":      {form: configMap, before: 1000, patch: `{"spec":{"configMap":"last"}}`},
		"a policy's parameters": {form: labelled, before: 1000, other: binding},
	} {
		t.Run(name, func(t *testing.T) {
			var book Ledger
			for i := range c.before {
				book.RecordAbsent(Entry{Manifest: object(fmt.Sprintf(c.form, fmt.Sprint("item-", i)))})
			}
			last := object(fmt.Sprintf(c.form, "last"))
			book.RecordAbsent(Entry{Manifest: last})
			if c.other != "" {
				book.RecordAbsent(Entry{Manifest: object(c.other)})
			}
			if c.patch != "" {
				book.Patches = []Patch{{Object: object("{metadata: {name: p}}"), Merge: []byte(c.patch)}}
			}
			count, gone := book.DropBulkData(), book.Find(kube.IDOf(last)) == nil
			if gone != c.dropped || gone != (count == 1) || count > 1 {
				t.Errorf("dropped %d, the last among them: %t", count, gone)
			}
		})
	}
}
