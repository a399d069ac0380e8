package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/reports"
)

func (s *index) report(inspection *reports.Inspection) {
	inspection.Resources = s.resources()
	inspection.Definitions = s.compareDefinitions(inspection.Resources)
	problems := s.problems(inspection.Resources)
	inspection.Problems, inspection.Unjudged = problems.sorted(), append(encrypted(inspection.Resources), problems.unjudged...)
}

func (f form) groupVersion() schema.GroupVersion {
	return schema.FromAPIVersionAndKind(f.apiVersion, f.kind).GroupVersion()
}

func (s *index) resource(folder string) string {
	var group string
	for _, id := range s.folders[folder] {
		group = cmp.Or(group, s.forms[id].groupVersion().Group)
	}
	return census.Resource(folder, group)
}

func (s *index) resources() []reports.StoredResource {
	resources := []reports.StoredResource{}
	for folder, ids := range s.folders {
		resource := reports.StoredResource{Resource: s.resource(folder)}
		for _, id := range ids {
			f := s.forms[id]
			provider, key, _ := strings.Cut(f.encryption, ":")
			resource.Objects += f.objects
			resource.Forms = append(resource.Forms, reports.StoredForm{
				Encoding: f.encoding, Version: f.groupVersion().Version, Provider: provider, Key: key, Objects: f.objects,
			})
		}
		slices.SortFunc(resource.Forms, func(a, b reports.StoredForm) int { return cmp.Compare(a.String(), b.String()) })
		resources = append(resources, resource)
	}
	slices.SortFunc(resources, func(a, b reports.StoredResource) int { return cmp.Compare(a.Resource, b.Resource) })
	return resources
}

func (s *index) compareDefinitions(resources []reports.StoredResource) []reports.StoredDefinition {
	compared := []reports.StoredDefinition{}
	for _, name := range slices.Sorted(maps.Keys(s.definitions)) {
		d := s.definitions[name]
		one := reports.StoredDefinition{Name: name, Versions: d.Versions, StoredVersions: d.StoredVersions, InBytes: []string{}}
		if i := slices.IndexFunc(resources, func(r reports.StoredResource) bool { return r.Resource == name }); i >= 0 {
			for _, f := range resources[i].Forms {
				if f.Version != "" && !slices.Contains(one.InBytes, f.Version) {
					one.InBytes = append(one.InBytes, f.Version)
				}
			}
		}
		compared = append(compared, one)
	}
	return compared
}

// encrypted lists the resources whose objects do not show their metadata.
func encrypted(resources []reports.StoredResource) (unjudged []reports.Unjudged) {
	for _, resource := range resources {
		count := 0
		for _, f := range resource.Forms {
			if f.Encoding == evidence.Encrypted {
				count += f.Objects
			}
		}
		if count > 0 {
			unjudged = append(unjudged, reports.Unjudged{
				What: fmt.Sprintf("%s (%d)", resource.Resource, count), Why: "encrypted objects show no version, owners or finalizers",
			})
		}
	}
	return unjudged
}
