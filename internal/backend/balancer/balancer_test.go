package balancer

import (
	"context"
	"errors"
	"io"
	"net"
	"sync/atomic"
	"testing"
)

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// greeter answers each connection with one letter. Its health check takes its answers from a channel.
type greeter struct {
	Server
	answers chan error
	last    atomic.Pointer[error]
}

func newGreeter(t *testing.T, letter string) *greeter {
	listener := listen(t)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_, _ = io.WriteString(conn, letter)
			go func() { _, _ = io.Copy(io.Discard, conn); _ = conn.Close() }()
		}
	}()
	g := &greeter{answers: make(chan error)}
	g.last.Store(new(error))
	g.Server = Server{Address: listener.Addr().String(), Ready: func(ctx context.Context) error {
		select {
		case err := <-g.answers:
			g.last.Store(&err)
		case <-ctx.Done():
		}
		return *g.last.Load()
	}}
	return g
}

// answer returns once the balancer has acted on the answer, which it has when it asks again.
func (g *greeter) answer(err error) { g.answers <- err; g.answers <- err }

// stumbling fails its first Accept.
type stumbling struct {
	net.Listener
	stumbled atomic.Bool
}

func (s *stumbling) Accept() (net.Conn, error) {
	if !s.stumbled.Swap(true) {
		return nil, errors.New("too many open files")
	}
	return s.Listener.Accept()
}

func TestOneFailedAcceptDoesNotEndTheBalancer(t *testing.T) {
	server, front := newGreeter(t, "a"), &stumbling{Listener: listen(t)}
	defer Serve(front, []Server{server.Server}).Close()
	server.answer(nil)
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", front.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := io.ReadFull(conn, make([]byte, 1)); err != nil {
		t.Error(err)
	}
}

func TestConnectionsFollowReadiness(t *testing.T) {
	a, b := newGreeter(t, "a"), newGreeter(t, "b")
	front := listen(t)
	defer Serve(front, []Server{a.Server, b.Server}).Close()
	dial := func() (string, net.Conn) {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", front.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		letter := make([]byte, 1)
		if _, err := io.ReadFull(conn, letter); err != nil {
			t.Fatal(err)
		}
		return string(letter), conn
	}

	a.answer(nil)
	b.answer(nil)
	open := map[string]net.Conn{}
	for range 2 {
		letter, conn := dial()
		open[letter] = conn
	}
	if len(open) != 2 {
		t.Fatalf("two ready servers, but connections went to %v", open)
	}

	a.answer(errors.New("shutting down"))
	if _, err := open["a"].Read(make([]byte, 1)); err == nil {
		t.Error("the connection to the unready server is still open")
	}
	for range 3 {
		if letter, _ := dial(); letter != "b" {
			t.Errorf("a connection went to the unready server %s", letter)
		}
	}

	b.answer(errors.New("shutting down"))
	if letter, _ := dial(); letter != "a" && letter != "b" {
		t.Errorf("with no server ready, got %q", letter)
	}
}
