// Package process runs child processes that do not outlive their parent, and whose descendants do not outlive them.
package process

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Command describes a child.
type Command struct {
	Path string
	Args []string
	// Env is the child's whole environment.
	Env []string
	Dir string
	// Log is the file that its output is appended to.
	Log string
	// Hostname gives it a host name of its own. Set it only if CanSetHostname.
	Hostname string
}

// Process is a child in a process group of its own, so that a terminal's Ctrl-C reaches only the parent.
type Process struct {
	tree     *tree
	status   syscall.WaitStatus
	log      string
	logStart int64
	exited   chan struct{}
}

// Start runs a command.
func Start(command Command) (*Process, error) {
	log, err := os.OpenFile(command.Log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return nil, fmt.Errorf("open log: %w", err)
	}
	defer log.Close()
	logStart, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, fmt.Errorf("open log: %w", err)
	}

	cmd := newCmd(command)
	cmd.Env = append([]string{}, command.Env...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = command.Dir, log, log
	started, err := startTree(cmd)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", command.Path, err)
	}
	p := &Process{tree: started, log: command.Log, logStart: logStart, exited: make(chan struct{})}
	go func() {
		p.status = started.wait()
		close(p.exited)
	}()
	return p, nil
}

// Run is cmd.Run, but ends the command with ctx, and all that it has started with the command. It uses cmd up.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	started, err := startTree(cmd)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, started.kill)()
	if status := started.wait(); status != 0 {
		return ExitError(status)
	}
	return nil
}

// ExitError is how a command ended that did not succeed.
type ExitError syscall.WaitStatus

func (e ExitError) Error() string { return describe(syscall.WaitStatus(e)) }

// Exited reports whether it ended by itself, and not by a signal.
func (e ExitError) Exited() bool { return syscall.WaitStatus(e).Exited() }

// Output is Run, and returns all that the command printed.
func Output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var printed bytes.Buffer
	cmd.Stdout, cmd.Stderr = &printed, &printed
	err := Run(ctx, cmd)
	return printed.Bytes(), err
}

// Exited is closed when the process has ended, and all that it started has been killed.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Succeeded reports whether an ended process had status 0.
func (p *Process) Succeeded() bool { return p.status == 0 }

// Status says how an ended process ended, such as "exited with status 1".
func (p *Process) Status() string { return describe(p.status) }

func describe(status syscall.WaitStatus) string {
	if status.Signaled() {
		return fmt.Sprintf("was ended by signal %d (%s)", status.Signal(), status.Signal())
	}
	return fmt.Sprintf("exited with status %d", status.ExitStatus())
}

// Signal sends a signal to the process, if it still runs.
func (p *Process) Signal(signal syscall.Signal) { p.tree.signal(signal) }

// AskToEnd sends SIGTERM, and wakes the process if it is frozen.
func (p *Process) AskToEnd() {
	p.Signal(syscall.SIGTERM)
	p.Signal(syscall.SIGCONT)
}

// Stop asks the process to end, kills it after the grace period, and returns once it and its descendants are gone.
func (p *Process) Stop(grace time.Duration) {
	if grace > 0 {
		p.AskToEnd()
		select {
		case <-p.exited:
		case <-time.After(grace):
		}
	}
	p.tree.kill()
	<-p.exited
}
