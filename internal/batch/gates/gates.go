// Package gates finds the fields, values and APIs of each feature gate, and takes objects that use them through the gate's being
// switched off and through a downgrade.
package gates

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/process"
	"github.com/switchback-k8s/switchback/internal/judge"
	"github.com/switchback-k8s/switchback/internal/run/lab"
	"github.com/switchback-k8s/switchback/internal/run/survey"
	"github.com/switchback-k8s/switchback/reports"
)

// Study is the work on the gates of one version.
type Study struct {
	Lab               *lab.Lab
	Release, Previous clusters.Release
	// All holds every gate that the version lets one set.
	All []reports.Gate
	// Progress is told what is being done.
	Progress func(doing string)

	// on has every gate and API on, and previous has its version's defaults. They serve one gate at a time.
	on, previous *lab.Server
	turn         sync.Mutex
	// kinds holds the probes that fare differently with every gate off, as made with them off and as made with them on.
	kinds [2][]*survey.Kind
}

// atOnce lets the apiservers of the next gates start while one is being asked.
const atOnce = 3

// Run fills in the gates of a table that have no answer, and calls save after each.
func (s *Study) Run(ctx context.Context, table *reports.GateTable, save func(reports.Gate) error) (err error) {
	if Conclusive(table) {
		return nil
	}
	defer func() { err = errors.Join(err, s.on.Close(ctx), s.previous.Close(ctx)) }()
	if err := s.prepare(ctx); err != nil {
		return err
	}
	group, limited := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	var saving sync.Mutex
	for i, gate := range slices.Clone(table.Gates) {
		if gate.Answered() || limited.Err() != nil {
			continue
		}
		group.Go(func() error {
			began := time.Now()
			gate, err := s.try(limited, gate)
			if err != nil {
				return fmt.Errorf("gate %s: %w", gate.Name, err)
			}
			gate.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
			saving.Lock()
			defer saving.Unlock()
			table.Gates[i] = gate
			return save(gate)
		})
	}
	return group.Wait()
}

// side sets every gate one way, with every API on, and then some gates off.
func (s *Study) side(on bool, off ...string) lab.Side {
	set := map[string]bool{allAlpha: on, allBeta: on}
	for _, gate := range s.All {
		if gate.Stage != "alpha" && gate.Stage != "beta" {
			set[gate.Name] = on
		}
	}
	for _, name := range off {
		set[name] = false
	}
	return lab.Side{Release: s.Release, Settings: clusters.Settings{FeatureGates: set, RuntimeConfig: map[string]string{"api/all": "true"}}}
}

// prepare narrows the search. What does not differ between every gate on and every gate off is taken to be no gate's.
func (s *Study) prepare(ctx context.Context) (err error) {
	s.Progress("starting apiservers with every gate on and off")
	servers, err := s.Lab.StartAll(ctx, nil, s.side(false), s.side(true), lab.Side{Release: s.Previous})
	if err != nil {
		return explained(err)
	}
	off := servers[0]
	s.on, s.previous = servers[1], servers[2]
	defer func() { err = errors.Join(err, off.Close(ctx)) }()
	s.Progress("finding an object for each field and value")
	if s.kinds, err = lab.SurveyBoth(ctx, off, s.on, nil); err != nil {
		return err
	}
	return lab.Narrow(ctx, off, s.on, s.kinds)
}

// explained adds the log's last words to a failure to start.
func explained(err error) error {
	if failure, ok := errors.AsType[*clusters.StartError](err); ok {
		return fmt.Errorf("%w: %s", err, process.LastLines(failure.LogTail, 1))
	}
	return err
}

func (s *Study) try(ctx context.Context, gate reports.Gate) (_ reports.Gate, err error) {
	off, alsoOff, err := s.startWithout(ctx, gate.Name)
	gate = reports.Gate{Name: gate.Name, Stage: gate.Stage, Default: gate.Default, AlsoOff: alsoOff}
	if _, own := errors.AsType[*clusters.StartError](err); own {
		gate.Toggle.Verdict, gate.RoundTrip.Verdict = reports.Inconclusive, reports.Inconclusive
		gate.Reason = "with the gate off, " + explained(err).Error()
		return gate, nil
	} else if err != nil {
		return gate, err
	}
	defer func() { err = errors.Join(err, off.Close(ctx)) }()
	s.turn.Lock()
	defer s.turn.Unlock()
	s.Progress("trying " + gate.Name)
	comparison, err := lab.Differences(ctx, off, s.on, s.kinds, lab.Scope{OnlyIfCreateDiffers: true})
	if err != nil {
		return gate, err
	}
	gate.Conditions = judge.Conditions(comparison.Differences)
	t := trials{Study: s, off: off, gate: &gate}
	t.run(ctx, comparison)
	return gate, errors.Join(off.Err(), s.on.Err(), s.previous.Err())
}

var word = regexp.MustCompile(`\w+`)

// startWithout starts an apiserver with one gate off. One that refuses to start names the gates that depend on it, which go off too.
func (s *Study) startWithout(ctx context.Context, name string) (*lab.Server, []string, error) {
	also := map[string]bool{}
	for {
		others := slices.Sorted(maps.Keys(also))
		server, err := s.Lab.Start(ctx, s.side(true, append(others, name)...), nil)
		failure, refused := errors.AsType[*clusters.StartError](err)
		if !refused {
			return server, others, err
		}
		for _, said := range word.FindAllString(process.LastLines(failure.LogTail, 2), -1) {
			if said != name && slices.Contains(names(s.All), said) {
				also[said] = true
			}
		}
		if len(also) == len(others) {
			return nil, others, err
		}
	}
}
