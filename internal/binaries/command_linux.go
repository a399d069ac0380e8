package binaries

import "syscall"

// ownGroup gives a child a process group of its own, and ends it even if this process is killed.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
