package keeper

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/internal/workdir"
)

const (
	purpose   = "kept"
	aboutFile = "about"
)

// Kept is a cluster that a keeper holds.
type Kept struct {
	// ID is the keeper's process id, which is its own for as long as it holds its folder.
	ID    int
	About string
	dir   string
}

// Register makes this process known to List, until the folder is removed.
func Register(about string) (*workdir.Dir, error) {
	dir, err := workdir.New(purpose)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(dir.Join(aboutFile), fmt.Appendf(nil, "%d %s", os.Getpid(), about), 0o600); err != nil {
		return nil, errors.Join(err, dir.Remove())
	}
	return dir, nil
}

// List returns the user's kept clusters.
func List() []Kept {
	var all []Kept
	for _, dir := range workdir.Live(purpose) {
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
	if err := syscall.Kill(k.ID, syscall.SIGTERM); err != nil {
		return fmt.Errorf("stop cluster %d: %w", k.ID, err)
	}
	const patience = 6 * time.Minute
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, func(context.Context) (bool, error) { return !workdir.InUse(k.dir), nil })
	if err != nil {
		return fmt.Errorf("wait for cluster %d to stop (kill that process, then run \"switchback clean\"): %w", k.ID, err)
	}
	return nil
}
