package nodeimage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/switchback-k8s/switchback/internal/base/process"
)

const (
	// assembledRepository is under localhost, so that no engine looks for it in a public registry.
	assembledRepository = "localhost/switchback/node"
	// assembledMark is the entry point of the assembled image, and tells it from kind's.
	assembledMark = "/usr/local/bin/boot"
	// assembledPause is the sandbox image in the assembled image's containerd configuration.
	assembledPause = "switchback.test/pause:1"

	debianSuite    = "trixie"
	debianPackages = "systemd,systemd-sysv,dbus,containerd,runc,containernetworking-plugins,iptables,nftables," +
		"conntrack,iproute2,ethtool,mount,kmod,procps,busybox-static,curl,ca-certificates"
)

var debianArchive = "debian-" + key(debianSuite, debianPackages, runtime.GOARCH) + ".tar"

// assemble puts our own node image into the engine, unless it is there, and returns its name.
// The image holds no Kubernetes, so that one serves every release.
func (s *Store) assemble(ctx context.Context) (string, error) {
	overlay, err := nodeOverlay()
	if err != nil {
		return "", err
	}
	name := assembledRepository + ":" + key(debianSuite, debianPackages, string(overlay))
	unlock, err := lock(ctx, filepath.Join(s.Dir, "node"))
	if err != nil {
		return "", err
	}
	defer unlock()
	if s.Engine.HasImage(ctx, name) {
		return name, nil
	}
	path, err := s.cached(ctx, debianArchive, func(temp string) error {
		s.doing("installing Debian %s for the node image (once; a few minutes)", debianSuite)
		return bootstrap(ctx, temp)
	})
	if err != nil {
		return "", fmt.Errorf("assemble a node image: %w", err)
	}
	root, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	s.doing("loading %s into %s", name, s.Engine)
	archive := filepath.Join(s.Dir, "node.draft")
	defer os.Remove(archive)
	config := v1.Config{Entrypoint: []string{assembledMark}, Env: []string{searchPath, "container=docker"}, StopSignal: "SIGRTMIN+3"}
	if err := writeImage(archive, name, config, root, overlay); err != nil {
		return "", err
	}
	_, err = s.Engine.Run(ctx, "load", "--input", archive)
	return name, err
}

// nodeOverlay returns the layer that makes a Debian system a node.
func nodeOverlay() ([]byte, error) {
	const root = "files/node"
	var entries []entry
	err := fs.WalkDir(files, root, func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		content, err := files.ReadFile(path)
		entries = append(entries, entry{strings.TrimPrefix(path, root), content})
		return err
	})
	if err != nil {
		return nil, err
	}
	return layer(entries...)
}

// CanAssemble returns why a store in a folder could not assemble a node image on this host, or nil.
func CanAssemble(dir string) error {
	if exists(filepath.Join(dir, debianArchive)) {
		return nil
	}
	const elsewhere = `or run "switchback fetch --backend kind" on a host that can, and copy its cache here`
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		return errors.New("debootstrap needs root on Linux: run as root, " + elsewhere)
	}
	if _, err := exec.LookPath("debootstrap"); err != nil {
		return errors.New("debootstrap is not on the PATH: install it, " + elsewhere)
	}
	return nil
}

// bootstrap installs Debian, and writes it to an archive. In namespaces of its own, an
// interrupted debootstrap leaves neither mounts nor processes.
func bootstrap(ctx context.Context, archive string) error {
	if err := CanAssemble(filepath.Dir(archive)); err != nil {
		return err
	}
	root := archive + ".root"
	if err := os.RemoveAll(root); err != nil {
		return err
	}
	defer os.RemoveAll(root)
	install := []string{
		"unshare", "--mount", "--pid", "--kill-child",
		"debootstrap", "--variant=minbase", "--include=" + debianPackages, debianSuite, root,
	}
	if mirror := os.Getenv("SWITCHBACK_DEBIAN_MIRROR"); mirror != "" {
		install = append(install, mirror)
	}
	if err := runTool(ctx, install...); err != nil {
		return fmt.Errorf("debootstrap (SWITCHBACK_DEBIAN_MIRROR names another mirror): %w", err)
	}
	pack := []string{"tar", "--create", "--file", archive, "--directory", root, "--numeric-owner"}
	for _, unneeded := range []string{"dev", "var/cache", "var/lib/apt/lists", "usr/share/man", "usr/share/locale"} {
		pack = append(pack, "--exclude=./"+unneeded+"/*")
	}
	if err := runTool(ctx, append(pack, ".")...); err != nil {
		return fmt.Errorf("pack the node's file system: %w", err)
	}
	return nil
}

func runTool(ctx context.Context, command ...string) error {
	out, err := process.Output(ctx, exec.Command(command[0], command[1:]...))
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w: %s", err, strings.ReplaceAll(process.LastLines(string(out), 3), "\n", "; "))
}
