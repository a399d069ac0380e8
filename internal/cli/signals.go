package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/switchback-k8s/switchback/internal/report/progress"
)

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
