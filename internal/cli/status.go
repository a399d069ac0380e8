package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/internal/run/runner"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/internal/snapshot"
	"github.com/switchback-k8s/switchback/reports"
)

// The exit statuses. The first that applies is given.
const (
	statusInterrupted  = 130
	statusUsage        = 2
	statusUnexpected   = 1
	statusInconclusive = 3
	statusOK           = 0
)

// exitError ends a command with a status. Without a cause, the command has already said why.
type exitError struct {
	status int
	cause  error
}

func (e *exitError) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func (e *exitError) Unwrap() error { return e.cause }

// usage marks an error, if there is one, as the fault of the arguments or of a file.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return &exitError{statusUsage, err}
}

func usagef(format string, args ...any) error {
	return usage(fmt.Errorf(format, args...))
}

// exitWith ends a command with the status of another process that did its work.
func exitWith(status int, err error) error {
	if err != nil {
		status = statusInconclusive
	}
	return &exitError{status, err}
}

// action adapts a command's work. An error that has no status yet is a failure of the environment.
func action(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		err := work(command.Context(), args)
		if _, decided := errors.AsType[*exitError](err); err == nil || decided {
			return err
		}
		_, misuse := errors.AsType[*runner.UsageError](err)
		if _, mistaken := errors.AsType[plan.Mistakes](err); misuse || mistaken || snapshot.IsInputError(err) {
			return usage(err)
		}
		return &exitError{statusInconclusive, err}
	}
}

// statusOf gives the outcome of runs, and of the failure, if any, that stopped others.
func statusOf(results []*reports.Result, failure error) error {
	some := func(is func(*reports.Result) bool) bool { return slices.ContainsFunc(results, is) }
	switch {
	case some(func(r *reports.Result) bool { return r.Interrupted }):
		return &exitError{statusInterrupted, failure}
	case some(func(r *reports.Result) bool { return !r.AsExpected }):
		return &exitError{statusUnexpected, failure}
	case failure != nil, some(func(r *reports.Result) bool { return !r.Conclusive || r.Failure != "" }):
		return &exitError{statusInconclusive, failure}
	}
	return nil
}

// statusOfSearch gives the outcome of bisect or route, for which any conclusive answer is a success.
func statusOfSearch(conclusive bool, failure error) error {
	if failure != nil || !conclusive {
		return &exitError{statusInconclusive, failure}
	}
	return nil
}

// reportError prints a command's error and returns its status. An error that no action returned is cobra's, about the arguments.
func (a *app) reportError(command *cobra.Command, err error) int {
	if err == nil {
		return statusOK
	}
	// Whoever closed the pipe, such as head, has read enough.
	if !errors.Is(err, syscall.EPIPE) {
		for i, line := range render.Lines(err.Error()) {
			if i == 0 {
				line = "switchback: " + line
			}
			a.display.Say(line)
		}
	}
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.status
	}
	a.display.Say(fmt.Sprintf("See '%s --help'.", command.CommandPath()))
	return statusUsage
}

// needs checks that there is an argument, and says what it should be.
func needs(what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs %s", command.Name(), what)
		}
		return nil
	}
}

func suggestFlag(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return fmt.Errorf("%w%s", err, suggest.Try("--"+strings.TrimLeft(unknown.GetSpecifiedName(), "-"), names))
}
