package rules

import (
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// roleManifest is any of the four RBAC kinds.
type roleManifest struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace,omitempty"`
	} `json:"metadata"`
	Rules    []rbacv1.PolicyRule `json:"rules,omitempty"`
	RoleRef  *rbacv1.RoleRef     `json:"roleRef,omitempty"`
	Subjects []rbacv1.Subject    `json:"subjects,omitempty"`
}

// freshRoles writes each role and binding as the twin has it, plus what a command or a snapshot gave it, which is no residue.
func freshRoles(overGranting []leftover, twin *evidence.View) string {
	var objects []*evidence.Object
	extra := map[*evidence.Object][]string{}
	for _, left := range overGranting {
		if extra[left.object] == nil {
			objects = append(objects, left.object)
		}
		extra[left.object] = append(extra[left.object], left.extra...)
	}
	var documents []string
	for _, object := range objects {
		grants := slices.DeleteFunc(slices.Concat(object.Grants, twin.Named(object.ID).Grants), func(grant string) bool {
			return slices.Contains(extra[object], grant)
		})
		slices.Sort(grants)
		text, _ := yaml.Marshal(manifestOf(object, slices.Compact(grants))) // It is all strings.
		documents = append(documents, string(text))
	}
	return strings.Join(documents, "---\n")
}

// manifestOf reads grants as evidence.Facts spells them.
func manifestOf(object *evidence.Object, grants []string) roleManifest {
	manifest := roleManifest{TypeMeta: metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: object.Kind}}
	manifest.Metadata.Name, manifest.Metadata.Namespace = object.Name, object.Namespace
	if strings.HasSuffix(object.Kind, "Binding") && len(object.References) > 0 {
		role := object.References[0]
		manifest.RoleRef = &rbacv1.RoleRef{APIGroup: role.Group, Kind: role.Kind, Name: role.Name}
		for _, grant := range grants {
			manifest.Subjects = append(manifest.Subjects, subjectOf(strings.TrimPrefix(grant, "bind ")))
		}
		return manifest
	}
	verbs := map[string][]string{}
	for _, grant := range grants {
		verb, thing, _ := strings.Cut(grant, " ")
		verbs[thing] = append(verbs[thing], verb)
	}
	for _, thing := range slices.Sorted(maps.Keys(verbs)) {
		rule := rbacv1.PolicyRule{Verbs: verbs[thing]}
		if thing == "*" || strings.HasPrefix(thing, "/") {
			rule.NonResourceURLs = []string{thing}
		} else {
			qualified, name, named := strings.Cut(thing, " named ")
			resource, group, _ := strings.Cut(qualified, ".")
			if rule.APIGroups, rule.Resources = []string{group}, []string{resource}; named {
				rule.ResourceNames = []string{name}
			}
		}
		manifest.Rules = append(manifest.Rules, rule)
	}
	return manifest
}

func subjectOf(text string) rbacv1.Subject {
	kind, name, _ := strings.Cut(text, " ")
	if kind != rbacv1.ServiceAccountKind {
		return rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: kind, Name: name}
	}
	namespace, name, _ := strings.Cut(name, "/")
	return rbacv1.Subject{Kind: kind, Namespace: namespace, Name: name}
}
