package observe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/kube"
)

// quietSpan is how long etcd must go without a write. It only bridges one controller's reaction to another;
// whether work is left is told by the probes and by the workloads' own status.
const quietSpan = 400 * time.Millisecond

// Settle waits until the controllers now leading have acted, every workload is at rest, and etcd is quiet.
func (o *Observer) Settle(ctx context.Context) error {
	for {
		o.moves.collected = false
		if err := o.probeControllers(ctx); err != nil {
			return err
		}
		// The collection of a deleted node's pods has a deadline of its own, and gives controllers new work long after the probes.
		if err := o.rest(ctx); ctx.Err() != nil || !o.moves.collected {
			return err
		}
	}
}

// restlessError describes, by UID, what was still moving at the deadline.
type restlessError struct {
	moving   map[string]string
	deadline time.Duration
}

func (e restlessError) Error() string {
	return fmt.Sprintf("after %s: %s", e.deadline, strings.Join(slices.Sorted(maps.Values(e.moving)), "\n"))
}

// SettleAsFarAsItCan is Settle for a cluster that has a past. What does not come to rest is described, and never waited for again.
// It also names, by UID, the workloads that still have pods to replace.
func (o *Observer) SettleAsFarAsItCan(ctx context.Context) (stuck []string, rolling map[string]string, err error) {
	err = o.Settle(ctx)
	if restless, ok := errors.AsType[restlessError](err); ok {
		o.excused, stuck = restless.moving, slices.Sorted(maps.Values(restless.moving))
	} else if err != nil {
		return nil, nil, err
	}
	workloads, err := rollouts(ctx, o.api())
	rolling = map[string]string{}
	for _, w := range workloads {
		if w.outdated {
			rolling[string(w.meta.UID)] = w.String()
		}
	}
	return stuck, rolling, err
}

func (o *Observer) rest(ctx context.Context) error {
	var moving map[string]string
	o.shortages = nil
	err := kube.Await(ctx, o.deadlines.Settle+readDeadline, func(ctx context.Context) error {
		if err := o.journal.Quiet(ctx, quietSpan); err != nil {
			return err
		}
		nodes, nodesErr := o.api().CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		pods, podsErr := o.api().CoreV1().Pods("").List(ctx, metav1.ListOptions{})
		workloads, workloadsErr := rollouts(ctx, o.api())
		if err := errors.Join(nodesErr, podsErr, workloadsErr); err != nil {
			return fmt.Errorf("list workloads: %w", err)
		}
		look := newLook(nodes.Items, pods.Items, workloads)
		look.refused = o.refusals(ctx, look)
		moving = look.restless()
		maps.DeleteFunc(moving, func(uid, _ string) bool { return o.excused[uid] != "" })
		maps.DeleteFunc(o.restlessSince, func(uid string, _ time.Time) bool { return moving[uid] == "" })
		waiting := o.awaitMoves(ctx, nodes.Items, pods.Items)
		for uid, what := range moving {
			if !overdue(o.restlessSince, uid, o.deadlines.Settle) {
				waiting = errors.New(what)
			}
		}
		if waiting == nil {
			o.shortages = o.explain(ctx, look, moving)
		}
		return waiting
	})
	if err == nil && len(moving) > 0 {
		return restlessError{moving, o.deadlines.Settle}
	}
	return err
}

// WaitAnew gives whatever is overdue its whole deadline again, since a step may have freed it.
func (o *Observer) WaitAnew() {
	clear(o.dueSince)
	clear(o.restlessSince)
	clear(o.moves.since)
}

// overdue starts the clock for a UID that has none, and reports whether the deadline has passed on it.
func overdue(since map[string]time.Time, uid string, deadline time.Duration) bool {
	if since[uid].IsZero() {
		since[uid] = time.Now()
	}
	return time.Since(since[uid]) >= deadline
}

// ReadAtRest is Read, once all that is due to be deleted or collected has gone or is overdue.
func (o *Observer) ReadAtRest(ctx context.Context) (*Reading, error) {
	// Something new may fall due at any moment, so the wait as a whole has an end too.
	for end := time.Now().Add(2 * o.deadlines.Deletion); ; {
		reading, err := o.Read(ctx, max(readDeadline, o.deadlines.Settle/2))
		if err != nil {
			return nil, err
		}
		next := o.markOverdue(reading)
		if next.IsZero() || time.Now().After(end) || reading.Incomplete != nil {
			return reading, nil
		}
		limited, cancel := context.WithTimeout(ctx, min(time.Until(next), time.Until(end)))
		o.journal.AwaitChange(limited, reading.Revision)
		_ = o.journal.Quiet(limited, quietSpan) // The next reading shows how far things have got.
		cancel()
	}
}

// markOverdue returns when the next object that is due to go will be overdue, or zero if there is none to wait for.
func (o *Observer) markOverdue(reading *Reading) (next time.Time) {
	view := reading.View()
	for _, object := range reading.Objects {
		if !view.Due(object) {
			delete(o.dueSince, object.UID)
			continue
		}
		// A pod's deletion time lies at the end of its grace period.
		if o.dueSince[object.UID].IsZero() && object.Deleting.After(time.Now()) {
			o.dueSince[object.UID] = object.Deleting
		}
		object.Overdue = overdue(o.dueSince, object.UID, o.deadlines.Deletion)
		if at := o.dueSince[object.UID].Add(o.deadlines.Deletion); !object.Overdue && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	return next
}
