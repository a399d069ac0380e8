package cli

import "github.com/spf13/cobra"

func (a *app) validateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "validate NAME|FILE|DIR...",
		Short: "Check scenario files, and report every mistake",
		Long: `Validate loads and plans every variant of each scenario, and starts nothing. It does not
ask whether a version can be fetched.`,
		Example: `  switchback validate rollback.yaml
  switchback validate my-scenarios/ --from 1.32 --to 1.33`,
		Args:              needs(scenarioArguments),
		ValidArgsFunction: completeScenario,
	}
	chosen := newSelection(command)
	command.RunE = action(func(command *cobra.Command, args []string) error {
		plans, err := a.planOffline(command.Context(), chosen, args, "")
		if err != nil {
			return err
		}
		for _, p := range plans {
			if err := a.printf("%s is valid", nameOf(p.Scenario)); err != nil {
				return err
			}
		}
		return nil
	})
	return command
}
