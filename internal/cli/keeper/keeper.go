// Package keeper lets a cluster outlive the command that made it.
//
// A cluster's nodes, balancer and volumes live in the process that started it. So the command hands all its
// work to a copy of itself, the keeper, and exits when that says so; the keeper stays until it is stopped.
package keeper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	variable = "SWITCHBACK_KEEPER"
	// lineFD is the keeper's end of a socket to the command: the first file after the standard three.
	lineFD = 3
)

// Delegate runs this process's command in a keeper, and returns the exit status that the keeper gives.
func Delegate(ctx context.Context) (int, error) {
	self, err := os.Executable()
	if err != nil {
		return 0, fmt.Errorf("start a process to keep the cluster: %w", err)
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return 0, fmt.Errorf("start a process to keep the cluster: %w", err)
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	ours, theirs := os.NewFile(uintptr(ends[0]), "keeper"), os.NewFile(uintptr(ends[1]), "command")
	defer ours.Close()
	keeper := &exec.Cmd{
		Path: self, Args: os.Args, Env: append(os.Environ(), variable+"=1"),
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, ExtraFiles: []*os.File{theirs},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := errors.Join(keeper.Start(), theirs.Close()); err != nil {
		return 0, fmt.Errorf("start a process to keep the cluster: %w", err)
	}
	defer context.AfterFunc(ctx, func() { _ = keeper.Process.Signal(syscall.SIGTERM) })() // It fails only if the keeper has ended.

	var status [1]byte
	if _, err := io.ReadFull(ours, status[:]); err == nil && ctx.Err() == nil {
		return int(status[0]), nil
	}
	if err := keeper.Wait(); keeper.ProcessState.ExitCode() < 0 {
		return 0, fmt.Errorf("the process that was to keep the cluster ended: %w", err)
	}
	return keeper.ProcessState.ExitCode(), nil
}

// Keeper is this process, if a command has handed its work to it.
type Keeper struct {
	line     *os.File
	released atomic.Bool
}

// Become returns nil unless this process is a keeper. If the command dies before it is released, abandoned is called.
func Become(abandoned func()) *Keeper {
	if os.Getenv(variable) == "" {
		return nil
	}
	_ = os.Unsetenv(variable) // A scenario's commands may run Switchback too. Unsetting cannot fail.
	unix.CloseOnExec(lineFD)
	k := &Keeper{line: os.NewFile(lineFD, "command")}
	go func() {
		_, _ = io.Copy(io.Discard, k.line) // However it ends, the command is gone.
		if !k.released.Load() {
			abandoned()
		}
	}()
	return k
}

// Release lets the command exit with a status, and lets go of its terminal or pipes.
func (k *Keeper) Release(status int) error {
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
	_, err = k.line.Write([]byte{byte(status)})
	return err
}
