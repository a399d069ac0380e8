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
	// unbound is as in evidence.Denial.
	unbound bool
}

// through returns what some of a binding's role's permissions give one subject. A RoleBinding gives no paths.
func (b binding) through(id, subject evidence.ID, some []Request) (all []granted) {
	for _, request := range some {
		if request.Identity, request.Namespace = subject, id.Namespace; request.Path == "" || id.Namespace == "" {
			all = append(all, granted{Request: request, binding: id, role: b.role})
		}
	}
	return all
}

// lostLimit is how many of the permissions that one subject has lost through one binding are reviewed.
const lostLimit = 20

// lostSince returns what an earlier binding gave, and none gives now in the same words. A pattern or a group may still allow it.
func (g grants) lostSince(earlier grants) (lost []granted) {
	has, bound := map[evidence.ID]map[Request]bool{}, map[evidence.ID][]evidence.ID{}
	for id, role := range g.roles {
		has[id] = map[Request]bool{}
		for _, permission := range role {
			has[id][permission] = true
		}
	}
	for id, b := range g.bindings {
		for _, subject := range b.subjects {
			bound[subject] = append(bound[subject], id)
		}
	}
	trimmed := map[evidence.ID][]Request{}
	for id, had := range earlier.roles {
		trimmed[id] = slices.DeleteFunc(slices.Clone(had), func(r Request) bool { return has[id][r] })
	}
	for id, was := range earlier.bindings {
		for _, subject := range was.subjects {
			doubtful := trimmed[was.role]
			if !g.bindings[id].binds(subject, was.role) {
				doubtful = earlier.roles[was.role]
			}
			var gone []Request
			for _, permission := range doubtful {
				if len(gone) < lostLimit && !slices.ContainsFunc(bound[subject], func(other evidence.ID) bool {
					return (other.Namespace == "" || other.Namespace == id.Namespace) && has[g.bindings[other].role][permission]
				}) {
					gone = append(gone, permission)
				}
			}
			lost = append(lost, was.through(id, subject, gone)...)
		}
	}
	return lost
}

func (b binding) binds(subject, role evidence.ID) bool {
	return b.role == role && slices.Contains(b.subjects, subject)
}

// reboundSince returns the subjects that have been bound to a role anew.
func (g grants) reboundSince(earlier grants) map[evidence.ID]bool {
	rebound := map[evidence.ID]bool{}
	for id, b := range g.bindings {
		for _, subject := range b.subjects {
			rebound[subject] = rebound[subject] || !earlier.bindings[id].binds(subject, b.role)
		}
	}
	return rebound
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
