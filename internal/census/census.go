package census

import (
	"context"
	"fmt"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

const pageSize = 1000

// Census is all of etcd at one revision.
type Census struct {
	Revision int64
	// Objects are in order of key. Those that are encrypted or undecodable still need Identify.
	Objects []*evidence.Object
	// Values holds the bytes of every key, Switchback's own probes included. It is secret.
	Values map[string][]byte
}

// Read takes a census, in pages.
func Read(ctx context.Context, etcd clientv3.KV) (*Census, error) {
	census := &Census{Values: map[string][]byte{}}
	for from := root; ; {
		page, err := etcd.Get(ctx, from,
			clientv3.WithRange(clientv3.GetPrefixRangeEnd(root)), clientv3.WithLimit(pageSize), clientv3.WithRev(census.Revision))
		if err != nil {
			return nil, fmt.Errorf("read etcd: %w", err)
		}
		if census.Revision == 0 {
			census.Revision = page.Header.Revision
		}
		for _, pair := range page.Kvs {
			key := string(pair.Key)
			census.Values[key] = pair.Value
			if counted(key) {
				census.Objects = append(census.Objects, objectOf(pair))
			}
			from = key + "\x00"
		}
		if !page.More {
			return census, nil
		}
	}
}

// Revision returns a revision that includes every write acknowledged so far.
func Revision(ctx context.Context, etcd clientv3.KV) (int64, error) {
	answer, err := etcd.Get(ctx, root, clientv3.WithCountOnly())
	if err != nil {
		return 0, fmt.Errorf("ask etcd for its revision: %w", err)
	}
	return answer.Header.Revision, nil
}

// HoldsConfigMap reports whether the census found a ConfigMap, even one of Switchback's own.
func (c *Census) HoldsConfigMap(namespace, name string) bool {
	_, found := c.Values[root+"configmaps/"+namespace+"/"+name]
	return found
}

func objectOf(pair *mvccpb.KeyValue) *evidence.Object {
	object := describe(pair.Value)
	object.Key, object.Created, object.Modified, object.Expires = string(pair.Key), pair.CreateRevision, pair.ModRevision, pair.Lease != 0
	return &object
}

// Clone returns a census whose objects can be completed without changing these.
func (c *Census) Clone() *Census {
	clone := &Census{Revision: c.Revision, Values: c.Values}
	for _, object := range c.Objects {
		clone.Objects = append(clone.Objects, new(*object))
	}
	return clone
}
