//go:build !linux

package process

import (
	"errors"
	"io"
	"os/exec"
	"syscall"
)

// tree is a command's process group, since only Linux lets a process inherit orphans.
// A shell in the group kills it when a pipe from this process closes.
type tree struct {
	root, guard *exec.Cmd
	pipe        io.Closer
}

func startTree(cmd *exec.Cmd) (t *tree, err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	t = &tree{root: cmd, guard: exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0")}
	if t.pipe, err = t.guard.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, t.pipe.Close())
	}
	t.guard.Dir, t.guard.Env, t.guard.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setpgid: true, Pgid: cmd.Process.Pid}
	// On macOS, a group whose only member has already ended cannot be joined.
	if err := t.guard.Start(); err != nil && !errors.Is(err, syscall.EPERM) {
		t.kill()
		t.wait()
		return nil, err
	}
	return t, nil
}

func (t *tree) signal(signal syscall.Signal) {
	_ = t.root.Process.Signal(signal) // It fails only for a process that has ended.
}

func (t *tree) kill() {
	t.signal(syscall.SIGKILL)
	_ = t.pipe.Close()
}

// wait returns the command's status once its group is gone.
func (t *tree) wait() syscall.WaitStatus {
	_ = t.root.Wait() // The status reports it.
	_ = t.pipe.Close()
	_ = t.guard.Wait() // It kills itself too.
	status, _ := t.root.ProcessState.Sys().(syscall.WaitStatus)
	return status
}
