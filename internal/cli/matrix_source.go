package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/batch/matrix"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/reports"
)

// matrixSource is what says which cells a matrix has: flags, a matrix file or a lock.
type matrixSource struct {
	flags               *pflag.FlagSet
	versions, scenarios []string
	// locked is whether it turned out to be a lock.
	locked bool
}

func newMatrixSource(command *cobra.Command) *matrixSource {
	s := &matrixSource{flags: command.Flags()}
	s.flags.StringSliceVar(&s.versions, "versions", nil, "Kubernetes `versions`, oldest first, with commas between them")
	s.flags.StringSliceVar(&s.scenarios, "scenarios", nil, "`names`, files or folders (default: the shipped scenarios that have a family)")
	return s
}

func (s *matrixSource) read(runs *runs, args []string) (*matrix.Definition, *reports.Lock, error) {
	if len(args) > 0 {
		if scenario.IsStrayVersion(args[0]) {
			return nil, nil, usagef("%s is no matrix file: list versions with commas, as in --versions 1.33,1.34", args[0])
		}
		for _, flag := range []string{"versions", "scenarios", "backend", "rollback-check"} {
			if s.flags.Changed(flag) {
				return nil, nil, usagef("%s says what to run: drop --%s, or write it in the matrix file", args[0], flag)
			}
		}
		definition, lock, err := matrix.Read(args[0])
		return definition, lock, usage(err)
	}
	if !s.flags.Changed("versions") {
		return nil, nil, usagef("a matrix needs a file, or --versions such as 1.33,1.34")
	}
	if _, err := matrix.Ordered(s.versions); err != nil {
		return nil, nil, usagef("--versions: %w", err)
	}
	for i, name := range s.scenarios {
		s.scenarios[i] = strings.TrimSpace(name)
	}
	if s.flags.Changed("scenarios") && len(s.scenarios) == 0 {
		return nil, nil, usagef("--scenarios is empty: fill it in, or drop it for the default")
	}
	group := matrix.Group{Versions: s.versions, Scenarios: s.scenarios, RollbackCheck: &runs.rollbackCheck}
	forced, err := runs.backends.forced()
	if forced != "" {
		group.Backends = []string{forced}
	}
	return &matrix.Definition{Group: group}, nil, err
}

// plan adds a job for each cell, in the order of the lock that it returns. Unless the source is a lock, the given pins hold.
func (s *matrixSource) plan(ctx context.Context, runs *runs, args []string, pins []reports.Pin) (*reports.Lock, error) {
	definition, lock, err := s.read(runs, args)
	if err != nil {
		return nil, err
	}
	if s.locked = lock != nil; s.locked {
		if runs.options.Binaries, err = runs.options.Binaries.Locked(lock.Pins); err != nil {
			return nil, usagef("%s: %w", args[0], err)
		}
		entries, err := matrix.Reload(lock, batch.Vocabulary())
		if err != nil {
			return nil, usagef("%s: %w", args[0], err)
		}
		return lock, addCells(ctx, runs, entries)
	}
	if runs.options.Binaries, err = runs.options.Binaries.Like(pins); err != nil {
		return nil, usage(err)
	}
	var counted []reports.Pin
	entries, err := definition.Expand(batch.Vocabulary(), func() (version.Version, error) {
		pin, err := runs.options.Binaries.Pin(ctx, "kube-apiserver", "stable")
		if err != nil {
			return version.Version{}, err
		}
		counted = []reports.Pin{pin}
		return version.Parse(pin.Version)
	})
	if err != nil {
		return nil, err
	}
	if err := addCells(ctx, runs, entries); err != nil {
		return nil, err
	}
	if err := definition.CheckNotes(entries); err != nil {
		return nil, usage(err)
	}
	if lock, err = matrix.NewLock(ctx, definition.Title, entries, runs.options.Binaries, counted); err != nil {
		return nil, err
	}
	lock.Notes = definition.PublisherNotes()
	return lock, nil
}

func addCells(ctx context.Context, runs *runs, entries []matrix.Entry) error {
	mixed := slices.ContainsFunc(entries, func(entry matrix.Entry) bool { return entry.Backend != entries[0].Backend })
	for i, entry := range entries {
		name := nameOf(entry.Loaded) + " " + entry.From + " → " + entry.To
		if mixed {
			name = entry.Title()
		}
		if runs.options.Replayer = nil; entry.RollbackCheck {
			runs.options.Replayer = backend.Replayer()
		}
		if err := runs.addOn(ctx, entry.Backend, name, entry.Loaded); err != nil {
			return err
		}
		entries[i].Plan = runs.Jobs[len(runs.Jobs)-1].Plan
	}
	return nil
}
