// Package demo holds the small programs that shipped scenarios put to the test: a deploy tool and an operator.
// Scenarios drive them as they would any user's, and nothing else in Switchback knows how they behave.
package demo

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Program is the name under which scenarios call Main.
const Program = "switchback-demo"

// Main runs the program that the process's arguments name, and returns the exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := Command().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		return 1
	}
	return 0
}

// Command is the hidden subcommand that holds the programs.
func Command() *cobra.Command {
	command := &cobra.Command{Use: "demo", Short: "Programs for shipped scenarios to test", Hidden: true}
	command.SilenceErrors, command.SilenceUsage = true, true
	command.AddCommand(deployCommand(), operatorCommand())
	return command
}

// connect reads $KUBECONFIG, or a pod's own credentials. It never falls back on the user's own kubeconfig.
func connect(agent string) (config *rest.Config, namespace string, err error) {
	rules := &clientcmd.ClientConfigLoadingRules{ExplicitPath: os.Getenv("KUBECONFIG")}
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{})
	if config, err = loader.ClientConfig(); err != nil {
		return nil, "", fmt.Errorf("find a cluster (set KUBECONFIG): %w", err)
	}
	config.UserAgent, config.QPS, config.WarningHandler = agent, -1, rest.NoWarnings{}
	namespace, _, err = loader.Namespace()
	return config, namespace, err
}
