//go:build !linux

package process

import (
	"os/exec"
	"syscall"
)

func newCmd(command Command) *exec.Cmd { return exec.Command(command.Path, command.Args...) }

// CanSetHostname reports whether this host lets a user make user and UTS namespaces.
func CanSetHostname() bool { return false }

// OwnGroup is for a program whose daemons must live on, such as Podman.
func OwnGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
