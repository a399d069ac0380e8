// Package settle waits until a cluster's controllers have nothing left to do.
package settle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/run/probe"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// quietSpan is how long etcd must go without a write. It only bridges one controller's reaction to another;
// whether work is left is told by the probes and by the workloads' own status.
const quietSpan = 400 * time.Millisecond

// Settler waits for one cluster. Each object is waited for once, until ResetDeadlines.
type Settler struct {
	reader    *observe.Reader
	api       *kube.Client
	deadlines scenario.Deadlines
	note      func(string)

	// dueSince and unsettledSince say, by UID, when the wait for an object began.
	dueSince, unsettledSince map[string]time.Time
	// excused describes, by UID, the pods and workloads that are no longer waited for.
	excused map[string]string
	// shortages says, by UID, why a workload came to rest without all its pods.
	shortages map[string]*evidence.Shortage
	displacements
}

// New makes a settler. It notes whatever it does to a user's object.
func New(reader *observe.Reader, deadlines scenario.Deadlines, note func(string)) *Settler {
	return &Settler{
		reader: reader, api: reader.Clients[evidence.Balancer], deadlines: deadlines, note: note,
		dueSince: map[string]time.Time{}, unsettledSince: map[string]time.Time{},
		displacements: displacements{
			seenNodes: map[string]bool{}, peak: map[string]int{}, displacedSince: map[string]time.Time{}, requeued: map[string]bool{},
		},
	}
}

// Settle waits until the controllers now leading have acted, every workload is at rest, and etcd is quiet.
func (s *Settler) Settle(ctx context.Context) error {
	for {
		s.collected = false
		if err := probe.Controllers(ctx, s.api, s.deadlines.Settle); err != nil {
			return err
		}
		// The collection of a deleted node's pods has a deadline of its own, and gives controllers new work long after the probes.
		if err := s.awaitWorkloads(ctx); ctx.Err() != nil || !s.collected {
			return err
		}
	}
}

// unsettledError describes, by UID, what was still moving at the deadline.
type unsettledError struct {
	moving   map[string]string
	deadline time.Duration
}

func (e unsettledError) Error() string {
	return fmt.Sprintf("after %s: %s", e.deadline, strings.Join(slices.Sorted(maps.Values(e.moving)), "\n"))
}

// SettleExcusing is Settle for a cluster that has a past. What does not come to rest is described, and never waited for again.
// It also names, by UID, the workloads that still have pods to replace.
func (s *Settler) SettleExcusing(ctx context.Context) (stuck []string, rolling map[string]string, err error) {
	err = s.Settle(ctx)
	if unsettled, ok := errors.AsType[unsettledError](err); ok {
		s.excused, stuck = unsettled.moving, slices.Sorted(maps.Values(unsettled.moving))
	} else if err != nil {
		return nil, nil, err
	}
	workloads, err := rollouts(ctx, s.api)
	rolling = map[string]string{}
	for _, w := range workloads {
		if w.outdated {
			rolling[string(w.meta.UID)] = w.String()
		}
	}
	return stuck, rolling, err
}

func (s *Settler) awaitWorkloads(ctx context.Context) error {
	var moving map[string]string
	s.shortages = nil
	err := kube.Await(ctx, s.deadlines.Settle+observe.ReadTimeout, func(ctx context.Context) error {
		if err := s.reader.Journal.Quiet(ctx, quietSpan); err != nil {
			return err
		}
		nodes, nodesErr := s.api.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		pods, podsErr := s.api.CoreV1().Pods("").List(ctx, metav1.ListOptions{})
		workloads, workloadsErr := rollouts(ctx, s.api)
		if err := errors.Join(nodesErr, podsErr, workloadsErr); err != nil {
			return fmt.Errorf("list workloads: %w", err)
		}
		now := newWorkloads(nodes.Items, pods.Items, workloads)
		now.refused = s.refusals(ctx, now)
		moving = now.unsettled()
		maps.DeleteFunc(moving, func(uid, _ string) bool { return s.excused[uid] != "" })
		maps.DeleteFunc(s.unsettledSince, func(uid string, _ time.Time) bool { return moving[uid] == "" })
		waiting := s.awaitDisplaced(ctx, nodes.Items, pods.Items)
		for uid, what := range moving {
			if !overdue(s.unsettledSince, uid, s.deadlines.Settle) {
				waiting = errors.New(what)
			}
		}
		if waiting == nil {
			s.shortages = s.explain(ctx, now, moving)
		}
		return waiting
	})
	if err == nil && len(moving) > 0 {
		return unsettledError{moving, s.deadlines.Settle}
	}
	return err
}

// ResetDeadlines gives whatever is overdue its whole deadline again, since a step may have freed it.
func (s *Settler) ResetDeadlines() {
	clear(s.dueSince)
	clear(s.unsettledSince)
	clear(s.displacedSince)
}

// overdue starts the clock for a UID that has none, and reports whether the deadline has passed on it.
func overdue(since map[string]time.Time, uid string, deadline time.Duration) bool {
	if since[uid].IsZero() {
		since[uid] = time.Now()
	}
	return time.Since(since[uid]) >= deadline
}
