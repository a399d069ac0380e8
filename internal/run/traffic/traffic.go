// Package traffic keeps writing, reading and watching while a path runs, and records every answer.
package traffic

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

const (
	interval       = 250 * time.Millisecond
	requestTimeout = 5 * time.Second
)

// Generator is the running traffic of one cluster.
type Generator struct {
	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	mu      sync.Mutex
	step    int
	history evidence.Traffic
	// watched is the latest revision that each route's watch has reached.
	watched map[int]int64
	// down holds the outages that have not ended, by whether they are the workload's.
	down          map[bool]*evidence.Outage
	interruptions []Interruption
	// complaint is the latest failure of a write.
	complaint error
}

// Start sends traffic through the balancer and, if there are several, through each member.
// The probe namespace must exist.
func Start(routes kube.Clients) *Generator {
	ctx, stop := context.WithCancel(context.Background())
	g := &Generator{ctx: ctx, stop: stop, step: 1, watched: map[int]int64{}, down: map[bool]*evidence.Outage{}}
	if len(routes.Members()) == 1 {
		routes = routes[:1]
	}
	for route, client := range routes {
		g.history.Routes = append(g.history.Routes, route)
		sent := 0
		g.repeat(func(ctx context.Context) {
			sent++
			g.write(ctx, route, client, fmt.Sprintf("write-%d-%d", route, sent))
			g.read(ctx, client)
		})
		g.repeat(func(ctx context.Context) { g.watch(ctx, route, client) })
	}
	return g
}

func (g *Generator) repeat(work func(context.Context)) {
	g.workers.Go(func() { wait.UntilWithContext(g.ctx, work, interval) })
}

// Enter says which step the traffic belongs to from now on.
func (g *Generator) Enter(step int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.step = step
	g.interruptions = slices.DeleteFunc(g.interruptions, func(i Interruption) bool { return !i.To.IsZero() })
}

// Written counts the writes so far.
func (g *Generator) Written() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.history.Writes)
}

// Flush waits until, on every route, a write beyond that count has been acknowledged and the watch has delivered it.
// It gives up early on a cluster that refuses the writes; the history then shows too little traffic.
func (g *Generator) Flush(ctx context.Context, since int, deadline time.Duration) error {
	errRefused := errors.New("the writes are refused")
	return kube.Until(ctx, deadline, func(context.Context) error {
		g.mu.Lock()
		defer g.mu.Unlock()
		fresh := g.history.Writes[since:]
		for _, route := range g.history.Routes {
			i := slices.IndexFunc(fresh, func(w evidence.Write) bool { return w.Route == route && w.Answer == evidence.Acknowledged })
			switch {
			case i < 0 && len(fresh) > 8*len(g.history.Routes) && declined(g.complaint):
				return fmt.Errorf("%w: %w", errRefused, g.complaint)
			case i < 0:
				return errors.Join(fmt.Errorf("no write was acknowledged on route %d", route), g.complaint)
			case g.watched[route] < fresh[i].Revision:
				return fmt.Errorf("the watch on route %d is behind", route)
			}
		}
		return nil
	}, func(err error) bool { return errors.Is(err, errRefused) })
}

// Verify looks in a census for every write that was acknowledged at or before its revision.
func (g *Generator) Verify(found *census.Census) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for i, write := range g.history.Writes {
		due := write.Answer == evidence.Acknowledged && write.GoneAt == 0 && (write.Revision <= found.Revision || write.Step < g.step)
		if due && !found.HoldsConfigMap(evidence.ProbeNamespace, write.Name) {
			g.history.Writes[i].GoneAt = g.step
		}
	}
}

// Stop ends the traffic, and returns its history.
func (g *Generator) Stop() *evidence.Traffic {
	g.stop()
	g.workers.Wait()
	for _, workload := range []bool{false, true} {
		g.sample(workload, time.Now(), nil)
	}
	return &g.history
}

// sample notes whether a request that was sent at a given time was served. The caller holds the lock.
func (g *Generator) sample(workload bool, sent time.Time, err error) {
	switch open := g.down[workload]; {
	case err != nil && open == nil:
		g.down[workload] = &evidence.Outage{Workload: workload, From: sent, Error: evidence.QuoteOf(err)}
	case err == nil && open != nil:
		open.To = sent
		g.history.Outages = append(g.history.Outages, *open)
		delete(g.down, workload)
	}
}
