package lab

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/survey"
)

// onCreate is how two answers to one create differ. The first must have accepted it.
type onCreate struct {
	// refusal is the second answer, if it is one.
	refusal  *survey.Answer
	dropped  []tree.Path
	defaults []tree.Change
}

func compareAnswers(request tree.Object, made, met survey.Answer) (c onCreate) {
	if !met.Accepted() {
		return onCreate{refusal: &met}
	}
	// What a server fills in for want of a dropped field is no change of a default.
	if c.dropped = tree.Missing(request, made.Object, met.Object); len(c.dropped) > 0 {
		return c
	}
	for _, change := range tree.Diff(made.Object, met.Object) {
		asked := tree.Get(request, change.Path)
		ignoredByFirst := asked != nil && (change.Was == nil || tree.Text(asked) == tree.Text(change.Is))
		if !ignoredByFirst && change.Path[0] != "status" && (!tree.Hollow(change.Was) || !tree.Hollow(change.Is)) {
			c.defaults = append(c.defaults, change)
		}
	}
	return c
}

func paths(all []tree.Path) (texts []string) {
	for _, path := range all {
		texts = append(texts, path.String())
	}
	return slices.Compact(texts)
}

func raw(value any) json.RawMessage {
	if value == nil {
		return nil
	}
	return json.RawMessage(tree.Text(value))
}

// words gives a refusal's causes in order.
func words(answer survey.Answer) evidence.Quote {
	var all []string
	for _, cause := range answer.SortedCauses() {
		all = append(all, survey.Words(cause))
	}
	return evidence.Quote(strings.Join(slices.Compact(all), "; "))
}

// pair is two apiservers, of which the first makes the objects.
type pair struct{ from, to *Server }

// offer compares the answers that are kept for an object.
func (p pair) offer(ctx context.Context, object tree.Object) onCreate {
	return compareAnswers(object, p.from.Try(ctx, object), p.to.Try(ctx, object))
}

// examine tries all that can be done with an object that the first apiserver accepts. It asks anew, and so believes no default that
// one apiserver changes from one time to the next. Wanted picks the defaults that are of interest.
func (p pair) examine(ctx context.Context, object tree.Object, wanted func(tree.Change) bool) (r evidence.Reception, err error) {
	made, met := p.from.Create(ctx, object, metav1.DryRunAll), p.to.Create(ctx, object, metav1.DryRunAll)
	if !made.Accepted() {
		return r, nil
	}
	carried, err := Carry(ctx, object, p.from, p.to)
	if err != nil || carried[0].Unserved {
		return evidence.Reception{Unserved: err == nil}, err
	}
	c := compareAnswers(object, made, met)
	if r = carried[0]; c.refusal != nil {
		r.Refusal = words(met)
		return r, nil
	}
	r.Dropped = paths(c.dropped)
	unsteady := slices.Concat(tree.Diff(made.Object, p.from.Try(ctx, object).Object), tree.Diff(met.Object, p.to.Try(ctx, object).Object))
	for _, change := range c.defaults {
		if wanted(change) && !slices.ContainsFunc(unsteady, func(u tree.Change) bool { return u.Path.Within(change.Path) }) {
			r.Defaults = append(r.Defaults, evidence.Default{Path: change.Path.String(), Was: raw(change.Was), Is: raw(change.Is)})
		}
	}
	if len(r.Defaults) > 0 {
		if again := p.to.Create(ctx, made.Object, metav1.DryRunAll); !again.Accepted() {
			r.AdditionRefusal = words(again)
		}
	}
	return r, nil
}
