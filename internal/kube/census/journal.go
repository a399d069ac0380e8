package census

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// A key that changes this often between two Takes no longer keeps the cluster from being quiet.
const chatty = 20

// Journal follows every write to etcd. Unlike a watch through an apiserver, it lasts through upgrades.
type Journal struct {
	prefix Prefix
	salt   evidence.Salt
	learn  func(*unstructured.Unstructured)
	stop   context.CancelFunc
	done   chan struct{}

	mu        sync.Mutex
	revision  int64
	changes   []revised
	perKey    map[string]int
	lastWrite time.Time
	broken    error
}

type revised struct {
	evidence.Change
	revision int64
}

// Follow starts a journal of the writes after a revision. It shows each object that it can decode to learn.
func Follow(etcd clientv3.Watcher, prefix Prefix, revision int64, salt evidence.Salt, learn func(*unstructured.Unstructured)) *Journal {
	ctx, stop := context.WithCancel(context.Background())
	j := &Journal{
		prefix: prefix, salt: salt, learn: learn, stop: stop, done: make(chan struct{}),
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
		j.broken = errors.New("etcd compacted its history before it was read")
		j.revision = batch.CompactRevision - 1
	}
	for _, event := range batch.Events {
		key := string(event.Kv.Key)
		j.revision = event.Kv.ModRevision
		if path, counted := j.prefix.counted(key); !counted || path.Folder == "leases" || path.Folder == "events" {
			continue
		}
		j.perKey[key]++
		if j.perKey[key] <= chatty {
			j.lastWrite = time.Now()
		}
		j.changes = append(j.changes, revised{j.change(event), j.revision})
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
	j.learn(object)
	change.Object.Facts = PlacementOf(change.Object.ID, object)
	content["metadata"] = []map[string]string{object.GetLabels(), object.GetAnnotations()}
	delete(content, "status")
	change.Content = j.salt.Digest(content)
	return change
}

// PlacementOf returns the facts that tie pods to nodes.
func PlacementOf(id evidence.ID, object *unstructured.Unstructured) evidence.Facts {
	var facts evidence.Facts
	switch {
	case id.Is("", "Pod"):
		phase, _, _ := unstructured.NestedString(object.Object, "status", "phase")
		facts.Node, _, _ = unstructured.NestedString(object.Object, "spec", "nodeName")
		facts.Finished = phase == "Succeeded" || phase == "Failed"
		conditions, _, _ := unstructured.NestedSlice(object.Object, "status", "conditions")
		facts.Ready = object.GetDeletionTimestamp() == nil && slices.ContainsFunc(conditions, func(item any) bool {
			condition, _ := item.(map[string]any)
			return condition["type"] == "Ready" && condition["status"] == "True"
		})
	case id.Is("", "Node"):
		facts.Cordoned, _, _ = unstructured.NestedBool(object.Object, "spec", "unschedulable")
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
	if err := j.reach(ctx, revision); err != nil {
		return nil, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	var taken []evidence.Change
	for len(j.changes) > 0 && j.changes[0].revision <= revision {
		taken, j.changes = append(taken, j.changes[0].Change), j.changes[1:]
	}
	clear(j.perKey)
	err := j.broken
	j.broken = nil
	return taken, err
}

func (j *Journal) reach(ctx context.Context, revision int64) error {
	reached := func(context.Context) (bool, error) { return j.reached() >= revision, nil }
	if err := wait.PollUntilContextCancel(ctx, 5*time.Millisecond, true, reached); err != nil {
		return fmt.Errorf("follow etcd to revision %d: %w", revision, err)
	}
	return nil
}

// Between waits until the journal has reached one revision, and returns the keys written after another. It leaves out chatty ones.
func (j *Journal) Between(ctx context.Context, after, upTo int64) ([]string, error) {
	if err := j.reach(ctx, upTo); err != nil {
		return nil, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	var keys []string
	for _, change := range j.changes {
		if change.revision > after && j.perKey[change.Object.Key] <= chatty {
			keys = append(keys, change.Object.Key)
		}
	}
	return keys, nil
}

// AwaitChange returns once a change after a revision has been recorded, or the context has ended.
func (j *Journal) AwaitChange(ctx context.Context, revision int64) {
	_ = wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(context.Context) (bool, error) {
		j.mu.Lock()
		defer j.mu.Unlock()
		return len(j.changes) > 0 && j.changes[len(j.changes)-1].revision > revision, nil
	})
}
