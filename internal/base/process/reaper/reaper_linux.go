package reaper

import (
	"strconv"
	"syscall"
	"unsafe"
)

func init() {
	if path, asked := syscall.Getenv(Path); asked {
		run(path)
		syscall.Exit(0)
	}
}

func run(path string) {
	command, err := start(path)
	if errno, failed := err.(syscall.Errno); failed { //nolint:errorlint // System calls wrap nothing.
		report(-int(errno))
		return
	}
	report(command)
	awaitOrder()

	exits, abandoned := make(chan struct{}), make(chan struct{})
	go func() {
		awaitOrder()
		close(abandoned)
	}()
	go func() {
		for waitid(anyChild, 0, 0) == 0 {
			exits <- struct{}{}
		}
	}()
	// Only this goroutine collects children, so an id that it has not collected cannot have passed to another process.
	f := family{command: command, status: syscall.WaitStatus(syscall.SIGKILL)}
	for !f.ended {
		select {
		case <-exits:
			f.collect(syscall.WNOHANG)
		case <-abandoned:
			_ = syscall.Kill(-command, syscall.SIGKILL) // The command may have left its group.
			f.ended = true
		}
	}
	// The children of those that are killed become children in turn.
	for f.collect(syscall.WNOHANG) && killChildren() {
		f.collect(0)
	}
	report(int(f.status))
}

func start(path string) (pid int, err error) {
	syscall.CloseOnExec(Orders)
	syscall.CloseOnExec(Reports)
	const setChildSubreaper = 36
	if _, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, setChildSubreaper, 1, 0); errno != 0 {
		return 0, errno
	}
	ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	// The parent-death signal follows this thread, which is the main one while packages are initialized.
	return syscall.ForkExec(path, list(Arg), &syscall.ProcAttr{
		Env: list(Env), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL},
	})
}

// ignore does without os/signal, which is initialized late. It also leaves the command with the default actions,
// because the runtime resets in a child all the signals that it believes it handles.
func ignore(signals ...syscall.Signal) {
	const sigIgn, maskBytes = 1, 8
	action := [8]uintptr{sigIgn}
	for _, signal := range signals {
		_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)), 0, maskBytes, 0, 0)
	}
}

func list(prefix string) (values []string) {
	for {
		value, given := syscall.Getenv(prefix + strconv.Itoa(len(values)))
		if !given {
			return values
		}
		values = append(values, value)
	}
}

func awaitOrder() { _, _ = syscall.Read(Orders, make([]byte, 1)) }

func report(number int) { _, _ = syscall.Write(Reports, []byte(strconv.Itoa(number)+"\n")) } // The owner may be dead.

// family is a command, and what it has orphaned.
type family struct {
	command int
	ended   bool
	status  syscall.WaitStatus
}

// collect takes in all children that have exited, and reports whether any are left. Without WNOHANG, it waits for one.
func (f *family) collect(options int) bool {
	for ; ; options = syscall.WNOHANG {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, options, nil)
		if pid <= 0 {
			return err == nil
		}
		if pid == f.command {
			f.command, f.ended, f.status = 0, true, status
		}
	}
}

// killChildren reports whether it could kill any: one that sudo has made another user's is out of reach.
func killChildren() (killed bool) {
	proc, err := syscall.Open("/proc", syscall.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return false
	}
	defer func() { _ = syscall.Close(proc) }()
	for buffer := make([]byte, 32<<10); ; {
		size, _ := syscall.ReadDirent(proc, buffer)
		if size <= 0 {
			return killed
		}
		_, _, names := syscall.ParseDirent(buffer[:size], -1, nil)
		for _, name := range names {
			// Only a process's parent may wait for it.
			if pid, err := strconv.Atoi(name); err == nil && waitid(oneChild, pid, syscall.WNOHANG) == 0 {
				killed = syscall.Kill(pid, syscall.SIGKILL) == nil || killed
			}
		}
	}
}

// The idtype of waitid(2).
const anyChild, oneChild = 0, 1

// waitid waits for an exit, and leaves the child to be collected.
func waitid(idtype, pid, options int) syscall.Errno {
	options |= syscall.WEXITED | syscall.WNOWAIT
	_, _, errno := syscall.Syscall6(syscall.SYS_WAITID, uintptr(idtype), uintptr(pid), 0, uintptr(options), 0, 0)
	return errno
}
