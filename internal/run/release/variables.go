package release

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/scenario"
)

// variables are what a command finds in its environment. In arguments, manifests and values, $(NAME) stands for one.
type variables map[string]string

func (i *Installer) variables(release *scenario.Release) variables {
	return variables{
		"SWITCHBACK_RELEASE":         release.Name,
		"SWITCHBACK_RELEASE_VERSION": release.Version,
		"SWITCHBACK_NAMESPACE":       release.Namespace,
		"SWITCHBACK_CA_BUNDLE":       base64.StdEncoding.EncodeToString(i.Authority.Cert),
	}
}

// serving tells a controller where to listen, and where tls.crt and tls.key are.
func (v variables) serving(host, port, certificates string) {
	v["SWITCHBACK_WEBHOOK_HOST"], v["SWITCHBACK_WEBHOOK_PORT"], v["SWITCHBACK_CERT_DIR"] = host, port, certificates
}

// add takes in a controller's own variables, which may refer to those that are there.
func (v variables) add(own map[string]string) {
	replacer := v.replacer()
	for name, value := range own {
		v[name] = replacer.Replace(value)
	}
}

func (v variables) environment() []string {
	var environment []string
	for _, name := range slices.Sorted(maps.Keys(v)) {
		environment = append(environment, name+"="+v[name])
	}
	return environment
}

func (v variables) replacer() *strings.Replacer {
	var pairs []string
	for name, value := range v {
		pairs = append(pairs, "$("+name+")", value)
	}
	return strings.NewReplacer(pairs...)
}

func (v variables) expand(arguments []string) []string {
	replacer, expanded := v.replacer(), slices.Clone(arguments)
	for i := range expanded {
		expanded[i] = replacer.Replace(expanded[i])
	}
	return expanded
}

// fill returns a deep copy of a document, with its strings expanded.
func (v variables) fill(document map[string]any) map[string]any {
	filled, _ := replaceIn(document, v.replacer()).(map[string]any)
	return filled
}

func replaceIn(value any, replacer *strings.Replacer) any {
	switch value := value.(type) {
	case string:
		return replacer.Replace(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = replaceIn(item, replacer)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[key] = replaceIn(field, replacer)
		}
		return fields
	}
	return value
}
