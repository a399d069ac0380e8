// Package census reads what a cluster's etcd holds, and takes each object's type from its bytes.
package census

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
)

// Census is all of a cluster's etcd at one revision.
type Census struct {
	Prefix   Prefix
	Revision int64
	// Objects are in order of key. Those that are encrypted or undecodable still need Identify.
	Objects []*evidence.Object
	// Values holds the bytes of every key, Switchback's own probes included. It is secret.
	Values map[string][]byte
}

// Read takes a census.
func Read(ctx context.Context, etcd clientv3.KV, prefix Prefix) (census *Census, err error) {
	census = &Census{Prefix: prefix, Values: map[string][]byte{}}
	census.Revision, err = Pages(ctx, etcd, prefix.Root(), func(page []*mvccpb.KeyValue) error {
		for _, pair := range page {
			key := string(pair.Key)
			census.Values[key] = pair.Value
			if _, counted := prefix.counted(key); counted {
				census.Objects = append(census.Objects, objectOf(pair))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return census, nil
}

// Revision returns a revision that includes every write acknowledged so far.
func Revision(ctx context.Context, etcd clientv3.KV) (int64, error) {
	answer, err := etcd.Get(ctx, DefaultPrefix, clientv3.WithCountOnly())
	if err != nil {
		return 0, fmt.Errorf("ask etcd for its revision: %w", err)
	}
	return answer.Header.Revision, nil
}

// Unchanged reports whether etcd still holds at a key what the census found there.
func (c *Census) Unchanged(ctx context.Context, etcd clientv3.KV, key string) (bool, error) {
	answer, err := etcd.Get(ctx, key)
	if err != nil {
		return false, fmt.Errorf("ask etcd for %s: %w", key, err)
	}
	return len(answer.Kvs) == 1 && bytes.Equal(answer.Kvs[0].Value, c.Values[key]), nil
}

// HoldsConfigMap reports whether the census found a ConfigMap, even one of Switchback's own.
func (c *Census) HoldsConfigMap(namespace, name string) bool {
	_, found := c.Values[c.Prefix.Root()+"configmaps/"+namespace+"/"+name]
	return found
}

func objectOf(pair *mvccpb.KeyValue) *evidence.Object {
	object := describe(pair.Value)
	object.Key, object.Created, object.Modified, object.Expires = string(pair.Key), pair.CreateRevision, pair.ModRevision, pair.Lease != 0
	return &object
}

// Clone returns a census whose objects can be completed without changing these.
func (c *Census) Clone() *Census {
	clone := &Census{Prefix: c.Prefix, Revision: c.Revision, Values: c.Values}
	for _, object := range c.Objects {
		clone.Objects = append(clone.Objects, new(*object))
	}
	return clone
}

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

// PageSize is the most keys that one request asks for.
const PageSize = 500

type pageFunc = func([]*mvccpb.KeyValue) error

// Pages reads the keys that begin with root, in order and at one revision, which it returns.
//
// For each page etcd counts all the keys left in the range asked for, so that plain paging takes quadratic time.
// Where many are left, the range is narrowed to the keys that begin as the last page's did, and widened again after them.
func Pages(ctx context.Context, etcd clientv3.KV, root string, visit pageFunc, options ...clientv3.OpOption) (int64, error) {
	const many = 40 * PageSize
	var revision int64
	last := clientv3.GetPrefixRangeEnd(root)
	for from, shared, widening := max(root, "\x00"), len(root), 1; ; {
		end := clientv3.GetPrefixRangeEnd(from[:shared])
		bounds := []clientv3.OpOption{clientv3.WithRange(end), clientv3.WithLimit(PageSize), clientv3.WithRev(revision)}
		page, err := etcd.Get(ctx, from, append(options, bounds...)...)
		if err != nil {
			return 0, fmt.Errorf("read etcd: %w", err)
		}
		if revision == 0 {
			revision = page.Header.Revision
		}
		if err := visit(page.Kvs); err != nil {
			return 0, err
		}
		switch {
		case page.More:
			first, final := page.Kvs[0].Key, page.Kvs[len(page.Kvs)-1].Key
			for page.Count > many && shared < min(len(first), len(final)) && first[shared] == final[shared] {
				shared++
			}
			from, widening = string(final)+"\x00", 1
		case end == last:
			return revision, nil
		default:
			from, shared, widening = end, max(len(root), min(shared, len(end))-widening), 2*widening
		}
	}
}
