package kind

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/switchback-k8s/switchback/internal/backend/kind/kubeadm"
)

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
