package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/cli/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Say which backends this host can run, and how to fix what it lacks",
		Long: `Doctor changes nothing and downloads nothing. It exits with 0 if a backend can run,
or the one that --backend names, and otherwise with 3.`,
		Example: `  switchback doctor
  switchback doctor --backend kind --engine podman`,
		Args: cobra.NoArgs,
	}
	var only, engineName string
	backendFlag(command, &only, "check only this backend")
	engineFlag(command, &engineName, "the container engine to check (default: the first that answers)")
	command.RunE = action(func(ctx context.Context, _ []string) error {
		options, err := binaries.FromEnv()
		if err != nil {
			return usage(err)
		}
		host := doctor.Probe(ctx, options, engineName)
		sections, usable := []string{section("This host", host.Common())}, false
		for _, name := range backend.Names() {
			if only != "" && only != name {
				continue
			}
			checks, verdict := host.Backend(backend.Named(name)), "cannot run"
			if doctor.CanRun(slices.Concat(host.Common(), checks)) {
				verdict, usable = "can run", true
			}
			sections = append(sections, section(fmt.Sprintf("The %s backend %s", name, verdict), checks))
		}
		if err := a.printText(strings.Join(sections, "\n\n")); err != nil || usable {
			return err
		}
		return &exitError{status: statusInconclusive}
	})
	return command
}

func section(title string, checks []doctor.Check) string {
	lines := []string{title}
	for _, check := range checks {
		lines = append(lines, fmt.Sprintf("  %-8s %s", check.State, check.Found))
		if check.Remedy != "" {
			lines = append(lines, fmt.Sprintf("  %-8s Remedy: %s", "", check.Remedy))
		}
	}
	return strings.Join(lines, "\n")
}
