package matrix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/run/runner"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

// familyLabel marks the shipped scenarios that a matrix runs unless others are named.
const familyLabel = "family"

// maxCells is far beyond what a night can run.
const maxCells = 10_000

// Entry is a cell to run, with its scenario loaded.
type Entry struct {
	reports.LockedCell
	Loaded *scenario.Scenario
	// Plan is for the caller to fill in, before NewLock.
	Plan *plan.Plan
}

// Expand lists the cells of a definition, each once. Mistakes are *runner.UsageError; other errors come from stable.
func (d *Definition) Expand(o scenario.Options, stable func() (version.Version, error)) ([]Entry, error) {
	var entries []Entry
	files := map[reports.Key]string{}
	for _, g := range d.groups() {
		pairs, err := g.pairs(stable)
		if err != nil {
			return nil, err
		}
		for _, pair := range pairs {
			scenarios, err := g.load(pair, o)
			if err != nil {
				return nil, &runner.UsageError{Err: err}
			}
			ofPair := g.entries(pair, scenarios)
			for _, entry := range ofPair {
				if file, seen := files[entry.Key]; !seen {
					files[entry.Key], entries = entry.File, append(entries, entry)
				} else if file != entry.File {
					return nil, g.usageError(fmt.Errorf("two different scenarios are named %q: rename one", entry.Scenario))
				}
			}
			if max(len(entries), len(ofPair)*len(pairs)) > maxCells {
				return nil, g.usageError(fmt.Errorf("the matrix is beyond the limit of %d cells", maxCells))
			}
		}
	}
	return entries, nil
}

func (g Group) usageError(err error) error {
	if err == nil {
		return nil
	}
	if g.where != "" {
		err = fmt.Errorf("%s: %w", g.where, err)
	}
	return &runner.UsageError{Err: err}
}

func (g Group) entries(pair Pair, scenarios []*scenario.Scenario) []Entry {
	var entries []Entry
	for _, sc := range scenarios {
		backends := g.Backends
		if backends == nil {
			backends = []string{backend.Default(sc.Requires)}
		}
		for _, name := range backends {
			cell := reports.LockedCell{
				Key:           reports.Key{Scenario: sc.Name, Variant: sc.Origin.Variant, Backend: name, From: pair.From, To: pair.To},
				RollbackCheck: g.RollbackCheck != nil && *g.RollbackCheck,
			}
			if sc.Origin.Dir != "" {
				cell.File = joinPath(".", sc.Origin.Reference)
			}
			entries = append(entries, Entry{LockedCell: cell, Loaded: sc})
		}
	}
	return entries
}

func (g Group) load(pair Pair, o scenario.Options) (scenarios []*scenario.Scenario, err error) {
	names := g.Scenarios
	if names == nil {
		if names, err = families(); err != nil {
			return nil, err
		}
	}
	if scenarios, err = load(names, pair, o); err != nil {
		return nil, err
	}
	var variants []string
	narrowed := map[string]bool{}
	for _, sc := range scenarios {
		if variant := sc.Origin.Variant; variant != "" {
			variants, narrowed[sc.Name] = append(variants, variant), narrowed[sc.Name] || slices.Contains(g.Variants, variant)
		}
	}
	for _, wanted := range g.Variants {
		if !slices.Contains(variants, wanted) {
			return nil, g.usageError(fmt.Errorf("no scenario has a variant %q%s", wanted, suggest.Try(wanted, variants)))
		}
	}
	return slices.DeleteFunc(scenarios, func(sc *scenario.Scenario) bool {
		return narrowed[sc.Name] && !slices.Contains(g.Variants, sc.Origin.Variant)
	}), nil
}

// families names the shipped scenarios that belong to a family.
func families() ([]string, error) {
	shipped, err := scenario.Shipped(scenario.Options{})
	if err != nil {
		return nil, err
	}
	var names []string
	for _, sc := range shipped {
		if sc.Labels[familyLabel] != "" {
			names = append(names, sc.Name)
		}
	}
	return slices.Compact(names), nil
}

// load sets the params from and to. A scenario that lacks either is an error, because its cells would not be about their versions.
func load(names []string, pair Pair, o scenario.Options) ([]*scenario.Scenario, error) {
	o.Set = map[string]string{"from": pair.From, "to": pair.To}
	scenarios, err := scenario.FindAll(names, o)
	if err != nil {
		return nil, err
	}
	for _, sc := range scenarios {
		for _, name := range []string{"from", "to"} {
			if _, declared := sc.Params[name]; !declared {
				return nil, fmt.Errorf("scenario %s has no param %q, which a matrix sets: declare it, or leave the scenario out",
					sc.Name, name)
			}
		}
	}
	return scenarios, nil
}

const lockKind = "MatrixLock"

// Reload loads the scenarios of a lock's cells.
func Reload(lock *reports.Lock, o scenario.Options) ([]Entry, error) {
	if len(lock.Cells) == 0 || len(lock.Cells) > maxCells {
		return nil, fmt.Errorf("the lock holds %d cells: lock the matrix again", len(lock.Cells))
	}
	var entries []Entry
	for _, cell := range lock.Cells {
		o.Variant = cell.Variant
		found, err := load([]string{cmp.Or(cell.File, cell.Scenario)}, Pair{cell.From, cell.To}, o)
		if err == nil && (len(found) != 1 || found[0].Name != cell.Scenario || !slices.Contains(backend.Names(), cell.Backend)) {
			err = errors.New("it is not what was locked")
		}
		if err != nil {
			return nil, fmt.Errorf("load %s: %w\nrun from the folder where the matrix was locked, or lock it again", cell.Title(), err)
		}
		entries = append(entries, Entry{LockedCell: cell, Loaded: found[0]})
	}
	return entries, nil
}

// NewLock pins all that the entries' plans name. The kept pins, such as that of "stable", come along.
func NewLock(ctx context.Context, title string, entries []Entry, store *binaries.Store, kept []reports.Pin) (*reports.Lock, error) {
	lock := &reports.Lock{APIVersion: reports.APIVersion, Kind: lockKind, Title: title, Pins: append([]reports.Pin{}, kept...)}
	pinned := map[requirement]bool{}
	for _, entry := range entries {
		lock.Cells = append(lock.Cells, entry.LockedCell)
		for _, n := range requirements(entry.Plan, entry.Backend) {
			if pinned[n] {
				continue
			}
			pin, err := store.Pin(ctx, n.program, n.asked)
			if err != nil {
				return nil, err
			}
			pinned[n], lock.Pins = true, append(lock.Pins, pin)
		}
	}
	slices.SortFunc(lock.Pins, func(a, b reports.Pin) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), cmp.Compare(a.Asked, b.Asked))
	})
	lock.Pins = slices.Compact(lock.Pins)
	return lock, nil
}

type requirement struct{ program, asked string }

// requirements leaves out the user's own builds, and an etcd that the backend brings itself.
func requirements(p *plan.Plan, backendName string) []requirement {
	var all []requirement
	for _, resolved := range p.Resolved {
		if resolved.Dir == "" {
			all = append(all, requirement{"kube-apiserver", resolved.Asked})
		}
	}
	if backend.Named(backendName).OnHost {
		all = append(all, requirement{"etcd", p.EtcdAt(1).Version})
	}
	for _, etcd := range append([]clusters.Release{p.Spec.Etcd}, p.Spec.LaterEtcd...) {
		if etcd.Version != "" {
			all = append(all, requirement{"etcd", etcd.Version})
		}
	}
	for _, step := range p.Steps {
		if step.Release != nil && step.Release.Helm != nil {
			all = append(all, requirement{"helm", binaries.HelmAsked(step.Release.Helm.HelmVersion)})
		}
	}
	return all
}
