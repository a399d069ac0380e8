// Package doctor says which backends a host can run, and how to fix what it lacks.
package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
	"github.com/switchback-k8s/switchback/internal/backend/kind/nodeimage"
	"github.com/switchback-k8s/switchback/internal/base/process"
)

// Host is what the checks judge.
type Host struct {
	OS          string
	Cache, Temp Folder
	// Sources are those of binaries, and Tools says which of their programs are on the PATH.
	Sources []string
	Tools   map[string]bool
	// UserNamespaces is whether a process may have a host name of its own.
	UserNamespaces bool

	Engine    engine.Engine
	NoEngine  error
	Info      engine.Info
	EngineDir Folder
	// Offline is whether image registries are switched off, and NoAssembly why no node image could be made without them.
	Offline    bool
	NoAssembly error

	// These are read only on Linux, where the host's kernel is the engine's too.
	InotifyInstances, InotifyWatches int
	KernelModules, CanRaiseLimits    bool
}

// Folder is a place that fills up.
type Folder struct {
	Path string
	Free int64
	// Problem says why it cannot be used.
	Problem error
}

// sourceTools are the programs that sources of binaries call.
var sourceTools = map[string]string{binaries.Conda: "micromamba", binaries.GoMod: "go"}

// Probe looks at this host. It changes nothing, and contacts nothing but the container engine.
func Probe(ctx context.Context, options binaries.Options, engineName string) Host {
	host := Host{
		OS: runtime.GOOS, Cache: writable(options.CacheDir), Temp: writable(os.TempDir()),
		Sources: options.Sources, Tools: map[string]bool{}, UserNamespaces: process.CanSetHostname(),
		Offline:          nodeimage.Offline(options),
		InotifyInstances: readInt("/proc/sys/fs/inotify/max_user_instances"),
		InotifyWatches:   readInt("/proc/sys/fs/inotify/max_user_watches"),
		CanRaiseLimits:   canRaiseLimits(),
	}
	for _, tool := range sourceTools {
		_, err := exec.LookPath(tool)
		host.Tools[tool] = err == nil
	}
	_, err := os.Stat("/lib/modules")
	host.KernelModules = err == nil
	var store string
	if store, host.NoAssembly = nodeimage.DirIn(options.CacheDir); host.NoAssembly == nil {
		host.NoAssembly = nodeimage.CanAssemble(store)
	}
	if host.Engine, host.NoEngine = engine.Find(ctx, engineName); host.NoEngine == nil {
		host.Info, host.NoEngine = host.Engine.Info(ctx)
		host.EngineDir = measure(host.Info.DataDir)
	}
	return host
}

func measure(path string) Folder {
	var disk syscall.Statfs_t
	err := syscall.Statfs(path, &disk)
	return Folder{Path: path, Free: int64(disk.Bavail * uint64(disk.Bsize)), Problem: err}
}

// writable judges a folder that does not exist yet by the nearest one above it.
func writable(path string) Folder {
	const write = 2 // W_OK of access(2)
	existing := path
	for errors.Is(syscall.Access(existing, write), fs.ErrNotExist) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	folder := measure(existing)
	folder.Path, folder.Problem = path, syscall.Access(existing, write)
	return folder
}

// readInt gives 0 for a file that cannot be read.
func readInt(path string) int {
	content, _ := os.ReadFile(path)
	n, _ := strconv.Atoi(strings.TrimSpace(string(content)))
	return n
}

// canRaiseLimits is false only if CAP_SYS_RESOURCE is known to be missing from the bounding set.
func canRaiseLimits() bool {
	const capSysResource = 24
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "CapBnd:\t")
	digits, _, _ := strings.Cut(rest, "\n")
	set, err := strconv.ParseUint(digits, 16, 64)
	return err != nil || set&(1<<capSysResource) != 0
}
