// Package engine drives Docker or Podman through its command line, as kind does.
package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/internal/base/process"
)

// Engine is a container engine, by the name of its command.
type Engine string

// The engines, in the order in which Find tries them.
const (
	Docker Engine = "docker"
	Podman Engine = "podman"
)

// pingTimeout bounds the first request to an engine, whose daemon may hang.
const pingTimeout = 30 * time.Second

// Candidates lists the engines to try: the named one, or else the one that
// KIND_EXPERIMENTAL_PROVIDER names, as in kind, or else all.
func Candidates(name string) ([]Engine, error) {
	all := []Engine{Docker, Podman}
	switch chosen := Engine(cmp.Or(name, os.Getenv("KIND_EXPERIMENTAL_PROVIDER"))); {
	case chosen == "":
		return all, nil
	case slices.Contains(all, chosen):
		return []Engine{chosen}, nil
	default:
		return nil, fmt.Errorf("unknown container engine %q: use docker or podman", chosen)
	}
}

// Find returns the first of the Candidates that answers.
func Find(ctx context.Context, name string) (Engine, error) {
	candidates, err := Candidates(name)
	if err != nil {
		return "", err
	}
	var problems []string
	for _, candidate := range candidates {
		err := candidate.Ping(ctx)
		if err == nil {
			return candidate, nil
		}
		problems = append(problems, err.Error())
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	return "", fmt.Errorf("no container engine answers (%s): install and start Docker or Podman", strings.Join(problems, "; "))
}

// Ping returns why the engine cannot be used, or nil.
func (e Engine) Ping(ctx context.Context) error {
	if _, err := exec.LookPath(string(e)); err != nil {
		return fmt.Errorf("%s is not on the PATH", e)
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	_, err := e.Run(ctx, "ps", "--quiet")
	return err
}

// Run runs one of the engine's commands, and returns its standard output.
func (e Engine) Run(ctx context.Context, args ...string) ([]byte, error) {
	return e.Feed(ctx, nil, args...)
}

// Feed is Run with a standard input.
func (e Engine) Feed(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := e.command(ctx, args...)
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		err = ctx.Err()
	case stderr.Len() > 0:
		err = errors.New(strings.TrimSpace(stderr.String()))
	}
	return nil, fmt.Errorf("%s %s: %w", e, args[0], err)
}

// Fields is Run for commands that print a list of words.
func (e Engine) Fields(ctx context.Context, args ...string) ([]string, error) {
	out, err := e.Run(ctx, args...)
	return strings.Fields(string(out)), err
}

// command puts the engine's client in a process group of its own, so that Ctrl-C leaves
// it to the context to end it, and logs can still be exported afterwards.
func (e Engine) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, string(e), args...)
	cmd.SysProcAttr = process.OwnGroup()
	cmd.WaitDelay = time.Second
	return cmd
}

// HasImage reports whether the engine holds an image.
func (e Engine) HasImage(ctx context.Context, name string) bool {
	_, err := e.Run(ctx, "image", "inspect", name)
	return err == nil
}

// PublishedPort returns the host's address for a container's TCP port.
func (e Engine) PublishedPort(ctx context.Context, container string, port int) (string, error) {
	addresses, err := e.Fields(ctx, "port", container, fmt.Sprintf("%d/tcp", port))
	if err != nil {
		return "", err
	}
	if len(addresses) == 0 {
		return "", fmt.Errorf("container %s does not publish port %d", container, port)
	}
	return addresses[0], nil
}

// Remove ends containers at once, and deletes them with their volumes.
func (e Engine) Remove(ctx context.Context, containers ...string) error {
	if len(containers) == 0 {
		return nil
	}
	args := []string{"rm", "--force", "--volumes"}
	if e == Podman {
		args = append(args, "--time=0")
	}
	if _, err := e.Run(ctx, append(args, containers...)...); err != nil {
		return err
	}
	return e.RemoveVolumes(ctx, func(container string) bool { return slices.Contains(containers, container) })
}

// RemoveVolumes deletes the volumes that kind made for chosen containers. Only on Podman do they
// outlive a container: there kind makes each volume first, with the container's name as a label.
func (e Engine) RemoveVolumes(ctx context.Context, chosen func(container string) bool) error {
	if e != Podman {
		return nil
	}
	words, err := e.Fields(ctx, "volume", "ls", "--format", `{{$name := .Name}}{{range $label, $_ := .Labels}}{{$name}}={{$label}} {{end}}`)
	if err != nil {
		return err
	}
	var volumes []string
	for _, word := range words {
		if volume, label, _ := strings.Cut(word, "="); chosen(label) {
			volumes = append(volumes, volume)
		}
	}
	if len(volumes) > 0 {
		_, err = e.Run(ctx, append([]string{"volume", "rm", "--force"}, volumes...)...)
	}
	return err
}

// Info describes the machine on which an engine runs containers. On macOS that is a virtual one.
type Info struct {
	Version string
	// Cgroups is "1" or "2".
	Cgroups  string
	Rootless bool
	// DataDir holds images and volumes.
	DataDir string
	Memory  int64
}

// infoFormats make both engines print an Info.
var infoFormats = map[Engine]string{
	Docker: `{"Version": {{json .ServerVersion}}, "Cgroups": {{json .CgroupVersion}},` +
		` "DataDir": {{json .DockerRootDir}}, "Memory": {{.MemTotal}},` +
		` "Rootless": {{$is := false}}{{range .SecurityOptions}}{{if eq . "name=rootless"}}{{$is = true}}{{end}}{{end}}{{$is}}}`,
	Podman: `{"Version": {{json .Version.Version}}, "Cgroups": {{json (slice .Host.CgroupsVersion 1)}},` +
		` "DataDir": {{json .Store.GraphRoot}}, "Memory": {{.Host.MemTotal}}, "Rootless": {{.Host.Security.Rootless}}}`,
}

// Info asks the engine about itself.
func (e Engine) Info(ctx context.Context) (Info, error) {
	var info Info
	out, err := e.Run(ctx, "info", "--format", infoFormats[e])
	if err != nil {
		return info, err
	}
	if err := json.Unmarshal(out, &info); err != nil {
		return info, fmt.Errorf("read what %s says of itself: %w", e, err)
	}
	return info, nil
}
