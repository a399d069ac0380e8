package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/switchback-k8s/switchback/internal/report/progress"
	"github.com/switchback-k8s/switchback/internal/report/render"
)

// maxTextWidth is where paragraphs wrap on a terminal that is wider still.
const maxTextWidth = 120

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func sizeOf(file *os.File) (columns, rows int) {
	columns, rows, err := term.GetSize(int(file.Fd()))
	if err != nil || columns == 0 {
		return 80, 24
	}
	return columns, rows
}

func styleOf(file *os.File) render.Style {
	if !isTerminal(file) {
		return render.Style{}
	}
	columns, _ := sizeOf(file)
	return render.Style{Colour: os.Getenv("NO_COLOR") == "", Width: min(columns, maxTextWidth)}
}

// displayOn gives plain lines in CI too, where a job may have a terminal that only records.
func displayOn(file *os.File) *progress.Display {
	if !isTerminal(file) || os.Getenv("CI") != "" {
		return progress.Plain(file)
	}
	return progress.Live(file, func() (int, int) { return sizeOf(file) })
}

// cancelOnSignal gives a context that the first signal cancels. Later signals only say what is
// still under way, because to exit at once would leave clusters running.
func cancelOnSignal(display *progress.Display) (ctx context.Context, stop func()) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	// Once SIGPIPE is asked for, a write to a closed pipe fails instead of killing the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for range signals {
			if ctx.Err() == nil {
				display.Say("Interrupted: writing the reports, then tearing down.")
				cancel()
				continue
			}
			display.Say("Still stopping, so that no process is left behind.")
			for _, task := range display.Pending() {
				display.Say("  waiting for " + task)
			}
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		cancel()
	}
}
