//go:build !unit

package census_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/testing/etcdtest"
)

func TestTheJournalKeepsEveryWriteOfABusyKey(t *testing.T) {
	const busy, calm, writes = "/registry/configmaps/shop/busy", "/registry/configmaps/shop/calm", 300
	ctx, etcd := t.Context(), etcdtest.Start(t, "3.5").Client
	start, err := census.Revision(ctx, etcd)
	etcdtest.Check(t, err)
	decoded := 0
	journal := census.Follow(etcd, "", start, evidence.NewSalt(), func(*unstructured.Unstructured) { decoded++ })
	defer journal.Close()
	for i := range writes {
		_, err := etcd.Put(ctx, busy, fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMap","data":{"n":"%d"}}`, i))
		etcdtest.Check(t, err)
	}
	_, err = etcd.Delete(ctx, busy)
	etcdtest.Check(t, err)
	last, err := etcd.Put(ctx, calm, "{}")
	etcdtest.Check(t, err)

	if late, err := journal.Between(ctx, start, last.Header.Revision); err != nil || len(late) != 1 || late[0] != calm {
		t.Errorf("the late writes are %v, %v; want only the calm key", late, err)
	}
	changes, err := journal.Take(ctx, last.Header.Revision)
	if err != nil || len(changes) != writes+2 || decoded != len(changes) || changes[writes].Operation != evidence.Deleted {
		t.Errorf("the journal has %d changes, and showed %d objects: %v", len(changes), decoded, err)
	}
}
