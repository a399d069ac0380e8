package census

import (
	"bytes"
	"context"
	"fmt"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"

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
