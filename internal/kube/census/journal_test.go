package census

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// newJournal returns a journal that watches nothing. Tests give it events.
func newJournal() *Journal {
	return &Journal{salt: evidence.NewSalt(), onObject: func(*unstructured.Unstructured) {}, perKey: map[string]int{}}
}

// put records an update of each key, at the next revision.
func (j *Journal) put(keys ...string) {
	for _, key := range keys {
		pair := &mvccpb.KeyValue{Key: []byte(key), ModRevision: j.revision + 1}
		j.record(clientv3.WatchResponse{Events: []*clientv3.Event{{Kv: pair}}})
	}
}

func podValue(metadata, rest string) *mvccpb.KeyValue {
	value := fmt.Appendf(nil, `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web"%s}%s}`, metadata, rest)
	return &mvccpb.KeyValue{Value: value, CreateRevision: 1, ModRevision: 2}
}

func TestJournalOperations(t *testing.T) {
	created := podValue("", "")
	created.ModRevision = created.CreateRevision
	for _, test := range []struct {
		event *clientv3.Event
		want  evidence.Operation
		name  string
	}{
		{&clientv3.Event{Kv: created}, evidence.Created, "web"},
		{&clientv3.Event{Kv: podValue("", "")}, evidence.Updated, "web"},
		{&clientv3.Event{Type: clientv3.EventTypeDelete, Kv: &mvccpb.KeyValue{}, PrevKv: created}, evidence.Deleted, "web"},
		{&clientv3.Event{Type: clientv3.EventTypeDelete, Kv: &mvccpb.KeyValue{}}, evidence.Deleted, ""},
	} {
		if got := newJournal().change(test.event); got.Operation != test.want || got.Object.Name != test.name {
			t.Errorf("got %+v, want %s of %q", got, test.want, test.name)
		}
	}
}

func TestJournalDigestsAndFacts(t *testing.T) {
	const ready = `,"status":{"conditions":[{"type":"Ready","status":"True"}]}`
	j := newJournal()
	plain := j.change(&clientv3.Event{Kv: podValue("", "")}).Content
	for _, test := range []struct {
		metadata, rest           string
		differs, ready, finished bool
		node                     string
	}{
		{metadata: `,"generation":7`},
		{metadata: `,"labels":{"a":"b"}`, differs: true},
		{metadata: `,"annotations":{"a":"b"}`, differs: true},
		{rest: `,"spec":{"nodeName":"n1"}`, differs: true, node: "n1"},
		{rest: ready, ready: true},
		{metadata: `,"deletionTimestamp":"2030-01-01T00:00:00Z"`, rest: ready},
		{rest: `,"status":{"phase":"Failed","conditions":[{"type":"Ready","status":"False"}]}`, finished: true},
	} {
		got := j.change(&clientv3.Event{Kv: podValue(test.metadata, test.rest)})
		differs, facts := got.Content != plain, got.Object.Facts
		if differs != test.differs || facts.Ready != test.ready || facts.Finished != test.finished || facts.Node != test.node {
			t.Errorf("%+v gives %+v", test, got)
		}
	}
}

func TestJournalKeepsOnlyTheClustersObjects(t *testing.T) {
	for key, want := range map[string]int{
		"/registry/pods/shop/web":                          1,
		"/registry/toys.test/events/shop/a":                1,
		"/registry/leases/kube-system/a":                   0,
		"/registry/events/shop/a":                          0,
		"/registry/masterleases/10.0.0.1":                  0,
		"/registry/pods/" + evidence.ProbeNamespace + "/a": 0,
		"compact_rev_key":                                  0,
	} {
		j := newJournal()
		j.put(key)
		if changes, err := j.Take(t.Context(), 1); err != nil || len(changes) != want {
			t.Errorf("%s gives %d changes, %v; want %d", key, len(changes), err, want)
		}
	}
}

func TestTakeStopsAtItsRevisionAndReportsACompactionOnce(t *testing.T) {
	j := newJournal()
	j.put("/registry/pods/shop/a", "/registry/pods/shop/b", "/registry/pods/shop/c")
	j.record(clientv3.WatchResponse{CompactRevision: 10})
	if changes, err := j.Take(t.Context(), 2); len(changes) != 2 || err == nil {
		t.Errorf("got %d changes, %v; want 2 and the compaction", len(changes), err)
	}
	if changes, err := j.Take(t.Context(), 9); len(changes) != 1 || err != nil {
		t.Errorf("got %d changes, %v; want the last one", len(changes), err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := j.Take(ended, 10); err == nil {
		t.Error("Take returned before the journal reached its revision")
	}
}

func TestABusyKeyDelaysNothing(t *testing.T) {
	const busy, calm = "/registry/configmaps/shop/busy", "/registry/configmaps/shop/calm"
	synctest.Test(t, func(t *testing.T) {
		j := newJournal()
		j.put(slices.Repeat([]string{busy}, busyKeyWrites-1)...)
		wantWait := func(key string, want time.Duration) {
			t.Helper()
			j.put(key)
			start := time.Now()
			if err := j.Quiet(t.Context(), time.Second); err != nil || time.Since(start) != want {
				t.Errorf("after %s, Quiet took %s, %v; want %s", key, time.Since(start), err, want)
			}
		}
		wantWait(busy, time.Second)
		wantWait(busy, 0)
		wantWait(calm, time.Second)
		if keys, err := j.Between(t.Context(), 0, j.revision); err != nil || !slices.Equal(keys, []string{calm}) {
			t.Errorf("got %v, %v; want only the calm key", keys, err)
		}
		if changes, err := j.Take(t.Context(), j.revision); err != nil || len(changes) != busyKeyWrites+2 {
			t.Errorf("got %d changes, %v; want every write", len(changes), err)
		}
		wantWait(busy, time.Second) // Take resets the count.
	})
}
