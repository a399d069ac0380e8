// Package egress stands between an apiserver and the cluster network, which the local backend does not have.
// Without it, an apiserver would dial the addresses of Services and nodes on the host's real network.
package egress

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/switchback-k8s/switchback/internal/kube"
)

// ErrSimulated is a Resolver's answer for a target that a real cluster would have reached.
var ErrSimulated = errors.New(kube.SimulatedTarget)

// Resolver returns the address on this host that stands for a host:port in the cluster, or says why there is none.
type Resolver func(ctx context.Context, target string) (string, error)

// Proxy is an HTTP CONNECT proxy on an abstract Unix socket. It dials only the addresses that its Resolver gives.
type Proxy struct {
	resolve Resolver
	socket  string
	server  *http.Server
}

// Open starts a proxy.
func Open(resolve Resolver) (*Proxy, error) {
	p := &Proxy{resolve: resolve, socket: "@switchback-egress-" + rand.Text()}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: p.socket, Net: "unix"})
	if err != nil {
		return nil, fmt.Errorf("open the egress socket: %w", err)
	}
	p.server = &http.Server{Handler: http.HandlerFunc(p.connect), ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(listener) }() // It ends with Close.
	return p, nil
}

// Config is the apiserver's --egress-selector-config-file. Unless isolated, webhooks given by URL are dialled directly.
func (p *Proxy) Config(isolated bool) []byte {
	config := []byte("apiVersion: apiserver.k8s.io/v1beta1\nkind: EgressSelectorConfiguration\negressSelections:\n")
	const selection = "- {name: %s, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}}\n"
	if isolated {
		config = fmt.Appendf(config, selection, "controlplane", p.socket)
	}
	return fmt.Appendf(config, selection, "cluster", p.socket)
}

// Close stops the proxy.
func (p *Proxy) Close() error { return p.server.Close() }

func (p *Proxy) connect(w http.ResponseWriter, request *http.Request) {
	var upstream net.Conn
	address, refusal := p.resolve(request.Context(), request.URL.Host)
	if refusal == nil {
		if upstream, refusal = new(net.Dialer).DialContext(request.Context(), "tcp", address); refusal == nil {
			defer upstream.Close()
		}
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	if refusal != nil {
		// The status line is all that the apiserver quotes.
		_, _ = fmt.Fprintf(conn, "HTTP/1.1 503 %v\r\nContent-Length: 0\r\n\r\n", refusal)
		return
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
	// Either side's end, however it comes, ends both.
	go func() { _, _ = io.Copy(upstream, buffered); _ = upstream.Close() }()
	_, _ = io.Copy(conn, upstream)
}
