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
	// watched is the latest revision that each endpoint's watch has reached.
	watched map[int]int64
	// down holds the outages that have not ended, by whether they are the workload's.
	down          map[bool]*evidence.Outage
	interruptions []Interruption
	lastError     error
}

// Start sends traffic through the balancer and, if there are several, through each member.
// The probe namespace must exist.
func Start(endpoints kube.Clients) *Generator {
	ctx, stop := context.WithCancel(context.Background())
	g := &Generator{ctx: ctx, stop: stop, step: 1, watched: map[int]int64{}, down: map[bool]*evidence.Outage{}}
	if len(endpoints.Members()) == 1 {
		endpoints = endpoints[:1]
	}
	for endpoint, client := range endpoints {
		g.history.Endpoints = append(g.history.Endpoints, endpoint)
		sent := 0
		g.repeat(func(ctx context.Context) {
			sent++
			g.write(ctx, endpoint, client, fmt.Sprintf("write-%d-%d", endpoint, sent))
			g.read(ctx, client)
		})
		g.repeat(func(ctx context.Context) { g.watch(ctx, endpoint, client) })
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

func (g *Generator) Written() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.history.Writes)
}

// Flush waits until, on every endpoint, a write beyond that count has been acknowledged and the watch has delivered it.
// It gives up early on a cluster that refuses the writes; the history then shows too little traffic.
func (g *Generator) Flush(ctx context.Context, since int, deadline time.Duration) error {
	errRefused := errors.New("the writes are refused")
	return kube.Until(ctx, deadline, func(context.Context) error {
		g.mu.Lock()
		defer g.mu.Unlock()
		fresh := g.history.Writes[since:]
		for _, endpoint := range g.history.Endpoints {
			i := slices.IndexFunc(fresh, func(w evidence.Write) bool { return w.Endpoint == endpoint && w.Answer == evidence.Acknowledged })
			switch {
			case i < 0 && len(fresh) > 8*len(g.history.Endpoints) && declined(g.lastError):
				return fmt.Errorf("%w: %w", errRefused, g.lastError)
			case i < 0:
				return errors.Join(fmt.Errorf("no write was acknowledged on endpoint %d", endpoint), g.lastError)
			case g.watched[endpoint] < fresh[i].Revision:
				return fmt.Errorf("the watch on endpoint %d is behind", endpoint)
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
