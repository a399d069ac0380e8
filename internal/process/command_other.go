//go:build !linux

package process

import (
	"os/exec"
	"syscall"
)

func newCmd(command Command) *exec.Cmd {
	cmd := exec.Command(command.Path, command.Args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// CanSetHostname reports whether this host lets a user make user and UTS namespaces.
func CanSetHostname() bool { return false }
