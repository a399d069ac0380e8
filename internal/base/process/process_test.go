package process

import (
	"path/filepath"
	"testing"
	"time"
)

func shell(t *testing.T, log, script string) *Process {
	t.Helper()
	p, err := Start(Command{Path: "/bin/sh", Args: []string{"-c", script}, Log: log})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAnExitGivesItsStatusAndItsOwnLastLines(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	<-shell(t, log, "echo earlier process").Exited()
	p := shell(t, log, "echo one; echo fatal >&2; echo goroutine 1; echo frame; exit 7")
	<-p.Exited()
	if got := p.Status(); got != "exited with status 7" || p.Succeeded() {
		t.Errorf("Status() = %q", got)
	}
	if got := p.Tail(5); got != "one\nfatal" {
		t.Errorf("Tail() = %q", got)
	}
}

func TestStopKillsAProcessThatIgnoresTheRequest(t *testing.T) {
	p := shell(t, filepath.Join(t.TempDir(), "log"), "trap '' TERM; echo deaf; /bin/sleep 600")
	for p.Tail(1) != "deaf" {
		select {
		case <-p.Exited():
			t.Fatal(p.Status())
		case <-time.After(time.Millisecond):
		}
	}
	p.Stop(10 * time.Millisecond)
	if got := p.Status(); got != "was ended by signal 9 (killed)" {
		t.Errorf("Status() = %q", got)
	}
}
