package process

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// escapes starts a process in each way of leaving a parent. Each prints a line once it has left, and then keeps its output open.
const escapes = `stay='echo up; exec sleep 600'
sh -c "$stay" &
timeout 600 sh -c "$stay" &
setsid sh -c "$stay" &
nohup sh -c "$stay" &
(env -i setsid sh -c "(setsid sh -c '$stay' &)" &)
`

// fugitives is the pipe that they all write to. It ends when the last of them does.
type fugitives struct {
	reader, writer *os.File
}

func newFugitives(t *testing.T) fugitives {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = reader.Close(), writer.Close() })
	if err := reader.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	return fugitives{reader, writer}
}

func (f fugitives) awaitEscape(t *testing.T) {
	t.Helper()
	lines := bufio.NewScanner(f.reader)
	for range strings.Count(escapes, "$stay") {
		if !lines.Scan() || lines.Text() != "up" {
			t.Fatalf("got %q and %v", lines.Text(), lines.Err())
		}
	}
	_ = f.writer.Close()
}

func (f fugitives) awaitEnd(t *testing.T) {
	t.Helper()
	if _, err := io.ReadAll(f.reader); err != nil {
		t.Fatalf("a descendant lives on: %v", err)
	}
}

func TestDescendantsEndWithTheCommandAndOthersDoNot(t *testing.T) {
	bystander := shell(t, filepath.Join(t.TempDir(), "log"), "/bin/sleep 600")
	defer bystander.Stop(0)
	for end, want := range map[string]string{"exit": "exited with status 3", "cancel": "was ended by signal 9 (killed)"} {
		f := newFugitives(t)
		ctx, cancel := context.WithCancel(t.Context())
		cmd := exec.Command("sh", "-c", escapes+"kill -s TERM $PPID; read -r _; exit 3")
		cmd.Stdout = f.writer
		input, err := cmd.StdinPipe()
		if err != nil {
			t.Fatal(err)
		}
		ended := make(chan error)
		go func() { ended <- Run(ctx, cmd) }()
		if f.awaitEscape(t); end == "exit" {
			_ = input.Close()
		} else {
			cancel()
		}
		if err := <-ended; fmt.Sprint(err) != want {
			t.Errorf("%s: got %v, want %s", end, err, want)
		}
		f.awaitEnd(t)
		cancel()
	}
	select {
	case <-bystander.Exited():
		t.Errorf("another command %s", bystander.Status())
	default:
	}
}

func TestDescendantsEndWithAnOwnerThatIsKilled(t *testing.T) {
	const asOwner = "PROCESS_TEST_OWNER"
	if os.Getenv(asOwner) != "" {
		cmd := exec.Command("sh", "-c", escapes+"wait")
		cmd.Stdout = os.Stdout
		t.Fatal(Run(t.Context(), cmd))
	}
	f := newFugitives(t)
	owner := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env, owner.Stdout, owner.SysProcAttr = append(os.Environ(), asOwner+"=1"), f.writer, OwnGroup()
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	f.awaitEscape(t)
	if err := syscall.Kill(-owner.Process.Pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	_ = owner.Wait()
	f.awaitEnd(t)
}

func TestACommandSeesNothingOfItsReaper(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	const script = `echo "$#:$1:$2"; /bin/cat /proc/$$/environ; for fd in 3 4; do [ -e /proc/$$/fd/$fd ] && echo $fd; done; kill $$`
	p, err := Start(Command{Path: "/bin/sh", Args: []string{"-c", script, "sh", "", "a b"}, Env: []string{"A=1=\xff"}, Log: log})
	if err != nil {
		t.Fatal(err)
	}
	<-p.Exited()
	if got, _ := os.ReadFile(log); string(got) != "2::a b\nA=1=\xff\x00" || p.Status() != "was ended by signal 15 (terminated)" {
		t.Errorf("it printed %q and %s", got, p.Status())
	}
}

func TestACommandGetsItsHostName(t *testing.T) {
	if !CanSetHostname() {
		const why = "this host forbids user namespaces"
		if os.Getenv("CI") != "" {
			t.Fatal(why + "; allow them where CI runs")
		}
		t.Skip(why)
	}
	p, err := Start(Command{Path: "/bin/uname", Args: []string{"-n"}, Hostname: "member-2", Log: filepath.Join(t.TempDir(), "log")})
	if err != nil {
		t.Fatal(err)
	}
	if <-p.Exited(); p.Tail(1) != "member-2" {
		t.Errorf("it printed %q and %s", p.Tail(1), p.Status())
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	_, err := Start(Command{Path: "/no/such/program", Log: filepath.Join(t.TempDir(), "log")})
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "fork/exec /no/such/program") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		p, err := Start(Command{Path: "/bin/true", Log: os.DevNull})
		if err != nil {
			b.Fatal(err)
		}
		<-p.Exited()
	}
}
