// Package egress stands between an apiserver and the cluster network, which the local backend does not have.
// Without it, an apiserver would dial the addresses of Services and nodes on the host's real network.
package egress

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"time"
)

// Refusal is in the apiserver's error when it tried to reach a Service, pod or node.
const Refusal = "simulated pods and nodes take no connections"

// Gate is an HTTP CONNECT proxy on an abstract Unix socket. It lets nothing through.
type Gate struct {
	socket string
	server *http.Server
}

// Open starts a gate.
func Open() (*Gate, error) {
	g := &Gate{socket: "@switchback-egress-" + rand.Text()}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: g.socket, Net: "unix"})
	if err != nil {
		return nil, fmt.Errorf("open the egress socket: %w", err)
	}
	g.server = &http.Server{Handler: http.HandlerFunc(refuse), ReadHeaderTimeout: time.Minute}
	go func() { _ = g.server.Serve(listener) }() // It ends with Close.
	return g, nil
}

// Config is the apiserver's --egress-selector-config-file. Webhooks given by URL are still dialled directly.
func (g *Gate) Config() []byte {
	return fmt.Appendf(nil, `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
- name: cluster
  connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}
`, g.socket)
}

// Close stops the gate.
func (g *Gate) Close() error { return g.server.Close() }

// refuse writes its own status line, since that is all that the apiserver quotes.
func refuse(w http.ResponseWriter, _ *http.Request) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	_, _ = fmt.Fprintf(conn, "HTTP/1.1 503 %s\r\nContent-Length: 0\r\n\r\n", Refusal)
}
