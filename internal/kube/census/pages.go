package census

import (
	"context"
	"fmt"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
)

// PageSize is the most keys that one request asks for.
const PageSize = 500

// Pages reads the keys that begin with root, in order and at one revision, which it returns.
//
// For each page etcd counts all the keys left in the range asked for, so that plain paging takes quadratic time.
// Where many are left, the range is narrowed to the keys that begin as the last page's did, and widened again after them.
func Pages(ctx context.Context, etcd clientv3.KV, root string, visit func([]*mvccpb.KeyValue) error, options ...clientv3.OpOption) (revision int64, err error) {
	const many = 40 * PageSize
	last := clientv3.GetPrefixRangeEnd(root)
	for from, shared, widening := max(root, "\x00"), len(root), 1; ; {
		end := clientv3.GetPrefixRangeEnd(from[:shared])
		page, err := etcd.Get(ctx, from, append(options, clientv3.WithRange(end), clientv3.WithLimit(PageSize), clientv3.WithRev(revision))...)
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
