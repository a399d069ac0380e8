// Package component spells the configuration of Kubernetes components, the same on every backend.
package component

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
)

// Flags are a command line, without the dashes.
type Flags map[string]string

// FlagsFor returns the flags by which settings reach a component. Encryption needs a file, and is left to the backend.
func FlagsFor(component clusters.Component, settings clusters.Settings) Flags {
	flags := Flags{}
	if component != clusters.Etcd && len(settings.FeatureGates) > 0 {
		flags["feature-gates"] = pairs(settings.FeatureGates)
	}
	if component != clusters.Etcd && component != clusters.Kubelet && settings.EmulatedVersion != "" {
		flags["emulated-version"] = settings.EmulatedVersion
	}
	if component == clusters.APIServer && len(settings.RuntimeConfig) > 0 {
		flags["runtime-config"] = pairs(settings.RuntimeConfig)
	}
	maps.Copy(flags, settings.ExtraArgs[component])
	return flags
}

// List returns --name=value for each flag, in order of name.
func (f Flags) List() []string {
	var arguments []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		arguments = append(arguments, "--"+name+"="+f[name])
	}
	return arguments
}

// pairs spells a map as a=1,b=2.
func pairs[Value bool | string](values map[string]Value) string {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		items = append(items, fmt.Sprintf("%s=%v", key, values[key]))
	}
	return strings.Join(items, ",")
}
