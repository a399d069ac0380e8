package kind

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kubeadm"
)

const (
	pollInterval = 500 * time.Millisecond
	// crashLoop is how often a component exits before it counts as unable to start.
	// Once or twice is normal while its etcd or apiserver is still on the way.
	crashLoop = 3
	// kubeletDelay is added to Spec.StartDeadline. Before a static pod starts, its kubelet may
	// give the last one 30 s to stop, and back off for as long again.
	kubeletDelay = time.Minute
)

// condition returns nil once it holds.
type condition func(context.Context) error

// timeoutError is a condition that did not hold in time.
type timeoutError struct {
	after time.Duration
	last  error
}

func (e *timeoutError) Error() string {
	return fmt.Sprintf("was not ready after %s: %v", e.after, e.last)
}

// poll calls check until it returns nil or a *StartError, or the time is up.
func (c *cluster) poll(ctx context.Context, check condition) error {
	timeout := &timeoutError{after: c.spec.StartDeadline + kubeletDelay}
	err := wait.PollUntilContextTimeout(ctx, pollInterval, timeout.after, true, func(ctx context.Context) (bool, error) {
		err := check(ctx)
		if _, final := errors.AsType[*clusters.StartError](err); final || err == nil {
			return true, err
		}
		if ctx.Err() == nil || timeout.last == nil {
			timeout.last = err
		}
		return false, nil
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return timeout
	}
	return err
}

// await waits for something that is not a component.
func (c *cluster) await(ctx context.Context, what string, check condition) error {
	if err := c.poll(ctx, check); err != nil {
		return fmt.Errorf("wait for %s: %w", what, err)
	}
	return nil
}

// awaitComponent waits until a component passes a check. With earlier, from logFiles, it must
// be a pod that was not there then. Only then, and for kubelets, is a crash loop detected early.
func (c *cluster) awaitComponent(ctx context.Context, n *node, component clusters.Component, earlier []string, check condition) error {
	err := c.poll(ctx, func(ctx context.Context) error {
		if earlier != nil || component == clusters.Kubelet {
			exits, err := n.exits(ctx, component, earlier)
			if err != nil {
				return err
			}
			if exits >= crashLoop && n.healthy(ctx, component) != nil {
				return n.startError(ctx, component, fmt.Sprintf("exited %d times", exits))
			}
		}
		if err := n.healthy(ctx, component); err != nil || check == nil {
			return err
		}
		return check(ctx)
	})
	if timeout, ok := errors.AsType[*timeoutError](err); ok {
		if _, err := n.Run(ctx, "true"); err != nil {
			return fmt.Errorf("reach node %s: %w", n.name, err)
		}
		return n.startError(ctx, component, timeout.Error())
	}
	return err
}

func (c *cluster) awaitMember(ctx context.Context, n *node) error {
	for _, component := range staticPods {
		if err := c.awaitComponent(ctx, n, component, nil, nil); err != nil {
			return err
		}
	}
	return nil
}

// awaitControlPlane waits for all that a change may have upset: a controller-manager or
// scheduler exits when it loses its lease, as it does if its apiserver is away for long.
func (c *cluster) awaitControlPlane(ctx context.Context) error {
	return c.timed("waiting for the control plane", func() error {
		if err := each(c.members(), func(n *node) error { return c.awaitMember(ctx, n) }); err != nil {
			return err
		}
		c.allUp = true
		if err := c.awaitAccess(ctx); err != nil {
			return err
		}
		if err := c.transferLeases(ctx); err != nil {
			return err
		}
		return c.recordCrashes(ctx, true)
	})
}

// logFiles lists the logs of kube-system's containers, oldest first; the list is never nil. The kubelet
// names them POD_UID/CONTAINER/RESTARTS.log, which tells what it has started even with no apiserver.
func (n *node) logFiles(ctx context.Context) ([]string, error) {
	out, err := n.Run(ctx, `ls -tr /var/log/pods/kube-system_*/*/*.log 2>/dev/null || true`)
	if err != nil {
		return nil, fmt.Errorf("list the logs of %s: %w", n.name, err)
	}
	return append([]string{}, strings.Fields(string(out))...), nil
}

// logsOf keeps the logs of a static pod, except those of a pod that has one among earlier.
func logsOf(component clusters.Component, files, earlier []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		container := path.Dir(file)
		return path.Base(container) != program(component) ||
			slices.ContainsFunc(earlier, func(old string) bool { return path.Dir(old) == container })
	})
}

// exits counts how often the kubelet, or a static pod that is not among earlier, has exited and been restarted.
func (n *node) exits(ctx context.Context, component clusters.Component, earlier []string) (int, error) {
	if component == clusters.Kubelet {
		out, err := n.Run(ctx, "systemctl show kubelet --property=NRestarts --value")
		if err != nil {
			return 0, err
		}
		return strconv.Atoi(strings.TrimSpace(string(out)))
	}
	files, err := n.logFiles(ctx)
	if err != nil {
		return 0, err
	}
	if files = logsOf(component, files, earlier); len(files) == 0 {
		return 0, errors.New("the kubelet has not started it")
	}
	return strconv.Atoi(strings.TrimSuffix(path.Base(files[len(files)-1]), ".log"))
}

func (n *node) startError(ctx context.Context, component clusters.Component, cause string) *clusters.StartError {
	tail, err := n.logTail(ctx, component)
	if err != nil {
		tail = []byte("its log could not be read: " + err.Error())
	}
	return n.failure(component, cause, tail)
}

func (n *node) failure(component clusters.Component, cause string, tail []byte) *clusters.StartError {
	failure := &clusters.StartError{Place: n.place(component), Cause: cause, LogTail: strings.TrimSpace(string(kubeadm.Redact(tail)))}
	if failure.Version = n.running[component].Release.Version; component == clusters.Etcd {
		failure.Version = "as kubeadm chose it"
	}
	return failure
}

// logTail reads a static pod's last two runs, since the last may only just have begun.
// For a pod that never ran, the kubelet's log says why.
func (n *node) logTail(ctx context.Context, component clusters.Component) ([]byte, error) {
	files, err := n.logFiles(ctx)
	if err != nil {
		return nil, err
	}
	if files = logsOf(component, files, nil); len(files) == 0 {
		return n.Run(ctx, "journalctl --unit=kubelet --lines=20 --output=cat --no-pager")
	}
	return n.Run(ctx, `cat "$@" | tail --lines=20 | cut --delimiter=' ' --fields=4-`, files[max(0, len(files)-2):]...)
}
