package simulator

import (
	"context"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/util/workqueue"

	"github.com/switchback-k8s/switchback/internal/kube"
)

type syncFunc[Object any] = func(context.Context, Object) error

// reconcile calls act with the newest state of each object until it succeeds, for as long as ctx lasts.
// An informer would back off for many seconds after every apiserver restart; this reconnects at once.
func reconcile[Object metav1.Object, List runtime.Object](ctx context.Context, source kube.ListWatcher[List], act syncFunc[Object]) {
	const concurrency = 4
	limiter := workqueue.NewTypedItemExponentialFailureRateLimiter[types.UID](retryInterval/10, time.Second)
	queue := workqueue.NewTypedRateLimitingQueue(limiter)
	var newest sync.Map
	var workers sync.WaitGroup
	for range concurrency {
		workers.Go(func() {
			for uid, done := queue.Get(); !done; uid, done = queue.Get() {
				stored, _ := newest.Load(uid)
				if object, exists := stored.(Object); exists && !isDone(act(ctx, object)) {
					queue.AddRateLimited(uid)
				} else {
					queue.Forget(uid)
				}
				queue.Done(uid)
			}
		})
	}

	enqueue := func(item runtime.Object) error {
		if object, ok := item.(Object); ok {
			newest.Store(object.GetUID(), object)
			queue.Add(object.GetUID())
		}
		return nil
	}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		list, err := source.List(ctx, metav1.ListOptions{})
		if err != nil {
			return
		}
		newest.Clear()
		revision, _ := meta.NewAccessor().ResourceVersion(list) // Every typed list has one.
		_ = meta.EachListItem(list, enqueue)                    // And enqueue never fails.
		changes, err := source.Watch(ctx, metav1.ListOptions{ResourceVersion: revision})
		if err != nil {
			return
		}
		defer changes.Stop()
		for change := range changes.ResultChan() {
			if object, ok := change.Object.(Object); ok && change.Type == watch.Deleted {
				newest.Delete(object.GetUID())
			} else {
				_ = enqueue(change.Object)
			}
		}
	}, retryInterval)
	queue.ShutDown()
	workers.Wait()
}

// isDone reports whether there is nothing left to do for this state of an object.
func isDone(err error) bool {
	return err == nil || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err)
}
