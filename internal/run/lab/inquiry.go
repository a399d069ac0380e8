package lab

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/survey"
	"github.com/switchback-k8s/switchback/reports"
)

// way is one direction of a comparison.
type way struct {
	pair
	direction reports.Direction
	kinds     []*survey.Kind
	scope     Scope
}

// inquiry is one kind in one direction.
type inquiry struct {
	*way
	kind   *survey.Kind
	offers []offer

	// explained holds, for each symptom, the field that first showed it. Any object with that field shows it too.
	explained map[string]string
	// harmless holds the fields of which some value showed nothing.
	harmless map[string]bool
	// suspects holds the probes that both apiservers create, and that may not survive being stored by one and updated by the other.
	suspects map[*survey.Probe]bool
	findings []*finding
	stored   int
	gaps     []evidence.Quote
}

// offer is a probe that the first apiserver takes, with how the other's answer differs.
type offer struct {
	probe *survey.Probe
	onCreate
}

// concerns reports whether a path is on the way to the probe's field, or in it.
func (o offer) concerns(path tree.Path) bool {
	return path.Within(o.probe.Path) || o.probe.Path.Within(path)
}

// rank orders offers so that the first to show a symptom is the one to blame: one whose own field the symptom is about,
// with a plain value.
func (o offer) rank() (rank int) {
	name := strings.ToLower(o.probe.Path.Name())
	names := func(cause metav1.StatusCause) bool { return strings.Contains(strings.ToLower(cause.Field), name) }
	if survey.IsWild(tree.Get(o.probe.Object, o.probe.Path)) {
		rank++
	}
	if o.refusal != nil && !slices.ContainsFunc(o.refusal.Causes, names) ||
		len(o.dropped) > 0 && !slices.ContainsFunc(o.dropped, o.concerns) {
		rank += 2
	}
	return rank
}

// screen stores the objects of many offers as one, and halves those that do not go together or do not come through.
func (q *inquiry) screen(ctx context.Context, offers []offer) {
	if len(offers) == 0 {
		return
	}
	joined, fits := offers[0].probe.Object, true
	for i := 1; fits && i < len(offers); i++ {
		joined, fits = tree.Merge(joined, offers[i].probe.Object)
	}
	if fits {
		made := q.from.Try(ctx, joined)
		lacks := func(o offer) bool { return !tree.Has(made.Object, o.probe.Path) }
		if made.Accepted() && !slices.ContainsFunc(offers, lacks) {
			carried, err := Carry(ctx, joined, q.from, q.to)
			if err == nil && len(carried[0].Effects()) == 0 {
				q.stored += len(offers)
				return
			}
		}
	}
	if len(offers) == 1 {
		q.suspects[offers[0].probe], q.stored = true, q.stored+1
		return
	}
	q.screen(ctx, offers[:len(offers)/2])
	q.screen(ctx, offers[len(offers)/2:])
}

func (q *inquiry) offerAll(ctx context.Context) {
	if q.to.Resource(q.kind.Template) == nil {
		return
	}
	for _, probe := range q.kind.Probes {
		if q.from.Counts(ctx, probe) {
			q.offers = append(q.offers, offer{probe, q.offer(ctx, probe.Object)})
		}
	}
}

func (q *inquiry) investigate(ctx context.Context) {
	q.explained, q.harmless, q.suspects = map[string]string{}, map[string]bool{}, map[*survey.Probe]bool{}
	q.harmless["metadata.name"] = true // The bare object has one.
	q.findUnserved(ctx)
	if q.kind.Bare == nil && (len(q.findings) > 0 || !q.scope.OnlyIfCreateDiffers) {
		q.gap(fmt.Errorf("no %s was found that %s accepts", q.kind.Kind, q.from.Release.Version))
	}
	slices.SortStableFunc(q.offers, func(a, b offer) int { return a.rank() - b.rank() })
	q.screen(ctx, slices.DeleteFunc(slices.Clone(q.offers), func(o offer) bool {
		return q.scope.OnlyIfCreateDiffers || o.probe.Of != nil || o.probe.Repeat || o.refusal != nil || len(o.dropped) > 0
	}))
	for _, o := range q.offers {
		if !q.follow(ctx, o) && !survey.IsZero(tree.Get(o.probe.Object, o.probe.Path)) {
			q.harmless[q.place(o.probe.Path)] = true
		}
	}
	for i, f := range q.findings {
		// Where every value shows it, none is to blame. A field's absence is not one of its values.
		exception := slices.ContainsFunc(q.findings[:i], func(other *finding) bool { return other.Path == f.Path && other.Defaults == nil })
		if !q.harmless[f.Path] && !exception && tree.Has(f.object, f.path) {
			f.Values = nil
		}
	}
}

func (q *inquiry) gap(err error) {
	if err != nil && !slices.Contains(q.gaps, evidence.QuoteOf(err)) {
		q.gaps = append(q.gaps, evidence.QuoteOf(err))
	}
}

// place is the field that a path leads into.
func (q *inquiry) place(path tree.Path) string {
	if declared := q.kind.Schema.Declared(path); len(declared) > 0 && declared.Name() != "metadata" {
		path = declared
	}
	return path.String()
}

// findUnserved covers every version in which the first apiserver serves the kind.
func (q *inquiry) findUnserved(ctx context.Context) {
	group := func(r *survey.Resource) string { return r.APIVersion[:strings.LastIndex(r.APIVersion, "/")+1] }
	for _, r := range q.from.Resources {
		if r.Kind != q.kind.Kind || group(r) != group(q.kind.Resource) || q.to.Resource(r.Template) != nil ||
			q.from.Resource(r.Template) == nil {
			continue
		}
		object := tree.Shrink(r.Template, func(smaller tree.Object) bool {
			return survey.Identified(smaller, r.Template) && q.from.Try(ctx, smaller).Accepted()
		})
		if !q.from.Try(ctx, object).Accepted() && q.kind.Bare != nil {
			object = tree.Set(q.kind.Bare, tree.Path{"apiVersion"}, r.APIVersion)
		}
		q.findings = append(q.findings, &finding{Difference: evidence.Difference{
			Direction: q.direction, APIVersion: r.APIVersion, Kind: r.Kind, Object: raw(object),
			Reception: evidence.Reception{Unserved: true},
		}})
	}
}

// fresh records symptoms, and reports whether any is new or belongs to this very field.
func (q *inquiry) fresh(place string, symptoms []string) (fresh bool) {
	for _, symptom := range symptoms {
		if _, known := q.explained[symptom]; !known {
			q.explained[symptom] = place
		}
		fresh = fresh || q.explained[symptom] == place
	}
	return fresh
}

func (c onCreate) symptoms() (all []string) {
	if c.refusal != nil {
		all = strings.Split(string(words(*c.refusal)), "; ")
	}
	return append(all, paths(c.dropped)...)
}

// symptomOf is the same for a default wherever its type is used, and whichever value it follows.
func (q *inquiry) symptomOf(change tree.Change) string {
	return fmt.Sprint(q.kind.Schema.FieldAt(change.Path), change.Path.Name(), tree.Steps(change.Was), tree.Steps(change.Is))
}

// follow turns an offer into findings, unless earlier ones explain it. It reports whether the offer showed anything but known defaults.
func (q *inquiry) follow(ctx context.Context, o offer) bool {
	probe, place := o.probe, q.place(o.probe.Path)
	if symptoms := o.symptoms(); len(symptoms) > 0 {
		path := probe.Path
		if len(o.dropped) > 0 { // What is dropped beside the probe's own field has a probe of its own.
			dropped := o.dropped[max(slices.IndexFunc(o.dropped, o.concerns), 0)]
			if symptoms = []string{dropped.String()}; !path.Within(dropped) {
				path, place = dropped, q.place(dropped)
			}
		}
		if q.fresh(place, symptoms) {
			// An empty struct makes a poor example, but may fare worse than a filled one.
			if filled := q.filled(o, path); filled != nil {
				q.record(ctx, filled, path, none)
			}
			q.record(ctx, probe.Object, path, none)
		}
		return true
	}
	defaults := slices.DeleteFunc(slices.Clone(o.defaults), func(change tree.Change) bool {
		return !q.fresh(place, []string{q.symptomOf(change)})
	})
	if len(defaults) == 0 && !q.suspects[probe] {
		return false
	}
	among := func(changes ...tree.Change) func(tree.Change) bool {
		return func(c tree.Change) bool {
			return slices.ContainsFunc(changes, func(own tree.Change) bool { return slices.Equal(own.Path, c.Path) })
		}
	}
	carried, err := Carry(ctx, probe.Object, q.from, q.to)
	if q.gap(err); err != nil {
		return false
	}
	if symptoms := carried[0].Lost; len(symptoms) > 0 || carried[0].UpdateRefusal != "" {
		if q.fresh(place, append(symptoms, "update "+string(carried[0].UpdateRefusal))) {
			q.record(ctx, probe.Object, probe.Path, among(defaults...))
			return true
		}
	}
	for _, change := range defaults {
		path := probe.Path // It is what brings the default about, unless that is one of its own parts.
		if change.Path.Within(path) {
			path = change.Path
		}
		q.record(ctx, probe.Object, path, among(change))
	}
	return len(defaults) > 0
}

func none(tree.Change) bool { return false }

// filled returns, for an offer of an empty struct, an object that has something in it and is created alike. It may be nil.
func (q *inquiry) filled(o offer, path tree.Path) tree.Object {
	if o.probe.Of == nil && tree.Hollow(tree.Get(o.probe.Object, path)) {
		for _, other := range q.offers {
			inside := other.probe.Path.Within(path) && !tree.Hollow(tree.Get(other.probe.Object, path))
			if inside && slices.Equal(other.symptoms(), o.symptoms()) {
				return other.probe.Object
			}
		}
	}
	return nil
}
