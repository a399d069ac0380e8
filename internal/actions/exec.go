package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/process"
	"github.com/switchback-k8s/switchback/internal/workdir"
)

const outputLines = 20

// Command is a program to run against the cluster.
type Command struct {
	Args []string
	// Dir is where it runs. If empty, it gets a scratch folder.
	Dir string
	// Tools are executables to put first on its path.
	Tools []string
	// Log is the file that receives what it prints.
	Log string
}

// Exec runs a command on this host, with a kubeconfig of its own. Whatever the command started ends with it.
func (a *Actor) Exec(ctx context.Context, command Command) (err error) {
	scratch, err := workdir.New("exec")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()
	environment, err := a.environment(scratch, command.Tools)
	if err != nil {
		return fmt.Errorf("prepare for %s: %w", command.Args[0], err)
	}
	// The shell looks the program up on the new path, and relative to the new folder.
	child, err := process.Start(process.Command{
		Path: "/bin/sh", Args: append([]string{"-c", `exec "$@"`, "exec"}, command.Args...),
		Env: environment, Dir: cmp.Or(command.Dir, scratch.Path), Log: command.Log,
	})
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		child.Stop(0)
		if late, ok := errors.AsType[*clusters.Refusal](context.Cause(ctx)); ok {
			return &clusters.Refusal{By: command.Args[0], Words: strings.TrimSpace(late.Words + "\n" + child.Tail(outputLines))}
		}
		return context.Cause(ctx)
	case <-child.Exited():
		child.KillGroup()
	}
	const notExecutable, notFound = "exited with status 126", "exited with status 127"
	switch status, output := child.Status(), child.Tail(outputLines); {
	case child.Succeeded():
		return nil
	case status == notExecutable, status == notFound:
		return fmt.Errorf("%s could not be run: %s; install it, or correct the command", command.Args[0], output)
	default:
		return &clusters.Refusal{By: command.Args[0], Words: strings.TrimSpace(output + "\n" + status)}
	}
}

// environment keeps the command, and kubectl's caches and preferences, away from the user's own files.
func (a *Actor) environment(scratch *workdir.Dir, tools []string) ([]string, error) {
	kubeconfig, err := os.ReadFile(a.Cluster.Access().Kubeconfig)
	if err != nil {
		return nil, err
	}
	err = errors.Join(os.WriteFile(scratch.Join("kubeconfig"), kubeconfig, 0o600), os.Mkdir(scratch.Join("bin"), 0o700))
	for _, tool := range tools {
		err = errors.Join(err, os.Symlink(tool, scratch.Join("bin", filepath.Base(tool))))
	}
	return append(os.Environ(),
		"KUBECONFIG="+scratch.Join("kubeconfig"), "KUBECACHEDIR="+scratch.Join("cache"), "KUBERC=off",
		"PATH="+scratch.Join("bin")+string(os.PathListSeparator)+os.Getenv("PATH"),
	), err
}
