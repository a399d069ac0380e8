package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/internal/snapshot"
	"github.com/switchback-k8s/switchback/internal/snapshot/inspect"
	"github.com/switchback-k8s/switchback/reports"
)

func (a *app) inspectCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "inspect SNAPSHOT | --endpoints URL,...",
		Short: "Say what an etcd snapshot or a live etcd holds, and what is wrong with it",
		Long: `Inspect counts each resource's objects by stored version and encryption key, and compares
each CRD's storedVersions with the bytes. It lists dead owners, stuck finalizers and objects
of missing namespaces. It starts no cluster, writes nothing, and prints no object's content.

The exit status is 0 whatever it finds.`,
		Example: `  switchback inspect backup.db.gz
  switchback inspect --endpoints https://127.0.0.1:2379 --cacert ca.crt --cert client.crt --key client.key --json`,
		Args: cobra.MaximumNArgs(1),
	}
	var live snapshot.Endpoints
	var options inspect.Options
	flags := command.Flags()
	flags.StringSliceVar(&live.URLs, "endpoints", nil, "read a live etcd at these `URLs`, in place of a snapshot")
	flags.StringVar(&live.CACert, "cacert", "", "`file` with the authority of the live etcd")
	flags.StringVar(&live.Cert, "cert", "", "`file` with a client certificate for it")
	flags.StringVar(&live.Key, "key", "", "`file` with that certificate's key")
	flags.IntVar(&live.Rate, "rate", 10000, "the most `keys` to read from it in a second; 0 for no limit")
	prefixFlag(command, &options.Prefix)
	asJSON := flags.Bool("json", false, "print JSON, which names every object")
	command.RunE = action(func(ctx context.Context, args []string) (err error) {
		if (len(args) == 0) == (len(live.URLs) == 0) {
			return usagef("inspect needs either a snapshot or --endpoints")
		}
		for _, name := range []string{"cacert", "cert", "key", "rate"} {
			if len(args) > 0 && flags.Changed(name) {
				return usagef("--%s is for --endpoints, and not for a snapshot", name)
			}
		}
		if live.Rate < 0 {
			return usagef("--rate is %d: give keys in a second, or 0 for no limit", live.Rate)
		}
		var inspection *reports.Inspection
		if len(args) == 0 {
			inspection, err = inspectLive(ctx, live, options)
		} else {
			inspection, err = inspectFile(ctx, args[0], options)
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(inspection)
		}
		return render.Inspection(a.out, inspection, a.style)
	})
	return command
}

func prefixFlag(command *cobra.Command, value *string) {
	command.Flags().StringVar(value, "etcd-prefix", "", "the apiserver's --etcd-`prefix` (default: found in the data)")
}

func inspectLive(ctx context.Context, endpoints snapshot.Endpoints, options inspect.Options) (*reports.Inspection, error) {
	live, err := snapshot.Dial(endpoints)
	if err != nil {
		return nil, err
	}
	defer live.Close()
	options.Latest = time.Now()
	return inspect.Run(ctx, live, options)
}

func inspectFile(ctx context.Context, name string, options inspect.Options) (_ *reports.Inspection, err error) {
	file, err := snapshot.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	options.Latest = file.Modified
	return inspect.Run(ctx, file, options)
}
