// Package cli is the command line. Answers go to standard output; progress and errors go to standard error.
package cli

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/switchback-k8s/switchback/internal/demo"
	"github.com/switchback-k8s/switchback/internal/progress"
	"github.com/switchback-k8s/switchback/internal/render"
)

// app is what all commands share.
type app struct {
	out     io.Writer
	style   render.Style
	display *progress.Display
}

// Main runs the command that the process's arguments name, and returns the exit status.
func Main() int {
	// client-go logs each request that a restarting apiserver drops, which here is the normal course of things.
	klog.SetLogger(logr.Discard())
	a := &app{out: os.Stdout, style: styleOf(os.Stdout), display: displayOn(os.Stderr)}
	ctx, stop := cancelOnSignal(a.display)
	defer stop()
	command, err := a.root().ExecuteContextC(ctx)
	if ctx.Err() != nil {
		return statusInterrupted
	}
	return a.conclude(command, err)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "switchback",
		Short: "Find out what a Kubernetes upgrade, and going back, does to the data",
		Long: `Switchback drives a real Kubernetes cluster along a version path, up and back down.
It says what can no longer be read, what was left behind, what was lost, and after
which step there is no way back.`,
		Example: `  switchback run upgrade --from 1.33 --to 1.34
  switchback matrix run --versions 1.32,1.33,1.34`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.out)
	root.SetFlagErrorFunc(suggestFlag)
	root.AddCommand(
		a.runCommand(), a.matrixCommand(), a.routeCommand(),
		a.listCommand(), a.validateCommand(), a.planCommand(), a.explainCommand(), a.judgeCommand(),
		a.fetchCommand(), a.doctorCommand(), a.cleanCommand(), demo.Command(),
	)
	return root
}

// buildVersion is the module's version, which the go command derives from the tag or the commit.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// printf writes one escaped line of an answer.
func (a *app) printf(format string, args ...any) error {
	return a.printText(render.Line(fmt.Sprintf(format, args...)))
}

// printText writes the lines of an answer, escaped.
func (a *app) printText(text string) error {
	return a.display.Aside(func() error {
		_, err := fmt.Fprintln(a.out, strings.Join(render.Lines(text), "\n"))
		return err
	})
}
