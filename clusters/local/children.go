package local

import (
	"context"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/process"
)

const (
	stopGrace    = 15 * time.Second
	pollInterval = 25 * time.Millisecond
	tailLines    = 12
)

// child is a component's process.
type child struct {
	clusters.Instance
	*process.Process
	stopped atomic.Bool
}

func (c *child) failure(cause string) *clusters.StartError {
	return &clusters.StartError{Place: c.Place, Version: c.Release.Version, Cause: cause, LogTail: c.Tail(tailLines)}
}

// start replaces whatever runs in an instance's place, and waits until the instance is ready.
func (c *cluster) start(ctx context.Context, instance clusters.Instance) error {
	name := program(instance.Component)
	path, err := c.spec.Binaries.Path(ctx, name, instance.Release)
	if err != nil {
		return err
	}
	c.spec.Report(clusters.Event{Doing: fmt.Sprintf("starting %s at %s", instance.Place, instance.Release.Version)})
	c.stop(ctx, instance.Place)
	arguments, err := c.arguments(instance)
	if err != nil {
		return err
	}
	command := process.Command{
		Path: path, Args: arguments, Dir: c.dir.Path,
		Env: []string{"HOME=" + c.dir.Path, "TMPDIR=" + c.dir.Path, "SSL_CERT_FILE=" + c.keys.cert(webhookCA)},
		Log: filepath.Join(c.spec.LogDir, fmt.Sprintf("%s-%d.log", name, instance.Member)),
	}
	if instance.Component == clusters.Etcd && strings.HasPrefix(instance.Release.Version, "3.4") && runtime.GOARCH == "arm64" {
		command.Env = append(command.Env, "ETCD_UNSUPPORTED_ARCH=arm64")
	}
	// An apiserver's identity follows its host name.
	if instance.Component == clusters.APIServer && c.spec.ControlPlanes > 1 && process.CanSetHostname() {
		command.Hostname = fmt.Sprintf("control-plane-%d", instance.Member)
	}
	started, err := process.Start(command)
	if err != nil {
		return err
	}
	ch := &child{Instance: instance, Process: started}
	c.mu.Lock()
	c.children[instance.Place] = ch
	c.mu.Unlock()

	if err := c.await(ctx, ch, "was not ready", func(ctx context.Context) error { return c.ready(ctx, ch.Place) }); err != nil {
		return err
	}
	go c.supervise(ch)
	return nil
}

// startAll starts instances side by side.
func (c *cluster) startAll(ctx context.Context, instances []clusters.Instance) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, instance := range instances {
		group.Go(func() error { return c.start(ctx, instance) })
	}
	return group.Wait()
}

// await waits for a condition, the child's exit and the start deadline together. It does not wait for what can no longer happen.
func (c *cluster) await(ctx context.Context, ch *child, problem string, condition func(context.Context) error) error {
	deadline, seconds := time.After(c.spec.StartDeadline), time.Tick(time.Second)
	for {
		attempt, cancel := context.WithTimeout(ctx, probeTimeout)
		err := condition(attempt)
		cancel()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for %s: %w", ch.Place, context.Cause(ctx))
		case <-ch.Exited():
			return ch.failure(ch.Status())
		case <-deadline:
			return ch.failure(fmt.Sprintf("%s after %s: %v", problem, c.spec.StartDeadline, err))
		case <-seconds:
			if why := c.hopeless(ctx, ch); why != "" {
				return ch.failure(problem + ": it " + why)
			}
		case <-time.After(pollInterval):
		}
	}
}

func (c *cluster) supervise(ch *child) {
	<-ch.Exited()
	if ch.stopped.Load() {
		return
	}
	select {
	case c.deaths <- ch.failure(ch.Status()):
	default: // Nobody is listening.
	}
}

func (c *cluster) child(place clusters.Place) *child {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.children[place]
}

// allChildren is ordered by member, and then by component.
func (c *cluster) allChildren() []*child {
	c.mu.Lock()
	defer c.mu.Unlock()
	byPort := func(a, b *child) int { return c.addresses.port(a.Place) - c.addresses.port(b.Place) }
	return slices.SortedFunc(maps.Values(c.children), byPort)
}

// stop shuts a component down gracefully. An apiserver closes its port once it has answered every request,
// and would then spend two more seconds on watches that it cuts off in the end.
func (c *cluster) stop(ctx context.Context, place clusters.Place) {
	ch := c.child(place)
	if ch == nil {
		return
	}
	ch.stopped.Store(true)
	if place.Component != clusters.APIServer {
		ch.Stop(stopGrace)
		return
	}
	ch.AskToEnd()
	_ = wait.PollUntilContextTimeout(ctx, pollInterval, stopGrace, true, func(ctx context.Context) (bool, error) {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", c.addresses.at(c.addresses.port(place)))
		if err == nil {
			_ = connection.Close()
		}
		return err != nil, nil
	})
	ch.Stop(0)
}

func (c *cluster) killAll() {
	children := c.allChildren()
	for _, ch := range children {
		ch.stopped.Store(true)
	}
	for _, ch := range children {
		ch.Stop(0)
	}
}
