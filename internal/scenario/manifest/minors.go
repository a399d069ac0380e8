package manifest

import (
	"regexp"
	"slices"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

var (
	minor = regexp.MustCompile(`^1\.\d\d$`)
	// textMaps are the keys under which Kubernetes has only text, wherever they stand.
	textMaps = []string{"labels", "annotations", "matchLabels", "nodeSelector"}
	// textMapsOf holds the further ones of single kinds.
	textMapsOf = map[string][]string{
		"ConfigMap": {"data"}, "Secret": {"stringData"}, "Service": {"selector"}, "ReplicationController": {"selector"},
	}
)

// keepMinors makes text again of an unquoted minor, such as 1.34, where the apiserver would refuse the number that kubectl sends.
// Value is the node's, and both are part of an object of the given kind, which is built in: a custom one may have a number anywhere.
func keepMinors(node *yamlfile.Node, value any, kind string) {
	switch value := value.(type) {
	case []any:
		for i, item := range node.Items {
			keepMinors(item, value[i], kind)
		}
	case map[string]any:
		for _, entry := range node.Entries {
			key := entry.Name()
			if slices.Contains(textMaps, key) || slices.Contains(textMapsOf[kind], key) {
				respell(entry.Value, value[key])
			} else if variables, ok := value[key].([]any); ok && key == "env" {
				for i, item := range entry.Value.Items {
					respell(item, variables[i])
				}
			}
			keepMinors(entry.Value, value[key], kind)
		}
	}
}

// respell does that to the values of one map.
func respell(node *yamlfile.Node, value any) {
	fields, _ := value.(map[string]any)
	for _, entry := range node.Entries {
		if entry.Value.Tag == "" && minor.MatchString(entry.Value.Text) {
			fields[entry.Name()] = entry.Value.Text
		}
	}
}
