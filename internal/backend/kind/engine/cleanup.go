package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/files"
)

// FolderPurpose is the purpose of a kind cluster's working folder. The cluster takes the folder's name.
const FolderPurpose = "kind"

// containerName finds the cluster in the name of one of its containers.
var containerName = regexp.MustCompile(`^(switchback-` + FolderPurpose + `-\d+)-(\d+-)?(control-plane|worker\d*)$`)

// Mark returns a path that names this host and a working folder. A container shows its owner by
// mounting anything there, because kind lets its callers set no label.
func Mark(folder string) string {
	host, _ := os.Hostname() // Without a name, the folder alone has to do.
	return "/switchback-owner/" + host + folder
}

// RemoveCluster removes all containers of a cluster, and their volumes.
func RemoveCluster(ctx context.Context, e Engine, cluster string) error {
	containers, err := listContainers(ctx, e)
	if err != nil {
		return err
	}
	inCluster := func(container string) bool { return clusterOf(container) == cluster }
	if err := e.Remove(ctx, slices.DeleteFunc(containers, func(name string) bool { return !inCluster(name) })...); err != nil {
		return err
	}
	return e.RemoveVolumes(ctx, inCluster)
}

// Sweep removes the clusters whose owners, on this host and of this user, are gone. It returns their names.
func Sweep(ctx context.Context, e Engine) ([]string, error) {
	containers, err := listContainers(ctx, e)
	if err != nil {
		return nil, err
	}
	var removed []string
	for _, container := range containers {
		cluster := clusterOf(container)
		if slices.Contains(removed, cluster) {
			continue
		}
		mounts, err := e.Run(ctx, "inspect", `--format={{range .Mounts}}{{println .Destination}}{{end}}`, container)
		if err != nil || !isAbandoned(string(mounts)) {
			continue // An owner that is alive may just have removed it.
		}
		if err := RemoveCluster(ctx, e, cluster); err != nil {
			return removed, err
		}
		removed = append(removed, cluster)
	}
	// A run that was killed while kind made a node leaves a volume with no container.
	return removed, e.RemoveVolumes(ctx, func(container string) bool {
		cluster := clusterOf(container)
		return cluster != "" && !slices.Contains(containers, container) && isOwnerGone(filepath.Join(files.TempDir(), cluster))
	})
}

func listContainers(ctx context.Context, e Engine) ([]string, error) {
	names, err := e.Fields(ctx, "ps", "--all", "--filter=label=io.x-k8s.kind.cluster", "--format={{.Names}}")
	return slices.DeleteFunc(names, func(name string) bool { return clusterOf(name) == "" }), err
}

func clusterOf(container string) string {
	if match := containerName.FindStringSubmatch(container); match != nil {
		return match[1]
	}
	return ""
}

// isAbandoned looks for the mark among a container's mounts, which come one to a line.
func isAbandoned(mounts string) bool {
	for mount := range strings.SplitSeq(mounts, "\n") {
		if folder, marked := strings.CutPrefix(mount, Mark("/")); marked {
			return isOwnerGone("/" + folder)
		}
	}
	return false
}

// isOwnerGone is false for another user's folder, which cannot be read.
func isOwnerGone(folder string) bool {
	_, err := os.ReadDir(folder)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !files.InUse(folder)
}
