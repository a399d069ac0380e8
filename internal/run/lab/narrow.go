package lab

import (
	"context"
	"errors"
	"slices"

	"github.com/switchback-k8s/switchback/internal/run/survey"
)

// Narrow leaves in the kinds of two apiservers only the probes that the other answers differently, and those that they vary.
// A default that many probes show keeps only the first.
func Narrow(ctx context.Context, from, to *Server, kinds [2][]*survey.Kind) error {
	byKind(inquiriesOf(from, to, kinds, Scope{}), func(q *inquiry) {
		q.offerAll(ctx)
		keep, defaults := map[*survey.Probe]bool{}, map[string]bool{}
		for _, o := range q.offers {
			differs := len(o.symptoms()) > 0
			for _, change := range o.defaults {
				symptom := q.symptomOf(change)
				differs, defaults[symptom] = differs || !defaults[symptom], true
			}
			if differs {
				keep[o.probe], keep[o.probe.Of] = true, true
			}
		}
		// Where the other lacks the whole kind, nothing is known of its fields.
		if q.to.Resource(q.kind.Template) != nil {
			q.kind.Probes = slices.DeleteFunc(slices.Clone(q.kind.Probes), func(p *survey.Probe) bool { return !keep[p] })
		}
	})
	return errors.Join(from.Err(), to.Err())
}

// Alike reports whether two apiservers serve the same, and create every probe in the same way. It stores nothing.
func Alike(ctx context.Context, from, to *Server, kinds [2][]*survey.Kind) (bool, error) {
	lacks := func(s *Server) func(*survey.Resource) bool {
		return func(r *survey.Resource) bool { return s.Resource(r.Template) == nil }
	}
	alike := !slices.ContainsFunc(from.Resources, lacks(to)) && !slices.ContainsFunc(to.Resources, lacks(from))
	for _, q := range inquiriesOf(from, to, kinds, Scope{}) {
		if alike {
			q.offerAll(ctx)
			alike = !slices.ContainsFunc(q.offers, func(o offer) bool { return len(o.symptoms())+len(o.defaults) > 0 })
		}
	}
	return alike, errors.Join(from.Err(), to.Err())
}
