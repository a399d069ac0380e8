package inspect_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/types"

	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/internal/snapshot"
	"github.com/switchback-k8s/switchback/internal/snapshot/inspect"
	"github.com/switchback-k8s/switchback/internal/testing/etcdtest"
	"github.com/switchback-k8s/switchback/internal/testing/golden"
	"github.com/switchback-k8s/switchback/reports"
)

var taken = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// data maps keys, less /registry/, to values. It is visited in another order each time, and reuses its memory as a source may.
type data map[string]string

func (data) String() string { return "backup.db" }

func (d data) Scan(_ context.Context, root string, visit func(snapshot.Pair)) (int64, error) {
	for key, value := range d {
		pair := snapshot.Pair{Key: []byte(root + key), Value: []byte(value), Expires: strings.HasPrefix(key, "events/")}
		visit(pair)
		clear(pair.Key)
		clear(pair.Value)
	}
	return 7, nil
}

func (data) ScanKeys(_ context.Context, root string, visit func([]byte) bool) error {
	visit([]byte(root))
	return nil
}

func encode(object runtime.Object) string {
	var value bytes.Buffer
	if err := protobuf.NewSerializer(nil, nil).Encode(object, &value); err != nil {
		panic(err)
	}
	return value.String()
}

type edit func(*metav1.ObjectMeta)

// metaAt names an object after the end of its key, and makes its name its UID.
func metaAt(key string, edits []edit) metav1.ObjectMeta {
	name := key[strings.LastIndexByte(key, '/')+1:]
	meta := metav1.ObjectMeta{Name: name, UID: types.UID("uid-" + name)}
	for _, change := range edits {
		change(&meta)
	}
	return meta
}

func (d data) builtIn(key, apiVersion, kind string, edits ...edit) {
	typeMeta := metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}
	d[key] = encode(&corev1.Secret{TypeMeta: typeMeta, ObjectMeta: metaAt(key, edits), StringData: map[string]string{"a": "hunter2"}})
}

func (d data) car(name, version string, edits ...edit) {
	text, _ := json.Marshal(map[string]any{"apiVersion": "toys.test/" + version, "kind": "Car", "metadata": metaAt(name, edits)})
	d["toys.test/cars/shop/"+name] = string(text)
}

func ownedBy(apiVersion, kind, name string) edit {
	return func(m *metav1.ObjectMeta) {
		owner := metav1.OwnerReference{APIVersion: apiVersion, Kind: kind, Name: name, UID: types.UID("uid-" + name)}
		m.OwnerReferences = append(m.OwnerReferences, owner)
	}
}

func deleted(ago time.Duration, finalizers ...string) edit {
	return func(m *metav1.ObjectMeta) {
		m.DeletionTimestamp, m.Finalizers = &metav1.Time{Time: taken.Add(-ago)}, finalizers
	}
}

// sound has all that looks like a fault, and is none.
func sound() data {
	d := data{
		"ranges/serviceips": "not an object", "health": "true",
		"secrets/shop/key": "k8s:enc:aescbc:v1:first:\x00\x01",
		"apiextensions.k8s.io/customresourcedefinitions/cars.toys.test": `{"apiVersion": "apiextensions.k8s.io/v1beta1",
			"kind": "CustomResourceDefinition", "metadata": {},
			"spec": {"versions": [{"name": "v1"}, {"name": "v1beta1"}]}, "status": {"storedVersions": ["v1"]}}`,
		"apiregistration.k8s.io/apiservices/v1.far.test": `{"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService",
			"metadata": {}, "spec": {"service": {"name": "far"}}}`,
		"leases/kube-system/kube-scheduler": encode(&coordinationv1.Lease{
			TypeMeta: metav1.TypeMeta{APIVersion: "coordination.k8s.io/v1", Kind: "Lease"},
			Spec:     coordinationv1.LeaseSpec{RenewTime: &metav1.MicroTime{Time: taken}},
		}),
	}
	d.builtIn("namespaces/shop", "v1", "Namespace")
	d.builtIn("namespaces/kube-system", "v1", "Namespace")
	d.builtIn("minions/n1", "v1", "Node")
	d.builtIn("deployments/shop/web", "apps/v1", "Deployment")
	d.builtIn("events/gone/last-words", "v1", "Event")
	d.builtIn("pods/shop/a", "v1", "Pod", ownedBy("apps/v1", "Deployment", "web"),
		ownedBy("v1", "Node", "n1"), ownedBy("toys.test/v1", "Car", "red"))
	d.car("red", "v1", ownedBy("v1", "Secret", "key"), ownedBy("far.test/v1", "Thing", "elsewhere"))
	return d
}

func run(t *testing.T, d data) *reports.Inspection {
	inspection, err := inspect.Run(t.Context(), d, inspect.Options{Latest: taken.Add(24 * time.Hour)})
	etcdtest.Check(t, err)
	return inspection
}

var faults = map[string]func(data){
	"":                                   func(data) {},
	"warning orphans/owner [Pod shop/b]": func(d data) { d.builtIn("pods/shop/b", "v1", "Pod", ownedBy("apps/v1", "Deployment", "gone")) },
	"warning orphans/owner [Pod kube-system/c]": func(d data) {
		d.builtIn("pods/kube-system/c", "v1", "Pod", ownedBy("apps/v1", "Deployment", "web"))
	},
	"warning orphans/owner [Node n2]": func(d data) {
		d.builtIn("minions/n2", "v1", "Node", ownedBy("apps/v1", "Deployment", "web"))
	},
	"error orphans/finalizer [Car shop/stuck]": func(d data) {
		d.car("stuck", "v1", deleted(time.Hour, "toys.test/tow"), ownedBy("v1", "Node", "gone"))
	},
	"note orphans/finalizer [Pod shop/stopping]": func(d data) { d.builtIn("pods/shop/stopping", "v1", "Pod", deleted(time.Minute)) },
	"error storage/no-namespace [Pod gone/d]":    func(d data) { d.builtIn("pods/gone/d", "v1", "Pod") },
	"error storage/no-namespace [secrets old/e]": func(d data) { d["secrets/old/e"] = d["secrets/shop/key"] },
	"error storage/undecodable [pods shop/f]":    func(d data) { d["pods/shop/f"] = "hunter2" },
	"note storage/stale []":                      func(d data) { d["secrets/shop/g"] = "k8s:enc:kms:v2:vault:\x00" },

	"error storage/crd-versions [Car shop/old]; note storage/stale []": func(d data) { d.car("old", "v1beta1") },
	"warning orphans/owner [Pod shop/h]": func(d data) {
		d.builtIn("pods/shop/h", "v1", "Pod", ownedBy("apps/v1", "Deployment", "web"), func(m *metav1.ObjectMeta) {
			m.OwnerReferences[0].UID = "of an earlier web"
		})
	},
}

func TestEachFaultIsFoundAlone(t *testing.T) {
	for want, spoil := range faults {
		d := sound()
		spoil(d)
		var got []string
		for _, p := range run(t, d).Problems {
			got = append(got, fmt.Sprintf("%s %s %v", p.Severity, p.Rule, p.Objects))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPartOfAClusterIsNotBlamedForTheRest(t *testing.T) {
	d := data{}
	d.builtIn("pods/shop/a", "v1", "Pod", ownedBy("apps/v1", "Deployment", "web"))
	if got := run(t, d); len(got.Problems) > 0 || len(got.Unjudged) != 1 {
		t.Errorf("the problems are %v, and unjudged is %v", got.Problems, got.Unjudged)
	}
}

func TestTheTableAndTheJSON(t *testing.T) {
	d := sound()
	for _, spoil := range faults {
		spoil(d)
	}
	inspection := run(t, d)
	if diff := cmp.Diff(inspection, run(t, d)); diff != "" {
		t.Errorf("the order of the keys matters:\n%s", diff)
	}
	var table strings.Builder
	etcdtest.Check(t, render.Inspection(&table, inspection, render.Style{}))
	golden.Check(t, "testdata/inspection.txt", table.String())
	if text, err := json.Marshal(inspection); err != nil || bytes.Contains(text, []byte("hunter2")) {
		t.Errorf("the JSON is %s (%v)", text, err)
	}
}
