package recipe

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

func (r *recorder) addParams(p *plan.Plan) {
	for name, value := range p.Scenario.Origin.Overrides {
		if r.embed || IsPublic(p, name) {
			put(&r.Params, name, value)
		} else {
			put(&r.WithheldParams, name, paramDigest(name, value))
		}
	}
	// A flag that repeats a default path is no override, but it makes the path relative to the working directory.
	for name, value := range p.Scenario.Params {
		if written, ok := value.(string); ok && r.Moved[written] != "" && !filepath.IsAbs(written) && r.WithheldParams[name] == "" {
			put(&r.Params, name, cmp.Or(r.Params[name], written))
		}
	}
}

// IsPublic reports whether the value that a flag gave a param is published in any case: as a version of Kubernetes,
// as the name of an input, or in a shipped scenario.
func IsPublic(p *plan.Plan, param string) bool {
	origin := p.Scenario.Origin
	value := strings.Trim(origin.Overrides[param], `"'`)
	namesInput := value != "" && slices.ContainsFunc(origin.Named, func(named scenario.Named) bool { return named.Outside == value })
	return namesInput || isKubernetesVersion(p, param, value) || isShippedValue(p.Scenario, param)
}

// isKubernetesVersion holds for what the plan resolved, and for a release in from or to, which a matrix sets even if no step uses it.
func isKubernetesVersion(p *plan.Plan, param, value string) bool {
	spec, err := version.ParseKubernetes(value)
	if err != nil {
		return false
	}
	asked := spec.String()
	if spec.Folder != "" {
		asked = absolute(spec.Folder)
	} else if param == "from" || param == "to" {
		return true
	}
	return slices.ContainsFunc(p.Resolved, func(resolved plan.Resolved) bool { return resolved.Asked == asked })
}

// isShippedValue reports whether a variant of a shipped scenario gives a param the same value.
func isShippedValue(s *scenario.Scenario, param string) bool {
	at := s.Origin.File
	if at.FS == nil {
		return false
	}
	if f, err := readFile(at.FS, at.Path); err != nil || !f.isShipped() {
		return false
	}
	file, err := scenario.OpenFS(at.FS, at.Path)
	if err != nil {
		return false
	}
	variants, _ := file.Load(scenario.Options{}) // One that does not load makes nothing public.
	return slices.ContainsFunc(variants, func(v *scenario.Scenario) bool { return reflect.DeepEqual(v.Params[param], s.Params[param]) })
}
