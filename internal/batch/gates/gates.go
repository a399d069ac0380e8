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
	kinds  [2][]*survey.Kind
	record func(reports.Gate) error
}

const (
	// atOnce lets the apiservers of the next gates start while one is being asked.
	atOnce    = 3
	batchSize = 6
)

// Run fills in the gates of a table that have no answer, and calls save after each.
func (s *Study) Run(ctx context.Context, table *reports.GateTable, save func(reports.Gate) error) (err error) {
	if Conclusive(table) {
		return nil
	}
	defer func() { err = errors.Join(err, s.on.Close(ctx), s.previous.Close(ctx)) }()
	if err := s.prepare(ctx); err != nil {
		return err
	}
	var saving sync.Mutex
	s.record = func(gate reports.Gate) error {
		saving.Lock()
		defer saving.Unlock()
		table.Gates[slices.Index(names(table.Gates), gate.Name)] = gate
		return save(gate)
	}
	// Most gates govern no object, and one apiserver can show that for several. Those that the API's descriptions name go singly.
	var batches [][]reports.Gate
	var others []reports.Gate
	for _, gate := range table.Gates {
		if !gate.Answered() && s.on.Mentions(gate.Name) {
			batches = append(batches, []reports.Gate{gate})
		} else if !gate.Answered() {
			others = append(others, gate)
		}
	}
	group, limited := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, batch := range slices.AppendSeq(batches, slices.Chunk(others, batchSize)) {
		group.Go(func() error { _, err := s.settle(limited, batch, false); return err })
	}
	return group.Wait()
}

// settle answers a batch of gates, by halves unless none of them governs anything, which it reports.
// Suspect is whether one of them is already known to.
func (s *Study) settle(ctx context.Context, batch []reports.Gate, suspect bool) (idle bool, err error) {
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	if len(batch) == 1 {
		gate, err := s.try(ctx, batch[0])
		if err != nil {
			return false, fmt.Errorf("gate %s: %w", gate.Name, err)
		}
		return gate.Toggle.Verdict == reports.NotExercised, s.record(gate)
	}
	if !suspect {
		if idle, err = s.idle(ctx, names(batch)); err != nil {
			return false, fmt.Errorf("gates %v: %w", names(batch), err)
		}
	}
	if !idle {
		if idle, err = s.settle(ctx, batch[:len(batch)/2], false); err == nil {
			_, err = s.settle(ctx, batch[len(batch)/2:], idle)
		}
		return false, err
	}
	for _, gate := range batch {
		gate.Toggle.Verdict, gate.RoundTrip.Verdict, gate.Reason = reports.NotExercised, reports.NotExercised, ""
		err = errors.Join(err, s.record(gate))
	}
	return true, err
}

// idle reports whether an apiserver without some gates starts, and treats every probe as one that has them does.
func (s *Study) idle(ctx context.Context, gates []string) (_ bool, err error) {
	off, err := s.Lab.Start(ctx, s.side(true, gates...), nil)
	if _, own := errors.AsType[*clusters.StartError](err); own {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, off.Close(ctx)) }()
	return lab.Alike(ctx, off, s.on, s.kinds)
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
