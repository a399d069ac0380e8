package census

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"sync"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// busyKeyWrites is how often a key may change between two Takes before Quiet and Between ignore it.
const busyKeyWrites = 20

// Journal follows every write to etcd. Unlike a watch through an apiserver, it lasts through upgrades.
type Journal struct {
	prefix   Prefix
	salt     evidence.Salt
	onObject func(*unstructured.Unstructured)
	stop     context.CancelFunc
	done     chan struct{}

	mu        sync.Mutex
	revision  int64
	changes   []journalEntry
	perKey    map[string]int
	lastWrite time.Time
	compacted error
}

type journalEntry struct {
	evidence.Change
	revision int64
}

// Follow starts a journal of the writes after a revision. It calls onObject with each object that it can decode.
func Follow(etcd clientv3.Watcher, prefix Prefix, revision int64, salt evidence.Salt, onObject func(*unstructured.Unstructured)) *Journal {
	ctx, stop := context.WithCancel(context.Background())
	j := &Journal{
		prefix: prefix, salt: salt, onObject: onObject, stop: stop, done: make(chan struct{}),
		revision: revision, perKey: map[string]int{}, lastWrite: time.Now(),
	}
	go func() {
		defer close(j.done)
		for ctx.Err() == nil {
			// All keys are watched, so that every revision is seen and Take can tell when it has caught up.
			for batch := range etcd.Watch(ctx, "", clientv3.WithPrefix(), clientv3.WithPrevKV(), clientv3.WithRev(j.reached()+1)) {
				j.record(batch)
			}
		}
	}()
	return j
}

// Close stops the journal.
func (j *Journal) Close() {
	j.stop()
	<-j.done
}

func (j *Journal) reached() int64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.revision
}

func (j *Journal) record(batch clientv3.WatchResponse) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if batch.CompactRevision > 0 {
		j.compacted = errors.New("etcd compacted its history before it was read")
		j.revision = batch.CompactRevision - 1
	}
	for _, event := range batch.Events {
		key := string(event.Kv.Key)
		j.revision = event.Kv.ModRevision
		if path, counted := j.prefix.counted(key); !counted || path.Folder == "leases" || path.Folder == "events" {
			continue
		}
		j.perKey[key]++
		if j.perKey[key] <= busyKeyWrites {
			j.lastWrite = time.Now()
		}
		j.changes = append(j.changes, journalEntry{j.change(event), j.revision})
	}
}

func (j *Journal) change(event *clientv3.Event) evidence.Change {
	change, pair := evidence.Change{Operation: evidence.Updated}, event.Kv
	switch {
	case event.IsCreate():
		change.Operation = evidence.Created
	case event.Type == clientv3.EventTypeDelete:
		change.Operation = evidence.Deleted
		if event.PrevKv != nil {
			pair = event.PrevKv
		}
	}
	change.Object = *objectOf(pair)
	content := Content(pair.Value)
	if content == nil {
		return change
	}
	object := &unstructured.Unstructured{Object: content}
	j.onObject(object)
	change.Object.Facts = PlacementOf(change.Object.ID, object)
	content["metadata"] = []map[string]string{object.GetLabels(), object.GetAnnotations()}
	delete(content, "status")
	change.Content = j.salt.Digest(content)
	return change
}

// PlacementOf returns the facts that tie pods to nodes.
func PlacementOf(id evidence.ID, object *unstructured.Unstructured) (facts evidence.Facts) {
	switch content := object.Object; {
	case id.Is("", "Pod"):
		isReady := func(condition any) bool {
			return Field[string](condition, "type") == "Ready" && Field[string](condition, "status") == "True"
		}
		phase := Field[string](content, "status", "phase")
		facts.Node, facts.Finished = Field[string](content, "spec", "nodeName"), phase == "Succeeded" || phase == "Failed"
		facts.Ready = object.GetDeletionTimestamp() == nil && slices.ContainsFunc(Field[[]any](content, "status", "conditions"), isReady)
	case id.Is("", "Node"):
		facts.Cordoned = Field[bool](content, "spec", "unschedulable")
	}
	return facts
}

// Quiet waits until nothing but leases, events and probes has been written for a while.
func (j *Journal) Quiet(ctx context.Context, span time.Duration) error {
	for {
		j.mu.Lock()
		left := span - time.Since(j.lastWrite)
		j.mu.Unlock()
		if left <= 0 {
			return nil
		}
		select {
		case <-ctx.Done():
			return errors.New("the writes to etcd did not stop")
		case <-time.After(left):
		}
	}
}

// Take waits until the journal has reached a revision, and hands over the changes up to it.
func (j *Journal) Take(ctx context.Context, revision int64) ([]evidence.Change, error) {
	if err := j.awaitRevision(ctx, revision); err != nil {
		return nil, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	count := sort.Search(len(j.changes), func(i int) bool { return j.changes[i].revision > revision })
	taken := slices.Grow([]evidence.Change(nil), count)
	for _, entry := range j.changes[:count] {
		taken = append(taken, entry.Change)
	}
	j.changes = slices.Clone(j.changes[count:]) // That frees the rest.
	j.perKey = map[string]int{}
	err := j.compacted
	j.compacted = nil
	return taken, err
}

func (j *Journal) awaitRevision(ctx context.Context, revision int64) error {
	reached := func(context.Context) (bool, error) { return j.reached() >= revision, nil }
	if err := wait.PollUntilContextCancel(ctx, 5*time.Millisecond, true, reached); err != nil {
		return fmt.Errorf("follow etcd to revision %d: %w", revision, err)
	}
	return nil
}

// Between waits until the journal has reached one revision, and returns the keys written after another. It leaves out busy ones.
func (j *Journal) Between(ctx context.Context, after, upTo int64) ([]string, error) {
	if err := j.awaitRevision(ctx, upTo); err != nil {
		return nil, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	var keys []string
	for _, change := range j.changes {
		if change.revision > after && j.perKey[change.Object.Key] <= busyKeyWrites {
			keys = append(keys, change.Object.Key)
		}
	}
	return keys, nil
}

// Holds reports whether some write that has not been taken yet was to an object of a chosen sort.
func (j *Journal) Holds(chosen func(evidence.ID) bool) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.ContainsFunc(j.changes, func(change journalEntry) bool { return chosen(change.Object.ID) })
}

// AwaitChange returns once a change after a revision has been recorded, or the context has ended.
func (j *Journal) AwaitChange(ctx context.Context, revision int64) {
	_ = wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(context.Context) (bool, error) {
		j.mu.Lock()
		defer j.mu.Unlock()
		return len(j.changes) > 0 && j.changes[len(j.changes)-1].revision > revision, nil
	})
}
