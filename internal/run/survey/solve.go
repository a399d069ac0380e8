package survey

import (
	"cmp"
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/kube/openapi"
)

// goal is an object to be found: one that the server accepts with something at a path.
type goal struct {
	*stock
	schema *openapi.Schema
	path   tree.Path
	// pinned is whether the value at the path must stay as it is.
	pinned bool
}

// attempt is a refused object, with the repairs of it that are still to be tried.
type attempt struct {
	next func() (tree.Object, bool)
	// cost rises with each cause and with each repair that was tried, so that the search turns to what looks nearest.
	cost int
}

const costOfCause = 4

// solve repairs an object by the causes in the server's refusals, within a number of requests.
// If it finds none that is accepted, it returns the first with its answer.
func (s *Server) solve(ctx context.Context, g goal, start tree.Object, budget int) (tree.Object, Answer) {
	first := s.Try(ctx, start)
	if first.Accepted() {
		return start, first
	}
	var open []*attempt
	asked, refusals := map[string]bool{tree.Text(start): true}, map[string]bool{}
	var stops []func()
	defer func() {
		for _, stop := range stops {
			stop()
		}
	}()
	consider := func(object tree.Object, answer Answer, depth int) {
		causes := answer.SortedCauses()
		var signature []string
		for _, cause := range causes {
			signature = append(signature, cause.Field+complaintOf(cause))
		}
		if key := strings.Join(signature, "\n"); !refusals[key] {
			next, stop := iter.Pull(g.repairs(object, causes))
			refusals[key], stops, open = true, append(stops, stop), append(open, &attempt{next, costOfCause*len(causes) + depth})
		}
	}
	consider(start, first, 0)
	for len(open) > 0 && len(asked) <= budget && s.Err() == nil {
		best := 0
		for i, a := range open {
			if a.cost <= open[best].cost {
				best = i
			}
		}
		object, more := open[best].next()
		if !more {
			open = slices.Delete(open, best, best+1)
			continue
		}
		text := tree.Text(object)
		if asked[text] || !g.allows(start, object) {
			continue
		}
		asked[text] = true
		open[best].cost++
		answer := s.Try(ctx, object)
		if !answer.Accepted() {
			consider(object, answer, 1)
		} else if tree.Has(answer.Object, g.path) {
			return object, answer
		}
	}
	return start, first
}

// allows reports whether a repair has left the goal alone.
func (g goal) allows(start, repaired tree.Object) bool {
	was, is := tree.Get(start, g.path), tree.Get(repaired, g.path)
	return is != nil && (!g.pinned || tree.Text(was) == tree.Text(is)) && NameOf(start) == NameOf(repaired) &&
		start["kind"] == repaired["kind"] && start["apiVersion"] == repaired["apiVersion"]
}

// SortedCauses puts the causes in an order, which some validation leaves to chance. A refusal that lists none is its own.
func (a Answer) SortedCauses() []metav1.StatusCause {
	if len(a.Causes) == 0 {
		return []metav1.StatusCause{{Message: a.Refusal}}
	}
	return slices.SortedFunc(slices.Values(a.Causes), func(x, y metav1.StatusCause) int {
		return strings.Compare(x.Field+" "+x.Message, y.Field+" "+y.Message)
	})
}

var echoed = regexp.MustCompile(`(?s)^(Invalid value|Unsupported value|Duplicate value|Not found): ` +
	`("(?:[^"\\]|\\.)*"|\S*[{(\[].*?[})\]]|[^:]*)(: |$)`)

// complaintOf is the message of a cause, less the value that it repeats.
func complaintOf(cause metav1.StatusCause) string {
	line, _, _ := strings.Cut(cause.Message, "\n")
	return echoed.ReplaceAllString(line, "$1: ")
}

// Words gives a cause with its field, and without the value that it repeats or the pattern that it explains.
func Words(cause metav1.StatusCause) string {
	complaint, _, _ := strings.Cut(complaintOf(cause), " (e.g. ")
	for _, sort := range []string{"Invalid value: ", "Unsupported value: "} {
		complaint = cmp.Or(strings.TrimPrefix(complaint, sort), complaint)
	}
	return phrase.Join(": ", cause.Field, strings.TrimSuffix(complaint, ": "))
}

var stepInField = regexp.MustCompile(`\[[^\]]*\]|[^.\[\]]+`)

// locate finds the place that a cause names. Validation spells paths after the internal types, so a step may be missing, extra
// or in another case.
func (g goal) locate(field string) (path tree.Path) {
	for _, step := range stepInField.FindAllString(field, -1) {
		at := g.schema.At(path)
		if _, index := tree.IndexOf(step); index {
			if at.Items != nil {
				path = path.To(step)
			}
			continue
		}
		if at.Values != nil && len(at.Properties) == 0 {
			path = path.To(strings.Trim(step, "[]"))
			continue
		}
		// Failing the place itself, the field may be further along the way to the goal.
		from := []tree.Path{path, path.To(tree.First), path.To("spec")}
		for end := len(path) + 1; end <= len(g.path) && g.path.Within(path); end++ {
			from = append(from, g.path[:end])
		}
		for _, holder := range from {
			if name := property(g.schema.At(holder), step); name != "" {
				path = holder.To(name)
				break
			}
		}
	}
	if len(path) == 0 || path[0] == "metadata" {
		return g.path
	}
	return path
}

func property(s *openapi.Schema, name string) string {
	if s != nil {
		for _, own := range s.Names() {
			if strings.EqualFold(own, name) {
				return own
			}
		}
	}
	return ""
}
