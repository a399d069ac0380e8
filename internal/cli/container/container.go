// Package container runs Switchback itself in its image, for hosts on which the local backend cannot run.
package container

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
)

const (
	defaultImage = "localhost/switchback/switchback:latest"
	// entrance holds, inside, the command by which to get in.
	entrance = "SWITCHBACK_ENTRANCE"
)

// inherited are the variables that keep their values inside.
var inherited = []string{
	"SWITCHBACK_SOURCES", "SWITCHBACK_MIRROR", "SWITCHBACK_ETCD_MIRROR", "ARTIFACTS", "CI", "NO_COLOR", "TERM",
	"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy",
}

// Entrance returns a command that opens a shell in this process's container. It is empty unless Run started this process.
func Entrance() string { return os.Getenv(entrance) }

// Command is a command line to run inside.
type Command struct {
	Args []string
	// Cache and Artifacts are folders of the host, which are made if need be.
	Cache, Artifacts string
	// Terminal is whether the user is at one.
	Terminal bool
}

// Run runs a command in the image that SWITCHBACK_IMAGE names, and returns its exit status.
func Run(ctx context.Context, e engine.Engine, command Command) (int, error) {
	image := cmp.Or(os.Getenv("SWITCHBACK_IMAGE"), defaultImage)
	if image == defaultImage && !e.HasImage(ctx, image) {
		return 0, fmt.Errorf(`%s has no image %s: run "make image" in Switchback's source, or name your own in SWITCHBACK_IMAGE`, e, image)
	}
	here, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	if err := errors.Join(os.MkdirAll(command.Cache, 0o755), os.MkdirAll(command.Artifacts, 0o755)); err != nil {
		return 0, fmt.Errorf("make the folders to share with the container: %w", err)
	}
	client := exec.CommandContext(ctx, string(e), slices.Concat(command.options(e, here), []string{image}, command.Args)...)
	client.Stdin, client.Stdout, client.Stderr = os.Stdin, os.Stdout, os.Stderr
	// The client passes a signal on, and ends when the reports are written.
	client.Cancel = func() error { return client.Process.Signal(syscall.SIGTERM) }
	err = client.Run()
	// Engines keep the statuses from 125 to 127 for their own failures.
	if status := client.ProcessState.ExitCode(); status >= 0 && status <= 3 || status == 130 {
		return status, nil
	}
	return 0, fmt.Errorf("run %s on %s: %w", image, e, err)
}

// options give each shared folder the path that it has on the host, so that arguments and results mean the same on both sides.
func (c Command) options(e engine.Engine, here string) []string {
	name := fmt.Sprintf("switchback-%d", os.Getpid())
	options := []string{
		"run", "--rm", "--interactive", "--name", name, "--workdir", here,
		"--user", fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid()), "--security-opt", "label=disable",
		"--env", "SWITCHBACK_CACHE=" + c.Cache, "--env", fmt.Sprintf("%s=%s exec -it %s sh", entrance, e, name),
	}
	if c.Terminal {
		options = append(options, "--tty")
	}
	if e == engine.Podman && os.Getuid() != 0 {
		options = append(options, "--userns=keep-id")
	}
	for _, variable := range inherited {
		if _, set := os.LookupEnv(variable); set {
			options = append(options, "--env", variable)
		}
	}
	for _, folder := range c.folders(here) {
		options = append(options, "--volume", folder+":"+folder)
	}
	return options
}

// folders are the working directory, the cache, the artifacts and whatever the arguments name, less those inside another.
func (c Command) folders(here string) []string {
	paths := []string{here, c.Cache, c.Artifacts}
	for _, arg := range c.Args {
		paths = append(append(paths, arg), strings.FieldsFunc(arg, func(r rune) bool { return r == '=' || r == ',' })...)
	}
	var folders []string
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(here, path)
		}
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			path = filepath.Dir(path)
		}
		if path = filepath.Clean(path); err == nil && path != "/" {
			folders = append(folders, path)
		}
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		return slices.ContainsFunc(folders, func(other string) bool { return strings.HasPrefix(folder, other+"/") })
	})
}
