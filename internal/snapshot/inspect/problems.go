package inspect

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/reports"
)

// stuckAfter is how long a deletion must have been under way to count as one that never finishes.
const stuckAfter = 5 * time.Minute

// problems gathers objects under their causes, which are their messages.
type problems struct {
	byMessage map[string]*reports.Problem
	unjudged  []reports.Unjudged
}

// add returns the problem, which has its rule's severity and remedy unless the caller changes them.
func (p *problems) add(rule, message string, objects ...reports.Object) *reports.Problem {
	problem := p.byMessage[message]
	if problem == nil {
		all := rules.All()
		r := all[slices.IndexFunc(all, func(r rules.Rule) bool { return r.Name == rule })]
		problem = &reports.Problem{Rule: rule, Severity: r.Severity, Message: message, Remedy: r.Remedy, Objects: []reports.Object{}}
		p.byMessage[message] = problem
	}
	problem.Objects = append(problem.Objects, objects...)
	return problem
}

func (p *problems) skip(what, why string) {
	p.unjudged = append(p.unjudged, reports.Unjudged{What: what, Why: why})
}

func (p *problems) sorted() []reports.Problem {
	sorted := []reports.Problem{}
	for _, problem := range p.byMessage {
		slices.SortFunc(problem.Objects, func(a, b reports.Object) int {
			return slices.Compare([]string{a.Kind, a.Namespace, a.Name, a.Detail}, []string{b.Kind, b.Namespace, b.Name, b.Detail})
		})
		sorted = append(sorted, *problem)
	}
	order := []reports.Severity{reports.Error, reports.Warning, reports.Note}
	slices.SortFunc(sorted, func(a, b reports.Problem) int {
		bySeverity := slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
		return cmp.Or(bySeverity, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	return sorted
}

func (s *index) problems(resources []reports.StoredResource) *problems {
	p := &problems{byMessage: map[string]*reports.Problem{}}
	for _, resource := range resources {
		var forms []string
		for _, f := range resource.Forms {
			if f.Encoding != evidence.Unrecognised {
				forms = append(forms, fmt.Sprintf("%s (%d)", f, f.Objects))
			}
		}
		if len(forms) > 1 {
			p.add("storage/stale", resource.Resource+" are stored in several ways: "+strings.Join(forms, ", "))
		}
	}
	s.checkForms(p)
	s.checkDeletions(p)
	// An etcd that --etcd-servers-overrides gives a few resources holds neither their namespaces nor their owners.
	if s.folders["namespaces"] == nil {
		p.skip("owners and namespaces", "there is no Namespace at all, so this is only a part of a cluster's data")
		return p
	}
	s.checkNamespaces(p)
	s.checkOwners(p)
	return p
}

func (s *index) checkForms(p *problems) {
	type fault struct{ rule, message, remedy string }
	faults := map[int32]fault{}
	for id, f := range s.forms {
		name := s.resource(f.folder)
		if f.encoding == evidence.Unrecognised {
			const remedy = "Restore these keys from an earlier snapshot, or delete them with etcdctl."
			faults[int32(id)] = fault{"storage/undecodable", name + " are stored in no known encoding", remedy}
		} else if d := s.definitions[name]; d != nil && f.kind != "" {
			if message := d.Complaint(name, f.groupVersion().Version); message != "" {
				faults[int32(id)] = fault{"storage/crd-versions", message, ""}
			}
		}
	}
	if len(faults) == 0 {
		return
	}
	for id, e := range s.entries {
		if f, faulty := faults[e.form]; faulty {
			problem := p.add(f.rule, f.message, s.object(int32(id), ""))
			problem.Remedy = cmp.Or(f.remedy, problem.Remedy)
		}
	}
}

func (s *index) checkDeletions(p *problems) {
	for _, d := range s.deletions {
		object, cause := s.object(d.entry, "deleted at "+d.since.Format(time.RFC3339)), ""
		if d.finalizers != "" {
			cause = ", and waits on " + d.finalizers
		}
		if s.renewed.Sub(d.since) > stuckAfter {
			p.add("orphans/finalizer", "deletion has been stuck for more than 5 minutes"+cause, object)
		} else {
			problem := p.add("orphans/finalizer", "deletion has only just begun"+cause, object)
			problem.Severity, problem.Remedy = reports.Note, "Look again in 5 minutes."
		}
	}
}

func (s *index) checkNamespaces(p *problems) {
	for id, e := range s.entries {
		if ns := s.namespaces[e.namespace]; !ns.exists && !e.expires {
			p.add("storage/no-namespace", "namespace "+ns.name+" is gone, but etcd holds objects in it", s.object(int32(id), ""))
		}
	}
}

// checkOwners looks where the garbage collector does: in the dependent's namespace, and at cluster scope.
// An owner may be any object of its name whose UID does not show.
func (s *index) checkOwners(p *problems) {
	missing := map[uint64]struct{}{}
	scopes := func(r reference, hash uint64) [2]uint64 {
		return [2]uint64{inNamespace(s.entries[r.entry].namespace, hash), hash}
	}
	dangling := s.references
	for _, identity := range []func(reference) uint64{
		func(r reference) uint64 { return s.owners[r.owner].uid },
		func(r reference) uint64 { return maphash.Bytes(s.seed, s.load(s.owners[r.owner].name)) },
	} {
		clear(missing)
		for _, r := range dangling {
			for _, scope := range scopes(r, identity(r)) {
				missing[scope] = struct{}{}
			}
		}
		for _, hash := range s.existing {
			delete(missing, hash)
		}
		dangling = slices.DeleteFunc(dangling, func(r reference) bool {
			at := scopes(r, identity(r))
			_, notInNamespace := missing[at[0]]
			_, notInCluster := missing[at[1]]
			return !notInNamespace || !notInCluster
		})
	}
	elsewhere := map[string]bool{}
	for _, r := range dangling {
		o := s.owners[r.owner]
		if apiVersion := string(s.load(o.apiVersion)); s.aggregated[apiVersion] {
			elsewhere[apiVersion] = true
		} else {
			object := s.object(r.entry, fmt.Sprintf("owned by %s %s", s.load(o.kind), s.load(o.name)))
			p.add("orphans/owner", "the owners of these objects are gone, or are where the garbage collector does not look", object)
		}
	}
	for _, apiVersion := range slices.Sorted(maps.Keys(elsewhere)) {
		p.skip("owners in "+apiVersion, "an aggregated API keeps its objects elsewhere")
	}
}
