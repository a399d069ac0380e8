package observe

import (
	"context"
	"sync"
	"time"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// DuringRestart runs an action that restarts apiservers. Meanwhile it reads any that is alive but stays unready,
// since one that cannot read its data is often gone before the action gives up on it.
func (r *Reader) DuringRestart(ctx context.Context, action func() error) error {
	const interval = 5 * time.Second
	r.unreadyReadings = nil
	readings := map[int]*evidence.Server{}
	ctx, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		unready := map[int]int{}
		for ticks := time.Tick(interval); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			for i, client := range r.Clients.Members() {
				if unready[i]++; !kube.IsResponse(client.Ready(ctx)) {
					unready[i] = 0
				}
				if unready[i] > 1 {
					r.readUnready(ctx, i+1, readings)
				}
			}
		}
	})
	err := action()
	stop()
	watcher.Wait()
	if err != nil {
		r.unreadyReadings = readings
	}
	return err
}

func (r *Reader) readUnready(ctx context.Context, number int, into map[int]*evidence.Server) {
	const patience = 5 * time.Second
	found, err := census.Read(ctx, r.Etcd, r.prefix)
	if err != nil {
		return
	}
	m, err := r.discover(ctx, number, found, patience)
	if err != nil {
		return
	}
	r.identify(found.Objects, []*member{m})
	if err := m.readAll(ctx, found.Objects); err == nil || len(m.server.Unreadable) > 0 && into[number] == nil {
		into[number] = m.server
	}
}
