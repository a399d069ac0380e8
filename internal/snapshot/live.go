package snapshot

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	"go.etcd.io/etcd/client/pkg/v3/transport"
	clientv3 "go.etcd.io/etcd/client/v3"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// requestTimeout limits one request.
const requestTimeout = time.Minute

// Endpoints says how to reach a live etcd, in the terms of etcdctl.
type Endpoints struct {
	URLs              []string
	CACert, Cert, Key string
	// Rate is the most keys to read in a second. With 0 there is no limit.
	Rate int
}

// Live is a running etcd. It is sent nothing but range requests, one at a time.
type Live struct {
	name    string
	client  *clientv3.Client
	reader  clientv3.KV
	limiter *rate.Limiter
}

// Dial makes no request yet. The caller closes it.
func Dial(e Endpoints) (*Live, error) {
	var config *tls.Config
	var err error
	if e.CACert+e.Cert+e.Key != "" {
		if config, err = (transport.TLSInfo{TrustedCAFile: e.CACert, CertFile: e.Cert, KeyFile: e.Key}).ClientConfig(); err != nil {
			return nil, Refuse("load the certificates: %w", err)
		}
	}
	client, err := census.Connect(clusters.Access{EtcdEndpoints: e.URLs, EtcdTLS: config})
	if err != nil {
		return nil, InputError{err}
	}
	live := &Live{name: strings.Join(e.URLs, ","), client: client, limiter: rate.NewLimiter(rate.Inf, 0)}
	live.reader = clientv3.NewKVFromKVClient(rangesOnly{ranges: clientv3.RetryKVClient(client)}, nil)
	if e.Rate > 0 {
		live.limiter = rate.NewLimiter(rate.Limit(e.Rate), census.PageSize)
	}
	return live, nil
}

// rangesOnly has no way to write: its other methods are those of a nil client.
type rangesOnly struct {
	etcdserverpb.KVClient
	ranges etcdserverpb.KVClient
}

// Range fails at once if there is no connection, and so says why, where etcd's client would wait.
func (r rangesOnly) Range(
	ctx context.Context, request *etcdserverpb.RangeRequest, _ ...grpc.CallOption,
) (*etcdserverpb.RangeResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return r.ranges.Range(ctx, request, grpc.WaitForReady(false), grpc.MaxCallRecvMsgSize(math.MaxInt32))
}

func (l *Live) String() string { return l.name }

// Close ends the connection.
func (l *Live) Close() error {
	_ = l.client.Close() // It reports its own cancellation.
	return nil
}

// Scan implements Source.
func (l *Live) Scan(ctx context.Context, root string, visit func(Pair)) (int64, error) {
	return l.pages(ctx, root, func(pair *mvccpb.KeyValue) bool {
		visit(Pair{pair.Key, pair.Value, pair.Lease != 0})
		return true
	})
}

// ScanKeys implements Source.
func (l *Live) ScanKeys(ctx context.Context, root string, visit func([]byte) bool) error {
	_, err := l.pages(ctx, root, func(pair *mvccpb.KeyValue) bool { return visit(pair.Key) }, clientv3.WithKeysOnly())
	return err
}

func (l *Live) pages(ctx context.Context, root string, visit func(*mvccpb.KeyValue) bool, options ...clientv3.OpOption) (int64, error) {
	errStop := errors.New("stop")
	revision, err := census.Pages(ctx, l.reader, root, func(page []*mvccpb.KeyValue) error {
		for _, pair := range page {
			if !visit(pair) {
				return errStop
			}
		}
		return l.limiter.WaitN(ctx, len(page))
	}, options...)
	switch {
	case err == nil, errors.Is(err, errStop):
		return revision, nil
	case errors.Is(err, rpctypes.ErrCompacted):
		return 0, fmt.Errorf("%s compacted its history during the read: raise --rate, or inspect a snapshot", l)
	}
	return 0, fmt.Errorf("%s: %w (check --endpoints, --cacert, --cert and --key)", l, err)
}
