package process

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

func newCmd(command Command) *exec.Cmd {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	cmd := exec.Command(command.Path, command.Args...)
	if command.Hostname != "" {
		// Go runs no code between fork and exec, so a shell sets the name and then becomes the program.
		const script = `PATH=/usr/bin:/bin hostname "$0" && exec "$@"`
		cmd = exec.Command("/bin/sh", append([]string{"-c", script, command.Hostname, command.Path}, command.Args...)...)
		attributes.Cloneflags = syscall.CLONE_NEWUSER | syscall.CLONE_NEWUTS
		attributes.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		attributes.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	cmd.SysProcAttr = attributes
	return cmd
}

// CanSetHostname reports whether this host lets a user make user and UTS namespaces.
func CanSetHostname() bool { return canSetHostname() }

var canSetHostname = sync.OnceValue(func() bool {
	return newCmd(Command{Path: "/bin/sh", Args: []string{"-c", ":"}, Hostname: "probe"}).Run() == nil
})

// OwnGroup is for a program whose daemons must live on, such as Podman. The program itself ends even if this process is killed.
func OwnGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
