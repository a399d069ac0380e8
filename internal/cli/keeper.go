package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/internal/base/files"
)

// A cluster's nodes, balancer and volumes live in the process that started it. To keep a cluster up, a command hands
// all its work to a copy of itself, the keeper, and exits when that says so. The keeper stays until it is stopped.
const (
	keeperVariable = "SWITCHBACK_KEEPER"
	// keeperFD is the keeper's end of a socket to the command: the first file after the standard three.
	keeperFD = 3
)

// runInKeeper runs this process's command in a keeper, and returns the exit status that the keeper gives.
func runInKeeper(ctx context.Context) (int, error) {
	self, selfErr := os.Executable()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err := errors.Join(selfErr, err); err != nil {
		return 0, fmt.Errorf("start a process to keep the cluster: %w", err)
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	ours, theirs := os.NewFile(uintptr(ends[0]), "keeper"), os.NewFile(uintptr(ends[1]), "command")
	defer ours.Close()
	child := &exec.Cmd{
		Path: self, Args: os.Args, Env: append(os.Environ(), keeperVariable+"=1"),
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, ExtraFiles: []*os.File{theirs},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := errors.Join(child.Start(), theirs.Close()); err != nil {
		return 0, fmt.Errorf("start a process to keep the cluster: %w", err)
	}
	defer context.AfterFunc(ctx, func() { _ = child.Process.Signal(syscall.SIGTERM) })() // It fails only if the keeper has ended.

	var status [1]byte
	if _, err := io.ReadFull(ours, status[:]); err == nil && ctx.Err() == nil {
		return int(status[0]), nil
	}
	if err := child.Wait(); child.ProcessState.ExitCode() < 0 {
		return 0, fmt.Errorf("the process that was to keep the cluster ended: %w", err)
	}
	return child.ProcessState.ExitCode(), nil
}

// keeper is this process, if a command has handed its work to it.
type keeper struct {
	socket   *os.File
	released atomic.Bool
}

// currentKeeper returns nil unless this process is a keeper. If the command dies before it is released, onOrphaned is called.
func currentKeeper(onOrphaned func()) *keeper {
	if os.Getenv(keeperVariable) == "" {
		return nil
	}
	_ = os.Unsetenv(keeperVariable) // A scenario's commands may run Switchback too. Unsetting cannot fail.
	unix.CloseOnExec(keeperFD)
	k := &keeper{socket: os.NewFile(keeperFD, "command")}
	go func() {
		_, _ = io.Copy(io.Discard, k.socket) // However it ends, the command is gone.
		if !k.released.Load() {
			onOrphaned()
		}
	}()
	return k
}

// release lets the command exit with a status, and lets go of its terminal or pipes.
func (k *keeper) release(status int) error {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	for standard := range 3 {
		if err := unix.Dup2(int(null.Fd()), standard); err != nil {
			return err
		}
	}
	k.released.Store(true)
	_, err = k.socket.Write([]byte{byte(status)})
	return err
}

const (
	keptPurpose  = "kept"
	aboutFile    = "about"
	failedPrefix = "failed: "
)

// keeperProcess is a running keeper, as another command sees it.
type keeperProcess struct {
	// ID is the keeper's process id, which is its own for as long as it holds its folder.
	ID    int
	About string
	dir   string
}

// registerKeeper makes this process known to listKeepers, until unregisterKeeper.
func registerKeeper(about string) (*files.WorkDir, error) {
	dir, err := files.NewWorkDir(keptPurpose)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(dir.Join(aboutFile), fmt.Appendf(nil, "%d %s", os.Getpid(), about), 0o600); err != nil {
		return nil, errors.Join(err, dir.Remove())
	}
	return dir, nil
}

// unregisterKeeper leaves a message for Stop if the teardown failed, since a keeper has no terminal any more.
func unregisterKeeper(dir *files.WorkDir, failure error) error {
	var err error
	if failure != nil {
		err = os.WriteFile(dir.Join(aboutFile), []byte(failedPrefix+failure.Error()), 0o600)
	}
	return errors.Join(failure, err, dir.Remove())
}

// listKeepers returns the user's kept clusters.
func listKeepers() []keeperProcess {
	var all []keeperProcess
	for _, dir := range files.Live(keptPurpose) {
		text, _ := os.ReadFile(filepath.Join(dir, aboutFile)) // A keeper may be coming or going.
		id, about, _ := strings.Cut(string(text), " ")
		if pid, err := strconv.Atoi(id); err == nil && pid > 1 {
			all = append(all, keeperProcess{pid, about, dir})
		}
	}
	return all
}

// Stop returns once the keeper has torn its cluster down.
func (k keeperProcess) Stop(ctx context.Context) error {
	// An open file can still be read when its folder has gone.
	about, err := os.Open(filepath.Join(k.dir, aboutFile))
	if err != nil {
		return fmt.Errorf("stop cluster %d: %w", k.ID, err)
	}
	defer about.Close()
	if err := syscall.Kill(k.ID, syscall.SIGTERM); err != nil {
		return fmt.Errorf("stop cluster %d: %w", k.ID, err)
	}
	const timeout = 6 * time.Minute
	gone := func(context.Context) (bool, error) { return !files.InUse(k.dir), nil }
	if err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, timeout, true, gone); err != nil {
		return fmt.Errorf("wait for cluster %d to stop (kill that process, then run \"switchback clean\"): %w", k.ID, err)
	}
	content, err := io.ReadAll(about)
	if why, failed := strings.CutPrefix(string(content), failedPrefix); failed {
		return fmt.Errorf("tear cluster %d down (\"switchback clean\" removes what is left): %s", k.ID, why)
	}
	return err
}
