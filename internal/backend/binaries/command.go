package binaries

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/base/process"
)

// command is one run of another program, which ends with all its descendants when its context or this process does.
type command struct {
	path string
	args []string
	// env overrides the variables of this process.
	env      []string
	dir      string
	deadline time.Duration
}

// run returns the standard output, even with an error. The error holds the end of the program's output.
func (c command) run(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.deadline, fmt.Errorf("did not finish in %s", c.deadline))
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(c.path, c.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, &stdout, &stderr
	cmd.Env = slices.Concat(os.Environ(), []string{"TMPDIR=" + files.TempDir()}, c.env)
	cmd.WaitDelay = time.Second
	err := process.Run(ctx, cmd)
	if err == nil {
		return stdout.Bytes(), nil
	}
	err = fmt.Errorf("%s %s: %w", filepath.Base(c.path), c.args[0], cmp.Or(context.Cause(ctx), err))
	if tail := process.LastLines(cmp.Or(stderr.String(), stdout.String()), 8); tail != "" {
		err = fmt.Errorf("%w\n%s", err, tail)
	}
	return stdout.Bytes(), err
}

// needTool returns an *unreachableError if a source's tool is not installed.
func needTool(name string) error {
	if _, err := exec.LookPath(name); err != nil {
		return &unreachableError{fmt.Errorf("it needs %s, which is not on the PATH", name)}
	}
	return nil
}
