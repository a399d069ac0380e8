package local

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"

	"github.com/switchback-k8s/switchback/clusters"
)

// addresses is a cluster's own address in 127.0.0.0/8. A component's port is free while it restarts,
// so on 127.0.0.1 another run, or any outgoing connection, could take it.
type addresses struct {
	host      string
	firstPort int
}

const portsPerMember = 5

var portOffsets = map[clusters.Component]int{clusters.APIServer: 0, clusters.ControllerManager: 1, clusters.Scheduler: 2, clusters.Etcd: 3}

// chooseAddresses finds ports that nothing listens on, not even on all addresses. They lie below the ephemeral range.
func chooseAddresses(ctx context.Context, members int) (addresses, error) {
	var err error
	for range 20 {
		a := addresses{fmt.Sprintf("127.%d.%d.%d", 1+rand.IntN(250), rand.IntN(256), 1+rand.IntN(250)), 12000 + rand.IntN(17000)}
		if err = a.check(ctx, members); err == nil {
			return a, nil
		}
	}
	return addresses{}, fmt.Errorf("find free ports on the loopback interface: %w", err)
}

func (a addresses) check(ctx context.Context, members int) error {
	for offset := range (members + 1) * portsPerMember {
		listener, err := listen(ctx, a.at(a.firstPort+offset))
		if err != nil {
			return err
		}
		if err := listener.Close(); err != nil {
			return err
		}
	}
	return nil
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", address)
}

func (a addresses) at(port int) string { return net.JoinHostPort(a.host, strconv.Itoa(port)) }

func (a addresses) port(place clusters.Place) int {
	return a.firstPort + place.Member*portsPerMember + portOffsets[place.Component]
}

func (a addresses) url(place clusters.Place) string { return "https://" + a.at(a.port(place)) }

func (a addresses) peerURL(member int) string {
	return "https://" + a.at(a.port(at(clusters.Etcd, member))+1)
}

func (a addresses) balancer() string { return a.at(a.firstPort) }

func at(component clusters.Component, member int) clusters.Place {
	return clusters.Place{Component: component, Member: member}
}
