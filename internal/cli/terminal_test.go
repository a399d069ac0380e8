package cli

import (
	"bufio"
	"io"
	"os"
	"syscall"
	"testing"

	"github.com/switchback-k8s/switchback/internal/report/progress"
)

func TestASecondSignalSaysWhatIsStillUnderWay(t *testing.T) {
	reader, writer := io.Pipe()
	display, lines := progress.Plain(writer), bufio.NewScanner(reader)
	display.Start("upgrade: tearing down")
	ctx, stop := cancelOnSignal(display)
	defer stop()
	for _, answer := range [][]string{
		{"Interrupted: writing the reports, then tearing down."},
		{"Still stopping, so that no process is left behind.", "  waiting for upgrade: tearing down"},
	} {
		if err := syscall.Kill(os.Getpid(), syscall.SIGINT); err != nil {
			t.Fatal(err)
		}
		for _, want := range answer {
			if lines.Scan(); lines.Text() != want {
				t.Errorf("got %q, want %q", lines.Text(), want)
			}
		}
		<-ctx.Done()
	}
}
