package kind

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kubeadm"
)

func (c *cluster) Crashes(ctx context.Context) ([]*clusters.StartError, error) {
	err := c.recordCrashes(ctx, !c.allUp)
	crashes := c.crashes
	c.crashes = nil
	return crashes, err
}

// recordCrashes checks each run of a static pod's container that the kubelet has followed with another.
func (c *cluster) recordCrashes(ctx context.Context, changing bool) error {
	for _, n := range c.members() {
		files, err := n.logFiles(ctx)
		if err != nil {
			return err
		}
		for _, component := range staticPods {
			for _, file := range endedRuns(logsOf(component, files, nil)) {
				if c.checkedLogs[n.name+file] {
					continue
				}
				c.checkedLogs[n.name+file] = true
				// The kubelet may have removed the log since it was listed. A stack dump follows the reason for it.
				const script = `[ ! -e "$1" ] || cut --delimiter=' ' --fields=4- "$1" | sed '/^goroutine /,$d' | tail --lines=20`
				tail, err := n.Run(ctx, script, file)
				if err != nil {
					return fmt.Errorf("read the log of %s: %w", n.place(component), err)
				}
				if crashed(component, string(tail), changing) {
					c.crashes = append(c.crashes, n.failure(component, "crashed, and its kubelet started it again", tail))
				}
			}
		}
	}
	return nil
}

// endedRuns picks, from logs that are oldest first, those that a later one of the same container follows.
func endedRuns(files []string) (ended []string) {
	for i, file := range files {
		if slices.ContainsFunc(files[i+1:], func(later string) bool { return path.Dir(later) == path.Dir(file) }) {
			ended = append(ended, file)
		}
	}
	return ended
}

var goCrash = regexp.MustCompile(`(?m)^(?:panic: |fatal error: |SIG[A-Z]+: )`)

// crashed recognizes a crash by the end of its log. While the control plane changes, any component may exit
// because the one below it is away. At other times only the loss of a lease excuses an exit.
func crashed(component clusters.Component, tail string, changing bool) bool {
	lostLease := slices.Contains(elected, component) && strings.Contains(strings.ToLower(tail), "leaderelection lost")
	return goCrash.MatchString(tail) || !changing && !lostLease
}

// ExportLogs writes each node's journal and the logs of its kube-system pods. Unlike kind's
// own export it leaves out users' pods, audit logs and containers' environments, which may be secret.
func (c *cluster) ExportLogs(ctx context.Context) error {
	return each(c.all(), func(n *node) error {
		dir := filepath.Join(c.spec.LogDir, n.name)
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		export := func(name, script string, args ...string) error {
			content, err := n.Run(ctx, script, args...)
			if err != nil {
				return fmt.Errorf("export %s of %s: %w", name, n.name, err)
			}
			return os.WriteFile(filepath.Join(dir, name), kubeadm.Redact(content), 0o644)
		}
		files, err := n.logFiles(ctx)
		errs := []error{err, export("journal.log", "journalctl --no-pager --output=short-iso-precise")}
		for _, file := range files {
			name := strings.ReplaceAll(strings.TrimPrefix(file, "/var/log/pods/kube-system_"), "/", "_")
			// The kubelet may have removed a dead container's log since it was listed.
			errs = append(errs, export(name, `[ ! -e "$1" ] || cat "$1"`, file))
		}
		return errors.Join(errs...)
	})
}
