package actions

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/run/ledger"
)

func TestOnlyManyDifferentObjectsOfOneKindGoTogether(t *testing.T) {
	for name, test := range map[string]struct {
		count  int
		change func(*unstructured.Unstructured)
		want   int
	}{
		"bulk":         {3 * bulk, func(*unstructured.Unstructured) {}, bulk},
		"few":          {bulk - 1, func(*unstructured.Unstructured) {}, 1},
		"another kind": {bulk, func(o *unstructured.Unstructured) { o.SetKind("Secret") }, 1},
		"one twice":    {bulk, func(o *unstructured.Unstructured) { o.SetName("0") }, 1},
	} {
		entries := make([]ledger.Entry, test.count)
		for i := range entries {
			entries[i].Manifest = &unstructured.Unstructured{
				Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": fmt.Sprint(i)}},
			}
		}
		test.change(entries[bulk/2].Manifest)
		if got := together(entries); got != test.want {
			t.Errorf("%s: %d go together, want %d", name, got, test.want)
		}
	}
}
