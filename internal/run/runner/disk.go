package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// reserve is the room that is held back for a run's reports.
	reserve = 4 << 20
	// With less than this free, a component may have failed to write, and could not even have logged that.
	nearlyFull = 1 << 20
)

// reserveSpace takes up room on a folder's disk until it is closed, or the process ends.
func reserveSpace(dir string) (io.Closer, error) {
	file, err := os.CreateTemp(dir, ".reserve-")
	if err != nil {
		return nil, err
	}
	// The bytes are random, since a file system may compress.
	_, fillErr := io.CopyN(file, rand.Reader, reserve)
	if err := errors.Join(os.Remove(file.Name()), fillErr); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// watchDisks ends a step when a disk fills up, since a twin or another run may have made room again by its end.
func (r *recorder) watchDisks(ctx context.Context, end context.CancelCauseFunc) {
	wait.UntilWithContext(ctx, func(context.Context) {
		if err := r.fullDisk(); err != nil {
			end(err)
		}
	}, 50*time.Millisecond)
}

// fullDisk is an error if a disk that the run writes to is full. Nothing that a cluster does then is its own fault.
func (r *recorder) fullDisk() error {
	for _, place := range [][2]string{{os.TempDir(), "TMPDIR"}, {r.dir, "--artifacts"}} {
		var disk syscall.Statfs_t
		if syscall.Statfs(place[0], &disk) != nil || disk.Blocks == 0 {
			continue
		}
		free := disk.Bavail
		if os.Geteuid() == 0 {
			free = disk.Bfree
		}
		if free*uint64(disk.Bsize) < nearlyFull {
			return fmt.Errorf("the disk that holds %s is full: make room, or move that folder with %s", place[0], place[1])
		}
	}
	return nil
}
