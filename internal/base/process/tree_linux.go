package process

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	"github.com/switchback-k8s/switchback/internal/base/process/reaper"
)

// tree is a command with all its descendants, under a reaper.
type tree struct {
	reaper          *exec.Cmd
	orders, reports *os.File

	mu   sync.Mutex
	root *os.Process
}

// startTree takes cmd over, and makes it the reaper's.
func startTree(cmd *exec.Cmd) (*tree, error) {
	path := cmd.Path
	env := append(os.Environ(), "GOMAXPROCS=1", reaper.Path+"="+path)
	for prefix, values := range map[string][]string{reaper.Arg: cmd.Args, reaper.Env: cmd.Environ()} {
		for i, value := range values {
			env = append(env, prefix+strconv.Itoa(i)+"="+value)
		}
	}
	theirOrders, orders, ordersErr := os.Pipe()
	reports, theirReports, reportsErr := os.Pipe()
	t := &tree{reaper: cmd, orders: orders, reports: reports}
	// This program's own path may hold another build by now, or nothing.
	cmd.Path, cmd.Args, cmd.Env, cmd.ExtraFiles = "/proc/self/exe", []string{"reaper"}, env, []*os.File{theirOrders, theirReports}
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.Setpgid = true
	err := cmp.Or(ordersErr, reportsErr)
	if err == nil {
		err = cmd.Start()
	}
	_, _ = theirOrders.Close(), theirReports.Close()
	if err == nil {
		err = t.findRoot()
	}
	if err != nil {
		t.kill()
		t.wait()
		if errno, ok := errors.AsType[syscall.Errno](err); ok {
			err = &fs.PathError{Op: "fork/exec", Path: path, Err: errno}
		}
		return nil, err
	}
	return t, nil
}

// findRoot gets a handle on the command while the reaper still keeps its id from being used again.
func (t *tree) findRoot() (err error) {
	var pid int
	if _, err := fmt.Fscanln(t.reports, &pid); err != nil {
		return fmt.Errorf("its reaper did not answer: %w", err)
	}
	if pid < 0 {
		return syscall.Errno(-pid)
	}
	t.root, err = os.FindProcess(pid)
	_, _ = t.orders.Write([]byte{0}) // If the reaper has been killed, wait says so.
	return err
}

func (t *tree) signal(signal syscall.Signal) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_ = t.root.Signal(signal) // It fails only for a process that has ended.
}

func (t *tree) kill() { _ = t.orders.Close() }

// wait returns the command's status once all of the tree is gone.
func (t *tree) wait() syscall.WaitStatus {
	_ = t.reaper.Wait() // It reports in its own way.
	var status syscall.WaitStatus
	if _, err := fmt.Fscanln(t.reports, &status); err != nil {
		status = syscall.WaitStatus(syscall.SIGKILL) // That is what the death of a reaper sends to its command.
	}
	_, _ = t.orders.Close(), t.reports.Close()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.root != nil {
		_ = t.root.Release()
	}
	return status
}
