package ledger

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// object reads the fields of a YAML flow map. The object is Gadget a unless they say otherwise.
func object(t *testing.T, fields string) *unstructured.Unstructured {
	t.Helper()
	content := map[string]any{"apiVersion": "v1", "kind": "Gadget", "metadata": map[string]any{"name": "a"}}
	if err := yaml.Unmarshal([]byte("{"+fields+"}"), &content); err != nil {
		t.Fatal(err)
	}
	return &unstructured.Unstructured{Object: content}
}

func record(t *testing.T, l *Ledger, objects ...string) {
	t.Helper()
	for _, fields := range objects {
		l.Record(Entry{Manifest: object(t, fields), Step: 1}, object(t, fields))
	}
}

func holds(t *testing.T, l *Ledger, want ...string) {
	t.Helper()
	var got []string
	for _, entry := range l.Entries() {
		got = append(got, entry.Manifest.GetName())
		if l.Find(kube.IDOf(entry.Manifest)) != entry {
			t.Errorf("%s is listed, and not found", entry.Manifest.GetName())
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the ledger holds %v, want %v", got, want)
	}
}

func TestEntriesKeepTheirOrderUntilWithdrawn(t *testing.T) {
	const a, b, inside, namespace = "", "metadata: {name: b}", "metadata: {name: c, namespace: shop}", "kind: Namespace, " +
		"metadata: {name: shop}"
	l := &Ledger{}
	record(t, l, a, namespace, inside, b, "apiVersion: v2")
	holds(t, l, "a", "shop", "c", "b")

	clone := l.Clone()
	l.Entries()[0].UID = "changed"
	l.Withdraw(evidence.ID{Kind: "Namespace", Name: "shop"})
	l.Withdraw(evidence.ID{Kind: "Gadget", Name: "a"})
	holds(t, l, "b")
	record(t, l, a)
	holds(t, l, "b", "a")
	holds(t, l.Clone(), "b", "a")

	holds(t, clone, "a", "shop", "c", "b")
	if uid := clone.Entries()[0].UID; uid != "" {
		t.Errorf("the clone's entry got the UID %q", uid)
	}
}

func TestRecordTakesIdentityFromTheAnswer(t *testing.T) {
	l := &Ledger{}
	l.Record(Entry{Manifest: object(t, "")}, object(t, `metadata: {name: a, uid: u1, resourceVersion: "42"}`))
	if entry := l.Entries()[0]; entry.UID != "u1" || entry.WholeAt != 42 {
		t.Errorf("got %+v", entry)
	}
}

func TestAPatchThatIsInNoManifestIsKeptForTheTwin(t *testing.T) {
	l := &Ledger{}
	record(t, l, "spec: {size: 1}")
	for _, target := range []string{"metadata: {name: built-in}", "apiVersion: v2"} {
		if err := l.RecordPatch(2, Patch{Merge: []byte("{}")}, object(t, target)); err != nil {
			t.Fatal(err)
		}
	}
	holds(t, l, "a")
	if fields := l.Entries()[0].Fields; len(l.Patches) != 2 || len(fields) != 0 {
		t.Errorf("got %d patches, and the fields %v", len(l.Patches), fields)
	}
}
