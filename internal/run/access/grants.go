package access

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/observe"
)

// grants is a cluster's RBAC at one moment, less the bindings that the apiserver keeps for Kubernetes' own components.
type grants struct {
	bindings map[evidence.ID]binding
	// roles holds the permissions of each role, as requests without an identity or a namespace.
	roles map[evidence.ID][]Request
}

type binding struct {
	role     evidence.ID
	subjects []evidence.ID
}

func grantsOf(reading *observe.Reading) grants {
	g := grants{map[evidence.ID]binding{}, map[evidence.ID][]Request{}}
	for _, object := range reading.Objects {
		if object.Group != rbacv1.GroupName || !reading.Returned(object) {
			continue
		}
		if object.Kind == "Role" || object.Kind == "ClusterRole" {
			g.roles[object.ID] = permissions(observe.Typed[rbacv1.ClusterRole](reading.Body(object)).Rules)
		} else if !object.ByAPIServer {
			b := binding{role: object.References[0]}
			for _, subject := range observe.Typed[rbacv1.RoleBinding](reading.Body(object)).Subjects {
				id := evidence.ID{Kind: subject.Kind, Name: subject.Name}
				if subject.Kind == rbacv1.ServiceAccountKind {
					id.Namespace = cmp.Or(subject.Namespace, object.Namespace)
				}
				b.subjects = append(b.subjects, id)
			}
			g.bindings[object.ID] = b
		}
	}
	return g
}

func permissions(rules []rbacv1.PolicyRule) (all []Request) {
	for _, rule := range rules {
		names := rule.ResourceNames
		if len(names) == 0 {
			names = []string{""}
		}
		for _, verb := range rule.Verbs {
			for _, path := range rule.NonResourceURLs {
				all = append(all, Request{Verb: verb, Path: path})
			}
			for _, group := range rule.APIGroups {
				for _, resource := range rule.Resources {
					for _, name := range names {
						all = append(all, Request{Verb: verb, Group: group, Resource: resource, Name: name})
					}
				}
			}
		}
	}
	return all
}

// granted is a request, and the binding that allowed it.
type granted struct {
	Request
	binding, role evidence.ID
}

// through returns what some of a binding's role's permissions give one subject. A RoleBinding gives no paths.
func (b binding) through(id, subject evidence.ID, some []Request) (all []granted) {
	for _, request := range some {
		if request.Identity, request.Namespace = subject, id.Namespace; request.Path == "" || id.Namespace == "" {
			all = append(all, granted{request, id, b.role})
		}
	}
	return all
}

// lostSince returns what an earlier binding gave, and no longer does. Something else may still allow it.
func (g grants) lostSince(earlier grants) (lost []granted) {
	trimmed := map[evidence.ID][]Request{}
	for id, had := range earlier.roles {
		if has := g.roles[id]; !slices.Equal(had, has) {
			trimmed[id] = slices.DeleteFunc(slices.Clone(had), func(r Request) bool { return slices.Contains(has, r) })
		}
	}
	for id, was := range earlier.bindings {
		for _, subject := range was.subjects {
			gone := trimmed[was.role]
			if now := g.bindings[id]; now.role != was.role || !slices.Contains(now.subjects, subject) {
				gone = earlier.roles[was.role]
			}
			lost = append(lost, was.through(id, subject, gone)...)
		}
	}
	return lost
}

// samples returns one permission of each subject of each binding, which shows whether the binding has any effect.
func (g grants) samples() (samples []granted) {
	for id, b := range g.bindings {
		role := g.roles[b.role]
		for _, subject := range b.subjects {
			samples = append(samples, b.through(id, subject, role[:min(1, len(role))])...)
		}
	}
	return samples
}
