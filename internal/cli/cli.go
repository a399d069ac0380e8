// Package cli is the command line. Answers go to standard output; progress and errors go to standard error.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/switchback-k8s/switchback/internal/base/build"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/cli/demo"
	"github.com/switchback-k8s/switchback/internal/report/progress"
	"github.com/switchback-k8s/switchback/internal/report/render"
)

// app is what all commands share.
type app struct {
	out     io.Writer
	style   render.Style
	display *progress.Display
	// in gives the user's answers.
	in *bufio.Reader

	// keeper is set if a command has handed its work to this process, and kept if a cluster is to stay up.
	keeper *keeper
	kept   *kept
	// tempDirs holds the folders that must last as long as any cluster.
	tempDirs []*files.WorkDir
}

// Main runs the command that the process's arguments name, and returns the exit status.
func Main() int {
	// client-go logs each request that a restarting apiserver drops, which here is the normal course of things.
	klog.SetLogger(logr.Discard())
	limitGarbage()
	a := &app{out: os.Stdout, in: bufio.NewReader(os.Stdin), style: styleOf(os.Stdout), display: displayOn(os.Stderr)}
	signalled, stop := cancelOnSignal(a.display)
	defer stop()
	ctx, cancel := context.WithCancel(signalled)
	defer cancel()
	a.keeper = currentKeeper(cancel)

	command, err := a.root().ExecuteContextC(ctx)
	if inContainer, asked := errors.AsType[containerRun](err); asked {
		err = inContainer.rerun(ctx)
	}
	status := statusInterrupted
	if ctx.Err() == nil {
		status = a.reportError(command, err)
	}
	if a.kept != nil {
		err = a.holdCluster(ctx, status)
	} else {
		err = a.removeTempDirs()
	}
	if err != nil {
		return cmp.Or(status, a.reportError(command, exitWith(0, err)))
	}
	return status
}

func (a *app) removeTempDirs() (err error) {
	for _, dir := range a.tempDirs {
		err = errors.Join(err, dir.Remove())
	}
	return err
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "switchback",
		Short: "Find out what a Kubernetes upgrade, and going back, does to the data",
		Long: `Switchback drives a real Kubernetes cluster along a version path, up and back down.
It says what can no longer be read, what was left behind, what was lost, and after
which step there is no way back.`,
		Example: `  switchback run upgrade --from 1.33 --to 1.34
  switchback test-release v1.2.0:charts/app charts/app
  switchback matrix run --versions 1.32,1.33,1.34`,
		Version:       build.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.out)
	root.SetFlagErrorFunc(suggestFlag)
	root.AddCommand(
		a.testReleaseCommand(), a.runCommand(),
		a.matrixCommand(), a.reproduceCommand(), a.bisectCommand(), a.routeCommand(), a.stopCommand(),
		a.inspectCommand(), a.rehearseCommand(), a.exportCommand(), a.gatesCommand(),
		a.listCommand(), a.validateCommand(), a.planCommand(), a.explainCommand(), a.judgeCommand(),
		a.fetchCommand(), a.doctorCommand(), a.cleanCommand(), demo.Command(),
	)
	addBuiltIns(root)
	return root
}

// ask returns the user's answer. It is empty if there is nobody to give one.
func (a *app) ask(ctx context.Context, question string) string {
	a.display.Say(question)
	answer := make(chan string, 1)
	go func() {
		line, _ := a.in.ReadString('\n') // The end of the input is no answer.
		answer <- strings.TrimSpace(line)
	}()
	select {
	case line := <-answer:
		return line
	case <-ctx.Done():
		return ""
	}
}

// printf writes one escaped line of an answer.
func (a *app) printf(format string, args ...any) error {
	return a.printText(render.Line(fmt.Sprintf(format, args...)))
}

func (a *app) printJSON(value any) error { return files.EncodeJSON(a.out, value) }

// printText writes the lines of an answer, escaped.
func (a *app) printText(text string) error {
	return a.display.Aside(func() error {
		_, err := fmt.Fprintln(a.out, strings.Join(render.Lines(text), "\n"))
		return err
	})
}
