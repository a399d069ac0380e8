package kind

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"k8s.io/client-go/kubernetes"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
	"github.com/switchback-k8s/switchback/internal/base/files"
)

type cluster struct {
	*assets
	spec   clusters.Spec
	report func(clusters.Event)
	noted  sync.Map
	dir    *files.WorkDir
	// name begins the name of every container; batches counts kind's calls.
	name    string
	batches int
	// userArchives hold the user's images.
	userArchives []string

	access clusters.Access
	client kubernetes.Interface
	// stops end what runs beside the cluster.
	stops []func()

	// configuredBy is the release in kubeadm's ClusterConfiguration.
	configuredBy clusters.Release
	leader       int
	// allUp is whether the last change left every component up.
	allUp bool
	// checkedLogs holds the logs of the containers whose exits have been checked, and crashes those not yet reported.
	checkedLogs map[string]bool
	crashes     []*clusters.StartError

	// mu guards the list of nodes, which traffic and the volume provisioner read at any time.
	mu    sync.Mutex
	nodes []*node
	// auditing guards each node's auditRead.
	auditing sync.Mutex
}

var _ interface {
	clusters.Cluster
	clusters.CrashReporter
	clusters.Elector
	clusters.LogExporter
	clusters.NodeShell
	clusters.ServiceCaller
} = (*cluster)(nil)

func (c *cluster) Access() clusters.Access { return c.access }

func (c *cluster) where(chosen func(*node) bool) []*node {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.nodes), func(n *node) bool { return !chosen(n) })
}

func (c *cluster) all() []*node { return c.where(func(*node) bool { return true }) }

func (c *cluster) members() []*node { return c.where(func(n *node) bool { return n.member > 0 }) }

// at returns the nodes of a place: one member, or all of a group.
func (c *cluster) at(place clusters.Place) ([]*node, error) {
	nodes := c.where(func(n *node) bool { return n.place(place.Component) == place })
	if len(nodes) == 0 {
		return nil, fmt.Errorf("the cluster has no %s", place)
	}
	return nodes, nil
}

func (c *cluster) named(name string) (*node, error) {
	if found := c.where(func(n *node) bool { return n.name == name }); len(found) > 0 {
		return found[0], nil
	}
	return nil, fmt.Errorf("the cluster has no node %q, only %s", name, names(c.all()))
}

// timed reports work that kind, kubeadm or the cluster does, and the time it takes. Calls must not nest.
func (c *cluster) timed(doing string, work func() error) error {
	c.report(clusters.Event{Doing: doing})
	start := time.Now()
	defer func() { c.report(clusters.Event{Inside: time.Since(start)}) }()
	return work()
}

// note reports something for the result, once.
func (c *cluster) note(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if _, said := c.noted.LoadOrStore(text, true); !said {
		c.report(clusters.Event{Note: text})
	}
}

// each works on items in parallel, and returns the error of the first that has one.
func each[T any](items []T, work func(T) error) error {
	errs := make([]error, len(items))
	var group sync.WaitGroup
	for i, item := range items {
		group.Go(func() { errs[i] = work(item) })
	}
	group.Wait()
	return cmp.Or(errs...)
}

func (c *cluster) Exec(ctx context.Context, name string, command []string) ([]byte, error) {
	n, err := c.named(name)
	if err != nil {
		return nil, err
	}
	// Through a file, whatever the command leaves running cannot print into later scripts' output.
	const script = `out=$(mktemp); status=0; (exec "$@") >"$out" 2>&1 || status=$?; cat "$out"; rm "$out"; exit $status`
	out, err := n.Run(ctx, script, command...)
	if exit, ok := errors.AsType[*engine.ExitError](err); ok {
		return out, &clusters.Refusal{By: fmt.Sprintf("%s on %s", command[0], name), Words: exit.Error()}
	}
	return out, err
}

// CallService calls from member 1, whose kube-proxy rules outlast any apiserver.
func (c *cluster) CallService(ctx context.Context, address string) error {
	members := c.members()
	if len(members) == 0 {
		return errors.New("the cluster is closed")
	}
	limit := 10 * time.Second
	if deadline, ok := ctx.Deadline(); ok {
		limit = max(time.Until(deadline), time.Millisecond)
	}
	const script = `curl --silent --show-error --noproxy '*' --max-time "$1" --output /dev/null --write-out '%{http_code}' "$2"`
	target := url.URL{Scheme: "http", Host: address, Path: "/"}
	out, err := members[0].Run(ctx, script, fmt.Sprintf("%.3f", limit.Seconds()), target.String())
	if err != nil {
		return fmt.Errorf("call %s: %w", address, err)
	}
	if status, err := strconv.Atoi(string(out)); err != nil || status >= 500 {
		return fmt.Errorf("%s answered %s", address, out)
	}
	return nil
}

func (c *cluster) Audit(ctx context.Context) ([]byte, error) {
	c.auditing.Lock()
	defer c.auditing.Unlock()
	members := c.members()
	added := make([][]byte, len(members))
	for i, n := range members {
		out, err := n.Run(ctx, `[ ! -e "$1" ] || tail --bytes="+$2" "$1"`, auditLog, strconv.Itoa(n.auditRead+1))
		if err != nil {
			return nil, fmt.Errorf("read the audit log of %s: %w", n, err)
		}
		added[i] = out[:bytes.LastIndexByte(out, '\n')+1]
	}
	for i, n := range members {
		n.auditRead += len(added[i])
	}
	return bytes.Join(added, nil), nil
}

func (c *cluster) Close(ctx context.Context) error {
	for _, stop := range slices.Backward(c.stops) {
		stop()
	}
	c.stops = nil
	c.forget(c.all())
	if c.dir == nil {
		return nil
	}
	if err := engine.RemoveCluster(ctx, c.engine, c.name); err != nil {
		return fmt.Errorf(`remove cluster %s ("switchback clean" tries again): %w`, c.name, err)
	}
	dir := c.dir
	c.dir = nil
	return dir.Remove()
}

// forget takes nodes off the list, and closes their shells.
func (c *cluster) forget(nodes []*node) {
	c.mu.Lock()
	c.nodes = slices.DeleteFunc(c.nodes, func(n *node) bool { return slices.Contains(nodes, n) })
	c.mu.Unlock()
	for _, n := range nodes {
		n.Close()
	}
}
