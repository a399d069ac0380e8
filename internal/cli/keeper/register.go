package keeper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/internal/base/files"
)

const (
	purpose    = "kept"
	aboutFile  = "about"
	failedMark = "failed: "
)

// Kept is a cluster that a keeper holds.
type Kept struct {
	// ID is the keeper's process id, which is its own for as long as it holds its folder.
	ID    int
	About string
	dir   string
}

// Register makes this process known to List, until Unregister.
func Register(about string) (*files.WorkDir, error) {
	dir, err := files.NewWorkDir(purpose)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(dir.Join(aboutFile), fmt.Appendf(nil, "%d %s", os.Getpid(), about), 0o600); err != nil {
		return nil, errors.Join(err, dir.Remove())
	}
	return dir, nil
}

// Unregister leaves word for Stop if the teardown failed, since a keeper has no terminal any more.
func Unregister(dir *files.WorkDir, failure error) error {
	var err error
	if failure != nil {
		err = os.WriteFile(dir.Join(aboutFile), []byte(failedMark+failure.Error()), 0o600)
	}
	return errors.Join(failure, err, dir.Remove())
}

// List returns the user's kept clusters.
func List() []Kept {
	var all []Kept
	for _, dir := range files.Live(purpose) {
		text, _ := os.ReadFile(filepath.Join(dir, aboutFile)) // A keeper may be coming or going.
		id, about, _ := strings.Cut(string(text), " ")
		if pid, err := strconv.Atoi(id); err == nil && pid > 1 {
			all = append(all, Kept{pid, about, dir})
		}
	}
	return all
}

// Stop returns once the keeper has torn its cluster down.
func (k Kept) Stop(ctx context.Context) error {
	// An open file can still be read when its folder has gone.
	about, err := os.Open(filepath.Join(k.dir, aboutFile))
	if err != nil {
		return fmt.Errorf("stop cluster %d: %w", k.ID, err)
	}
	defer about.Close()
	if err := syscall.Kill(k.ID, syscall.SIGTERM); err != nil {
		return fmt.Errorf("stop cluster %d: %w", k.ID, err)
	}
	const patience = 6 * time.Minute
	err = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, func(context.Context) (bool, error) { return !files.InUse(k.dir), nil })
	if err != nil {
		return fmt.Errorf("wait for cluster %d to stop (kill that process, then run \"switchback clean\"): %w", k.ID, err)
	}
	word, err := io.ReadAll(about)
	if why, failed := strings.CutPrefix(string(word), failedMark); failed {
		return fmt.Errorf("tear cluster %d down (\"switchback clean\" removes what is left): %s", k.ID, why)
	}
	return err
}
