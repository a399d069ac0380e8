package plan

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

// sumUp fills in what follows from all steps together.
func (p *Plan) sumUp() {
	later := func(list *[]clusters.Release, first, release clusters.Release) {
		if release.Version != "" && release != first && !slices.Contains(*list, release) {
			*list = append(*list, release)
		}
	}
	p.WithinSkew = true
	wentBack := false
	for i, step := range p.Steps {
		p.WithinSkew = p.WithinSkew && len(step.Skew) == 0
		later(&p.Spec.Later, p.Spec.Release, step.Group.Release)
		if step.Etcd != nil {
			later(&p.Spec.LaterEtcd, p.Spec.Etcd, clusters.Release{Version: step.Etcd.To})
		}
		for _, change := range step.Changes {
			later(&p.Spec.Later, p.Spec.Release, change.Release)
			was := p.Steps[i-1].After.at(change.Place)
			wentBack = wentBack || change.Component != clusters.Kubelet && minorOf(change).Compare(minorOf(*was)) < 0
		}
	}
	p.UpstreamSupported = p.WithinSkew && !wentBack
}

// at returns the instance in a place, or nil.
func (s State) at(place clusters.Place) *clusters.Instance {
	for i := range s.Instances {
		if s.Instances[i].Place == place {
			return &s.Instances[i]
		}
	}
	return nil
}

// Versions returns the versions that the apiservers go through, such as 1.33.4, 1.34.3, 1.33.4. One that is only compared
// with counts too.
func (p *Plan) Versions() []string {
	versions := []string{p.Spec.Release.Version}
	for i, step := range p.Steps {
		if step.CompareAPIs != nil {
			versions = append(versions, step.Other.Release.Version)
		}
		for _, change := range step.Changes {
			if change.Component == clusters.APIServer && change.Release != p.Steps[i-1].After.at(change.Place).Release {
				versions = append(versions, change.Release.Version)
			}
		}
	}
	return slices.Compact(versions)
}

// APIServers picks those among some instances.
func APIServers(instances []clusters.Instance) []clusters.Instance {
	return slices.DeleteFunc(slices.Clone(instances), func(i clusters.Instance) bool { return i.Component != clusters.APIServer })
}

// OldestAPIServer goes by CompareVersions.
func (s State) OldestAPIServer() clusters.Instance {
	return slices.MinFunc(APIServers(s.Instances), CompareVersions)
}

// CompareVersions orders instances by the minor that they act as, and then by their binaries.
func CompareVersions(a, b clusters.Instance) int {
	return cmp.Or(minorOf(a).Compare(minorOf(b)), version.MustParse(a.Release.Version).Compare(version.MustParse(b.Release.Version)))
}

// ChangesVersions reports whether a step gives any instance another version or other settings.
func (p *Plan) ChangesVersions(step Step) bool {
	return slices.ContainsFunc(step.Changes, func(change clusters.Instance) bool {
		same := func(was clusters.Instance) bool { return reflect.DeepEqual(was, change) }
		return !slices.ContainsFunc(p.Steps[step.Number-2].After.Instances, same)
	})
}
