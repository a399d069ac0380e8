// Package census reads what a cluster's etcd holds, and takes each object's type from its bytes.
package census

import (
	"fmt"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"github.com/switchback-k8s/switchback/clusters"
)

// Connect returns a client of the cluster's etcd, which need not be running yet.
func Connect(access clusters.Access) (*clientv3.Client, error) {
	// Members restart all the time, and gRPC's own back-off grows to minutes.
	reconnect := grpc.WithConnectParams(grpc.ConnectParams{
		Backoff:           backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.5, MaxDelay: 250 * time.Millisecond},
		MinConnectTimeout: 20 * time.Second,
	})
	client, err := clientv3.New(clientv3.Config{
		Endpoints:   access.EtcdEndpoints,
		TLS:         access.EtcdTLS.Clone(),
		Logger:      zap.NewNop(),
		DialOptions: []grpc.DialOption{reconnect},
	})
	if err != nil {
		return nil, fmt.Errorf("connect to etcd: %w", err)
	}
	return client, nil
}
