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
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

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
		// The twin and the trial of the way back start at versions of their own.
		if backend.Named(backendName).OnHost {
			all = append(all, requirement{"etcd", version.EtcdFor(version.MustParse(resolved.Version)).String()})
		}
	}
	for _, etcd := range append([]clusters.Release{p.Spec.Etcd}, p.Spec.LaterEtcd...) {
		if etcd.Version != "" {
			all = append(all, requirement{"etcd", etcd.Version})
		}
	}
	if slices.ContainsFunc(p.Steps, func(step plan.Step) bool { return step.Release != nil && step.Release.Helm != nil }) {
		all = append(all, requirement{"helm", "stable"})
	}
	return all
}
