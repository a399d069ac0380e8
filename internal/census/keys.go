package census

import (
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

const root = "/registry/"

// The apiserver's own bookkeeping has no API by design.
var internalPrefixes = []string{"ranges/", "masterleases/", "peerserverleases/"}

// irregularPrefixes holds the built-in resources whose keys do not start with their plurals.
// See SpecialDefaultResourcePrefixes in kubernetes/pkg/kubeapiserver.
var irregularPrefixes = map[string]string{
	"nodes":                       "minions",
	"services":                    "services/specs",
	"endpoints":                   "services/endpoints",
	"replicationcontrollers":      "controllers",
	"ingresses.networking.k8s.io": "ingress",
	"podsecuritypolicies.policy":  "podsecuritypolicy",
}

func under(key string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, root+prefix) })
}

// counted reports whether a key holds an object of the cluster under test.
func counted(key string) bool {
	return !under(key, internalPrefixes...) && !strings.Contains(key, "/"+evidence.ProbeNamespace)
}

// Identify names an object whose bytes do not, by finding its key's resource among those served.
// Failing that, the key's first part stands for the kind.
func Identify(object *evidence.Object, resources []evidence.Resource) {
	path := strings.TrimPrefix(object.Key, root)
	object.Kind, object.Name, _ = strings.Cut(path, "/")
	for _, resource := range resources {
		prefixes := []string{resource.Group + "/" + resource.Plural, resource.Plural}
		if irregular, ok := irregularPrefixes[resource.Name()]; ok {
			prefixes = []string{irregular}
		}
		for _, prefix := range prefixes {
			name, matches := strings.CutPrefix(path, prefix+"/")
			if !matches || resource.StorageHash == "" {
				continue
			}
			object.ID = evidence.ID{Group: resource.Group, Kind: resource.Kind, Name: name}
			object.Version = resource.Versions[0]
			if resource.Namespaced {
				object.Namespace, object.Name, _ = strings.Cut(name, "/")
			}
			return
		}
	}
}
