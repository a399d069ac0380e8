package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
)

// subcommandsOnly makes a command refuse all but its subcommands. Cobra would answer a misspelt one with the help and status 0.
func subcommandsOnly(command *cobra.Command) {
	command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	command.Args = func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		return unknownCommand(command, args[0])
	}
}

func unknownCommand(parent *cobra.Command, name string) error {
	var names []string
	for _, child := range parent.Commands() {
		if child.IsAvailableCommand() {
			names = append(names, child.Name())
		}
	}
	return fmt.Errorf("unknown command %q for %q%s", name, parent.CommandPath(), suggest.Try(name, names))
}

// addBuiltIns adds cobra's help and completion, and makes them as strict and as helpful as the rest.
func addBuiltIns(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Example = "  switchback help matrix run"
			command.Args = func(_ *cobra.Command, args []string) error {
				if found, rest, _ := root.Find(args); len(rest) > 0 { // Its error says the same, but only of the first word.
					return unknownCommand(found, rest[0])
				}
				return nil
			}
		case "completion":
			subcommandsOnly(command)
			var examples []string
			for _, shell := range command.Commands() {
				shell.Example = "  " + fmt.Sprintf(loadCompletion[shell.Name()], shell.CommandPath())
				examples = append(examples, shell.Example)
			}
			command.Example = strings.Join(examples, "\n")
		}
	}
}

// loadCompletion says how each shell takes in a command's output.
var loadCompletion = map[string]string{
	"bash": "source <(%s)", "zsh": "source <(%s)", "fish": "%s | source", "powershell": "%s | Out-String | Invoke-Expression",
}
