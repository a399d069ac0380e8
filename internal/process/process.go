// Package process runs child processes that do not outlive their parent.
package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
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
	cmd      *exec.Cmd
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
	p := &Process{cmd: cmd, log: command.Log, logStart: logStart, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so this thread must last.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if err := cmd.Start(); err != nil {
			started <- err
			return
		}
		endGroup, err := guard(cmd.Process.Pid)
		if started <- err; err != nil {
			p.Signal(syscall.SIGKILL)
		}
		_ = cmd.Wait() // Status reports it.
		endGroup()
		close(p.exited)
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", command.Path, err)
	}
	return p, nil
}

// guard puts a shell into a process group, which kills the group when a pipe from this process closes. So what a child
// has started ends with it, and also when this process is killed: the parent-death signal reaches only the child itself.
func guard(group int) (endGroup func(), err error) {
	shell := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0")
	shell.Dir, shell.Env, shell.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	pipe, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	// On macOS, a group whose only member has already ended cannot be joined.
	if errors.Is(err, syscall.EPERM) {
		return func() {}, nil
	} else if err != nil {
		return func() {}, err
	}
	return func() {
		_ = pipe.Close()
		_ = shell.Wait() // It kills itself too.
	}, nil
}

// Exited is closed when the process has ended, and all that it started has been killed.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Succeeded reports whether an ended process had status 0.
func (p *Process) Succeeded() bool { return p.cmd.ProcessState.Success() }

// Status says how an ended process ended, such as "exited with status 1".
func (p *Process) Status() string {
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return fmt.Sprintf("was ended by signal %d (%s)", status.Signal(), status.Signal())
	}
	return fmt.Sprintf("exited with status %d", p.cmd.ProcessState.ExitCode())
}

// Signal sends a signal to the process, if it still runs.
func (p *Process) Signal(signal syscall.Signal) {
	_ = p.cmd.Process.Signal(signal) // It fails only for a process that has ended.
}

// AskToEnd sends SIGTERM, and wakes the process if it is frozen.
func (p *Process) AskToEnd() {
	p.Signal(syscall.SIGTERM)
	p.Signal(syscall.SIGCONT)
}

// Stop asks the process to end, kills it after the grace period, and returns once it and its group are gone.
func (p *Process) Stop(grace time.Duration) {
	select {
	case <-p.exited:
		return // Its id may be another process's by now.
	default:
	}
	if grace > 0 {
		p.AskToEnd()
		select {
		case <-p.exited:
		case <-time.After(grace):
		}
	}
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) // It fails only for an empty group.
	<-p.exited
}
