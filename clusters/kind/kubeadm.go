package kind

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kubeadm"
)

// kubeadm runs and reports one command.
func (c *cluster) kubeadm(ctx context.Context, n *node, command kubeadm.Command, watched ...clusters.Component) error {
	return c.timed(fmt.Sprintf("%s on %s", command.Name, n), func() error { return c.runKubeadm(ctx, n, command, watched...) })
}

// runKubeadm turns kubeadm's failure into a *Refusal. But if a watched component that it starts keeps
// exiting, kubeadm would wait for minutes and then say only that; so it is ended, for a *StartError.
func (c *cluster) runKubeadm(ctx context.Context, n *node, command kubeadm.Command, watched ...clusters.Component) error {
	earlier, err := n.logFiles(ctx)
	if err != nil {
		return err
	}
	watch, stopWatching := context.WithCancel(ctx)
	crash := make(chan error, 1)
	go func() { crash <- n.endKubeadmOnCrash(watch, earlier, watched) }()
	output, err := n.Run(ctx, `exec "$@"`, command.Line...)
	stopWatching()
	if err := errors.Join(<-crash, c.logKubeadm(n, command, output)); err != nil {
		return err
	}
	for _, check := range kubeadm.IgnoredChecks(output) {
		c.note("ignored kubeadm's preflight check %s", check)
	}
	if _, refused := errors.AsType[*engine.ExitError](err); refused {
		return &clusters.Refusal{By: fmt.Sprintf("%s on %s", command.Name, n), Words: kubeadm.Words(output)}
	}
	return err
}

// endKubeadmOnCrash returns the *StartError for which it ended kubeadm, or nil once ctx ends.
func (n *node) endKubeadmOnCrash(ctx context.Context, earlier []string, watched []clusters.Component) error {
	var crash error
	_ = wait.PollUntilContextCancel(ctx, 4*pollInterval, false, func(ctx context.Context) (bool, error) {
		for _, component := range watched {
			if exits, err := n.exits(ctx, component, earlier); err == nil && exits >= crashLoop {
				crash = n.startError(ctx, component, fmt.Sprintf("exited %d times", exits))
				_, err := n.Run(ctx, `kill -KILL $(pidof kubeadm)`)
				return true, err
			}
		}
		return false, nil
	})
	return crash
}

func (c *cluster) logKubeadm(n *node, command kubeadm.Command, output []byte) error {
	file, err := os.OpenFile(filepath.Join(c.spec.LogDir, n.name+"-kubeadm.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "$ %s\n%s\n", strings.Join(command.Line, " "), kubeadm.Redact(output))
	return errors.Join(err, file.Close())
}
