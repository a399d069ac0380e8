package traffic

import (
	"cmp"
	"slices"
	"time"
)

// Interruption is a stretch in which an apiserver was away from its clients. It begins when a watch breaks or a write fails,
// since a write that waits in the queue of a starting server does not fail. It ends when a later write is answered.
type Interruption struct {
	// To is zero while it lasts.
	From, To time.Time
	endpoint int
}

// retryAfter is the pause that an apiserver asks of its clients while it stops or starts.
const retryAfter = 5 * time.Second

// RetriedBy is when every client has taken up again what the interruption made it drop. One that was told to retry later
// sleeps for retryAfter. A work queue doubles its pause with each failure, so its last is no longer than the interruption.
func (i Interruption) RetriedBy() time.Time {
	to := cmp.Or(i.To, time.Now())
	return to.Add(max(retryAfter, to.Sub(i.From)+time.Second))
}

// Interruptions returns those of the step under way, on any endpoint.
func (g *Generator) Interruptions() []Interruption {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.interruptions)
}

// interrupted returns an endpoint's interruption, if one lasts. The caller holds the lock, as for the next.
func (g *Generator) interrupted(endpoint int) *Interruption {
	if i := slices.IndexFunc(g.interruptions, func(i Interruption) bool { return i.endpoint == endpoint && i.To.IsZero() }); i >= 0 {
		return &g.interruptions[i]
	}
	return nil
}

func (g *Generator) interrupt(endpoint int, at time.Time) {
	if g.interrupted(endpoint) == nil {
		g.interruptions = append(g.interruptions, Interruption{From: at, endpoint: endpoint})
	}
}
