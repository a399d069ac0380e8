// Package collect gathers the evidence that goes with a reading of the cluster. A rule that needs new evidence gets a collector here.
package collect

import (
	"context"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/dryrun"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/run/testbed"
)

// Input is what a collector may look at. It changes only the Memory.
type Input struct {
	*testbed.Testbed
	*Memory
	Reading *observe.Reading
	View    *evidence.View
	// Protected are the objects of the protections in force.
	Protected []*ledger.Protected
	dryrun.Course
}

// collector gathers one part of a step's evidence. What it returns beside an error still counts.
type collector func(context.Context, Input, *evidence.Step)

// collectors run in this order after each step whose census was taken.
var collectors = []collector{
	into(evidence.Journal, func(s *evidence.Step) *[]evidence.Change { return &s.Changes }, changes),
	collectWanted,
	collectOutlook,
}

// into makes a collector of a function that returns one field's data. Its error is recorded as a gap in that part.
func into[Data any](part evidence.Part, field func(*evidence.Step) *Data, collect func(context.Context, Input) (Data, error)) collector {
	return func(ctx context.Context, in Input, step *evidence.Step) {
		data, err := collect(ctx, in)
		*field(step) = data
		step.AddGap(part, err)
	}
}

// All records a reading in a step, with all the evidence that goes with it.
func All(ctx context.Context, in Input, step *evidence.Step) {
	step.State = in.Reading.State
	step.AddGap(evidence.API, in.Reading.Incomplete)
	for _, collect := range collectors {
		collect(ctx, in, step)
	}
}

func changes(ctx context.Context, in Input) ([]evidence.Change, error) {
	return in.Reader.Changes(ctx, in.Reading.Revision)
}
