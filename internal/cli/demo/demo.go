// Package demo holds the small programs that shipped scenarios put to the test: a deploy tool and an operator.
// Scenarios drive them as they would any user's, and nothing else in Switchback knows how they behave.
package demo

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// program is the name under which scenarios call Command.
const program = "switchback-demo"

// Any program that can run a scenario is also the demonstration programs, when it is started under their name.
// That includes a test binary, whose main function is not ours.
func init() {
	if filepath.Base(os.Args[0]) != program {
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := Command().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Link puts the programs in a folder, as switchback-demo.
func Link(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program: %w", err)
	}
	return os.Symlink(self, filepath.Join(dir, program))
}

// Command is the hidden subcommand that holds the programs.
func Command() *cobra.Command {
	command := &cobra.Command{Use: "demo", Short: "Programs for shipped scenarios to test", Hidden: true, SilenceErrors: true, SilenceUsage: true}
	command.AddCommand(deployCommand(), operatorCommand())
	return command
}

// connect reads $KUBECONFIG, or a pod's own credentials. It never falls back on the user's own kubeconfig.
func connect(agent string) (config *rest.Config, namespace string, err error) {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(&clientcmd.ClientConfigLoadingRules{ExplicitPath: os.Getenv("KUBECONFIG")}, &clientcmd.ConfigOverrides{})
	if config, err = loader.ClientConfig(); err != nil {
		return nil, "", fmt.Errorf("find a cluster (set KUBECONFIG): %w", err)
	}
	config.UserAgent, config.QPS, config.WarningHandler = agent, -1, rest.NoWarnings{}
	namespace, _, err = loader.Namespace()
	return config, namespace, err
}
