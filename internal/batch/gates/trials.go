package gates

import (
	"context"
	"encoding/json"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/lab"
	"github.com/switchback-k8s/switchback/reports"
)

// trials takes the objects that use one gate along both paths.
type trials struct {
	*Study
	off  *lab.Server
	gate *reports.Gate
	gaps []string
}

func (t *trials) run(ctx context.Context, comparison *evidence.Comparison) {
	for _, gap := range comparison.Gaps {
		t.gaps = append(t.gaps, string(gap))
	}
	for _, d := range comparison.Differences {
		t.take(ctx, d, d.Object)
		for _, template := range d.Templates {
			t.take(ctx, d, template.Object)
		}
	}
	t.gate.Toggle.Verdict, t.gate.RoundTrip.Verdict = verdict(t.gate.Toggle, t.gaps), verdict(t.gate.RoundTrip, t.gaps)
	t.gate.Reason = phrase.Join("; ", slices.Compact(t.gaps)...)
}

func verdict(trial reports.GateTrial, gaps []string) reports.Verdict {
	switch {
	case len(trial.Problems) > 0:
		return reports.Fail
	case len(gaps) > 0:
		return reports.Inconclusive
	case trial.Objects == 0:
		return reports.NotExercised
	}
	return reports.Pass
}

func (t *trials) take(ctx context.Context, d evidence.Difference, text json.RawMessage) {
	var object tree.Object
	if err := utiljson.Unmarshal(text, &object); err != nil {
		t.gaps = append(t.gaps, err.Error())
		return
	}
	toggle := []*lab.Server{t.on, t.off, t.on}
	if d.Direction == reports.Up { // Only an apiserver with the gate off makes it.
		toggle = []*lab.Server{t.off, t.on, t.off, t.on}
	}
	t.carry(ctx, &t.gate.Toggle, d, object, toggle)

	// It is made after the first upgrade, and also before it if the previous version can. The two may be stored differently.
	t.carry(ctx, &t.gate.RoundTrip, d, object, []*lab.Server{toggle[0], t.previous, t.on})
	made := t.previous.Try(ctx, object)
	if made.Accepted() && len(tree.Missing(object, toggle[0].Try(ctx, object).Object, made.Object)) == 0 {
		t.carry(ctx, &t.gate.RoundTrip, d, object, []*lab.Server{t.previous, t.on, t.previous, t.on})
	}
}

func (t *trials) carry(ctx context.Context, trial *reports.GateTrial, d evidence.Difference, object tree.Object, stops []*lab.Server) {
	receptions, err := lab.Carry(ctx, object, stops[0], stops[1:]...)
	if err != nil {
		t.gaps = append(t.gaps, err.Error())
		return
	}
	trial.Objects++
	if slices.ContainsFunc(receptions, func(r evidence.Reception) bool { return r.Unserved }) {
		trial.Unserved++
	}
	places := map[*lab.Server]string{t.on: "with the gate on", t.off: "with the gate off", t.previous: "on " + t.Previous.Version}
	for i, reception := range receptions {
		if effects := reception.Effects(); len(effects) > 0 && !reception.Unserved {
			kind, _ := object["kind"].(string)
			field := phrase.Join(" ", d.Kind, d.Path)
			if len(d.Values) > 0 { // The first is the object's.
				field += ": " + phrase.Shorten(string(d.Values[0]))
			}
			problem := reports.GateProblem{Kind: kind, Field: field, At: places[stops[i+1]], Effect: effects[0]}
			trial.Problems = append(trial.Problems, problem)
			return
		}
	}
}
