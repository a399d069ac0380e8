package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/survey"
	"github.com/switchback-k8s/switchback/reports"
)

// Request says what to compare.
type Request struct {
	From, To Side
	// CRDs are installed on both, and compared along with the built-in resources.
	CRDs []unstructured.Unstructured
	// Kinds, if not empty, are the only ones to compare.
	Kinds []string
	// Progress may be nil.
	Progress func(doing string)
}

// UnknownKindError is a kind in a Request that neither side stores.
type UnknownKindError struct{ error }

// Compare starts both apiservers, and tries every field and value of each on the other. It also returns the coverage of each.
func (l *Lab) Compare(ctx context.Context, r Request) (_ *evidence.Comparison, _ []evidence.FieldCoverage, err error) {
	progress := func(doing string) {
		if r.Progress != nil {
			r.Progress(doing)
		}
	}
	progress("starting an apiserver of each version")
	servers, err := l.StartAll(ctx, r.CRDs, r.From, r.To)
	if err != nil {
		return nil, nil, err
	}
	from, to := servers[0], servers[1]
	defer func() { err = errors.Join(err, from.Close(ctx), to.Close(ctx)) }()
	if err := checkKinds(r.Kinds, slices.Concat(from.Resources, to.Resources)); err != nil {
		return nil, nil, err
	}
	progress("finding an object for each field and value")
	kinds, err := SurveyBoth(ctx, from, to, r.Kinds)
	if err != nil {
		return nil, nil, err
	}
	coverage := []evidence.FieldCoverage{survey.Coverage(kinds[0]), survey.Coverage(kinds[1])}
	coverage[0].Version, coverage[1].Version = r.From.Name(r.To), r.To.Name(r.From)
	progress("trying each version's objects on the other")
	comparison, err := Differences(ctx, from, to, kinds, Scope{Kinds: r.Kinds})
	if err != nil {
		return nil, nil, err
	}
	progress("stopping the apiservers")
	for _, crd := range r.CRDs {
		comparison.Gaps = append(comparison.Gaps, refusedDefinition(crd, from, to)...)
	}
	return comparison, coverage, nil
}

// StartAll starts apiservers side by side. After an error none is left running.
func (l *Lab) StartAll(ctx context.Context, crds []unstructured.Unstructured, sides ...Side) ([]*Server, error) {
	servers := make([]*Server, len(sides))
	var group errgroup.Group
	for i, side := range sides {
		group.Go(func() (err error) { servers[i], err = l.Start(ctx, side, crds); return err })
	}
	err := group.Wait()
	for i := 0; err != nil && i < len(servers); i++ {
		err = errors.Join(err, servers[i].Close(ctx))
	}
	return servers, err
}

func checkKinds(wanted []string, resources []*survey.Resource) error {
	var known []string
	for _, r := range resources {
		known = append(known, r.Kind)
	}
	for _, kind := range wanted {
		if !slices.Contains(known, kind) {
			return UnknownKindError{fmt.Errorf("neither version stores a kind %q%s", kind, suggest.Try(kind, known))}
		}
	}
	return nil
}

// refusedDefinition says why a CRD's objects could not be tried on an apiserver, if that refuses the CRD.
func refusedDefinition(crd unstructured.Unstructured, servers ...*Server) (gaps []evidence.Quote) {
	for _, s := range servers {
		if refusal := s.refusedCRDs[crd.GetName()]; refusal != "" {
			gaps = append(gaps, evidence.Quote(fmt.Sprintf("%s refuses the CRD %s: %s", s.Release.Version, crd.GetName(), refusal)))
		}
	}
	return gaps
}

// SurveyBoth returns the kinds of each apiserver. Each has the other's probes as well, since a value may be listed only by one.
func SurveyBoth(ctx context.Context, a, b *Server, only []string) (kinds [2][]*survey.Kind, err error) {
	var group errgroup.Group
	servers := []*Server{a, b}
	for i, s := range servers {
		group.Go(func() (err error) {
			kinds[i], err = s.Survey(ctx, survey.Options{Values: true, Kinds: only, Peer: servers[1-i].Server})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return kinds, err
	}
	for _, x := range kinds[0] {
		for _, y := range kinds[1] {
			if x.Kind == y.Kind && x.APIVersion == y.APIVersion {
				x.Probes, y.Probes = union(x.Probes, y.Probes), union(y.Probes, x.Probes)
			}
		}
	}
	return kinds, nil
}

func union(first, second []*survey.Probe) (all []*survey.Probe) {
	seen := map[string]bool{}
	for _, probe := range slices.Concat(first, second) {
		if key := probe.Path.String() + tree.Text(probe.Object); !seen[key] {
			seen[key], all = true, append(all, probe)
		}
	}
	return all
}

// admitted holds the kinds whose admission depends on stored objects of other kinds, such as LimitRanges and ServiceCIDRs.
var admitted = []string{"Pod", "PersistentVolumeClaim", "Service"}

// Scope narrows Differences.
type Scope struct {
	// Kinds, if not empty, are the only ones.
	Kinds []string
	// OnlyIfCreateDiffers saves storing the objects that both apiservers create alike.
	OnlyIfCreateDiffers bool
}

func inquiriesOf(from, to *Server, kinds [2][]*survey.Kind, scope Scope) (inquiries []*inquiry) {
	for _, w := range []*way{
		{pair: pair{from, to}, direction: reports.Up, kinds: kinds[0], scope: scope},
		{pair: pair{to, from}, direction: reports.Back, kinds: kinds[1], scope: scope},
	} {
		for _, kind := range w.kinds {
			if len(scope.Kinds) == 0 || slices.Contains(scope.Kinds, kind.Kind) {
				inquiries = append(inquiries, &inquiry{way: w, kind: kind})
			}
		}
	}
	return inquiries
}

// Differences tries the probes of each apiserver's kinds on the other, on the way up from the first and on the way back.
func Differences(ctx context.Context, from, to *Server, kinds [2][]*survey.Kind, scope Scope) (*evidence.Comparison, error) {
	inquiries := inquiriesOf(from, to, kinds, scope)
	// Every dry run comes before anything is stored, and the kinds that stored objects bear on come first.
	byKind(inquiries, func(q *inquiry) { q.offerAll(ctx) })
	for _, first := range []bool{true, false} {
		byKind(inquiries, func(q *inquiry) {
			if slices.Contains(admitted, q.kind.Kind) == first {
				q.investigate(ctx)
			}
		})
	}
	comparison := &evidence.Comparison{From: from.Name(to.Side), To: to.Name(from.Side)}
	tried := map[string]bool{}
	for _, q := range inquiries {
		q.tryTemplates(ctx) // One at a time, since these are of other kinds.
		for _, offer := range q.offers {
			tried[tree.Text(offer.probe.Object)] = true
		}
		comparison.Stored += q.stored
		comparison.Gaps = append(comparison.Gaps, q.gaps...)
		for _, f := range q.findings {
			comparison.Differences = append(comparison.Differences, f.Difference)
		}
	}
	comparison.Tried = len(tried)
	slices.SortStableFunc(comparison.Differences, func(a, b evidence.Difference) int {
		return cmp.Or(cmp.Compare(b.Direction, a.Direction), strings.Compare(a.Kind, b.Kind), strings.Compare(a.Path, b.Path))
	})
	return comparison, errors.Join(from.Err(), to.Err())
}

// byKind works on several kinds at a time, and on the inquiries of one kind in turn.
func byKind(inquiries []*inquiry, do func(*inquiry)) {
	var group errgroup.Group
	group.SetLimit(survey.AtOnce)
	started := map[string]bool{}
	for _, first := range inquiries {
		if kind := first.kind.Kind; !started[kind] {
			started[kind] = true
			group.Go(func() error {
				for _, q := range inquiries {
					if q.kind.Kind == kind {
						do(q)
					}
				}
				return nil
			})
		}
	}
	_ = group.Wait() // Failures are in the servers' Err.
}
