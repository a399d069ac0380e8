package rules_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// withTraffic makes a path of three steps with one acknowledged write each, at revisions 10, 20 and 30,
// and one watch that saw them all. It then lets spoil change that.
func withTraffic(spoil func(*path, *evidence.Traffic)) func(*path) {
	return func(p *path) {
		p.move()
		p.step()
		p.Traffic = &evidence.Traffic{
			APIBudget: 5 * time.Second, WorkloadBudget: 10 * time.Second, Endpoints: []int{evidence.Balancer},
			Watches: []evidence.Watch{{From: 1, To: 30, Step: 3, Seen: []int64{10, 20, 30}}},
		}
		for step := 1; step <= 3; step++ {
			p.Traffic.Writes = append(p.Traffic.Writes, evidence.Write{
				Name: fmt.Sprint("w", step), Step: step, Answer: evidence.Acknowledged, Revision: int64(10 * step),
			})
		}
		spoil(p, p.Traffic)
	}
}

func TestTrafficLostWrite(t *testing.T) {
	const first, second = "ConfigMap switchback-probes/w1", "ConfigMap switchback-probes/w2"
	check(t, "traffic/lost-write", []example{
		{name: "gone from etcd", path: withTraffic(func(_ *path, h *evidence.Traffic) { h.Writes[0].GoneAt, h.Writes[1].GoneAt = 3, 3 }),
			want: []finding{{steps: "3", objects: first + ", " + second, says: "acknowledged by the API in step 1"}}},
		{name: "a read missed it", path: withTraffic(func(_ *path, h *evidence.Traffic) { h.Writes[1].MissedAt = 2 }),
			want: []finding{{steps: "2", objects: second, says: "reads did not find"}}},
		{name: "a watch skipped it", path: withTraffic(func(_ *path, h *evidence.Traffic) { h.Watches[0].Seen = []int64{10, 30} }),
			want: []finding{{steps: "2", objects: second, says: "a watch through the API skipped"}}},
		{name: "an empty list", path: withTraffic(func(_ *path, h *evidence.Traffic) {
			h.Watches = append(h.Watches, evidence.Watch{Endpoint: 1, To: 15, Step: 2})
		}), want: []finding{{steps: "2", objects: first, says: "a list through apiserver 1 lacked"}}},
		{name: "a restore excuses only what came after its snapshot", path: withTraffic(func(p *path, h *evidence.Traffic) {
			p.now.RestoredTo, h.Writes[0].GoneAt, h.Writes[1].GoneAt = 10, 3, 3
		}), want: []finding{{steps: "3", objects: first}}},
		{name: "a restore does not excuse later writes", path: withTraffic(func(p *path, h *evidence.Traffic) {
			p.Steps[0].RestoredTo, h.Writes[1].GoneAt = 5, 3
		}), want: []finding{{steps: "3", objects: second}}},

		{name: "a broken watch lists again, in order of name", path: withTraffic(func(_ *path, h *evidence.Traffic) {
			h.Watches = []evidence.Watch{
				{From: 1, To: 10, Seen: []int64{10}}, {To: 25, Seen: []int64{20, 10}}, {From: 25, To: 30, Seen: []int64{30}},
			}
		})},
		{name: "refused and unknown writes are not promised", path: withTraffic(func(_ *path, h *evidence.Traffic) {
			h.Writes = append(h.Writes, evidence.Write{Step: 2, Answer: evidence.Unknown, GoneAt: 2}, evidence.Write{
				Step: 2, Answer: evidence.Rejected, GoneAt: 2,
			})
		})},
		{name: "what a restore gave up shows a step late", path: withTraffic(func(p *path, h *evidence.Traffic) {
			p.Steps[1].RestoredTo, h.Writes[0].GoneAt = 5, 3
			p.Steps[1].Gaps = map[evidence.Part]evidence.Quote{evidence.Census: "etcd did not answer"}
		}), gaps: []int{2}},
		{name: "a step without an acknowledged write", path: withTraffic(func(_ *path, h *evidence.Traffic) {
			h.Writes[1].Answer = evidence.Unknown
		}), gaps: []int{2}},
		{name: "a member that carried nothing", path: withTraffic(func(_ *path, h *evidence.Traffic) {
			h.Endpoints = append(h.Endpoints, 1)
		}), gaps: []int{1, 2, 3}},
		{name: "no watch delivered anything", path: withTraffic(func(_ *path, h *evidence.Traffic) { h.Watches[0].From = 0 }),
			gaps: []int{3}},
		{name: "no traffic", path: func(*path) {}, gaps: []int{1}},
	})
}

func TestTrafficOutage(t *testing.T) {
	// down makes an outage from so long into the path. Step 2 restarts components.
	down := func(workload bool, from, length time.Duration, also ...func(*path)) func(*path) {
		return withTraffic(func(p *path, h *evidence.Traffic) {
			h.Outages = []evidence.Outage{
				{Workload: workload, From: epoch.Add(from), To: epoch.Add(from + length), Error: "connection refused"},
			}
			for _, change := range also {
				change(p)
			}
		})
	}
	const second = time.Second
	check(t, "traffic/outage", []example{
		{name: "an HA restart takes the API away", members: 3, path: down(false, stepLength, 6*second),
			want: []finding{{steps: "2", says: "the API was down for longer than its budget of 5s | down for 6s: connection refused"}}},
		{name: "one outage across two steps", members: 3, path: down(false, stepLength-3*second, 6*second),
			want: []finding{{steps: "1", says: "down for 6s"}}},
		{name: "the only member stays away after its restart", path: down(false, 2*stepLength-20*second, 27*second),
			want: []finding{{steps: "3", says: "down for 7s"}}},
		{name: "a restart does not excuse the workload", path: down(true, stepLength, 11*second),
			want: []finding{{steps: "2", says: "a workload was down"}}},
		{name: "just within the budget", members: 3, path: down(false, stepLength, 5*second)},
		{name: "the workload has its own budget", path: down(true, stepLength, 10*second)},
		{name: "the only member restarts", path: down(false, stepLength, 50*second)},
		{name: "a snapshot is restored", members: 3, path: down(false, stepLength, 50*second, func(p *path) { p.Steps[1].RestoredTo = 1 })},
		{name: "the workload never answered", path: withTraffic(func(_ *path, h *evidence.Traffic) { h.Workload = true }), gaps: []int{1}},
		{name: "nothing was written", path: withTraffic(func(_ *path, h *evidence.Traffic) { h.Writes = nil }), gaps: []int{1}},
		{name: "no traffic", path: func(*path) {}, gaps: []int{1}},
	})
}
