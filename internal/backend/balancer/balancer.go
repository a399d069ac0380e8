// Package balancer spreads TCP connections over the servers that are ready.
package balancer

import (
	"context"
	"io"
	"net"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	checkInterval = 200 * time.Millisecond
	checkTimeout  = 5 * time.Second
)

// Server is one destination.
type Server struct {
	Address string
	// Ready is its health check.
	Ready func(context.Context) error
}

// Balancer forwards each connection to the next ready server, and cuts the connections of a server that
// stops being ready, so that clients move on. While none is ready it tries them all.
type Balancer struct {
	listener net.Listener
	stop     context.CancelFunc
	workers  sync.WaitGroup

	mu      sync.Mutex
	servers []*server
	next    int
}

type server struct {
	Server
	// whileReady lasts as long as the server stays ready. It is nil while the server is not.
	whileReady  context.Context
	markUnready context.CancelFunc
}

// Serve balances the listener's connections until Close.
func Serve(listener net.Listener, servers []Server) *Balancer {
	ctx, stop := context.WithCancel(context.Background())
	b := &Balancer{listener: listener, stop: stop}
	for _, s := range servers {
		b.servers = append(b.servers, &server{Server: s})
	}
	for _, s := range b.servers {
		b.workers.Go(func() {
			wait.UntilWithContext(ctx, func(ctx context.Context) { b.check(ctx, s) }, checkInterval)
		})
	}
	b.workers.Go(func() {
		// An error, such as a lack of file descriptors, may be transient.
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			for {
				client, err := listener.Accept()
				if err != nil {
					return
				}
				b.workers.Go(func() { b.forward(ctx, client) })
			}
		}, checkInterval)
	})
	return b
}

// Close ends all connections.
func (b *Balancer) Close() error {
	b.stop()
	err := b.listener.Close()
	b.workers.Wait()
	return err
}

func (b *Balancer) check(ctx context.Context, s *server) {
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	ready := s.Ready(limited) == nil

	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case ready && s.whileReady == nil:
		s.whileReady, s.markUnready = context.WithCancel(ctx)
	case !ready && s.whileReady != nil:
		s.markUnready()
		s.whileReady = nil
	}
}

// candidate is a server to try, and how long a connection to it may last.
type candidate struct {
	address string
	ctx     context.Context
}

func (b *Balancer) candidates(ctx context.Context) []candidate {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.next++
	var ready, all []candidate
	for i := range b.servers {
		s := b.servers[(b.next+i)%len(b.servers)]
		all = append(all, candidate{s.Address, ctx})
		if s.whileReady != nil {
			ready = append(ready, candidate{s.Address, s.whileReady})
		}
	}
	if len(ready) > 0 {
		return ready
	}
	return all
}

func (b *Balancer) forward(ctx context.Context, client net.Conn) {
	defer client.Close()
	dialer := net.Dialer{Timeout: checkTimeout}
	for _, next := range b.candidates(ctx) {
		upstream, err := dialer.DialContext(next.ctx, "tcp", next.address)
		if err != nil {
			continue
		}
		// Either side's end, however it comes, ends both.
		cut := func() { _, _ = client.Close(), upstream.Close() }
		release := context.AfterFunc(next.ctx, cut)
		b.workers.Go(func() { _, _ = io.Copy(upstream, client); cut() })
		_, _ = io.Copy(client, upstream)
		cut()
		release()
		return
	}
}
