package manifest

import (
	"regexp"
	"slices"

	"github.com/switchback-k8s/switchback/internal/yamlfile"
)

var (
	minor = regexp.MustCompile(`^1\.\d\d$`)
	// textMaps are the keys under which Kubernetes has only text, wherever they stand.
	textMaps = []string{"labels", "annotations", "matchLabels", "nodeSelector", "selector", "env"}
	dataMaps = []string{"data", "stringData"}
)

// keepMinors makes text again of an unquoted minor, such as 1.34, where no number can be meant. Value is the node's.
// Only in an object that holdsData are data and stringData such places.
func keepMinors(node *yamlfile.Node, value any, holdsData bool) {
	switch value := value.(type) {
	case []any:
		for i, item := range node.Items {
			keepMinors(item, value[i], false)
		}
	case map[string]any:
		for _, entry := range node.Entries {
			key := entry.Key.Text
			if slices.Contains(textMaps, key) || holdsData && slices.Contains(dataMaps, key) {
				respell(entry.Value, value[key])
			}
			keepMinors(entry.Value, value[key], false)
		}
	}
}

// respell does that to the values of a map, or of each map in a list.
func respell(node *yamlfile.Node, value any) {
	switch value := value.(type) {
	case []any:
		for i, item := range node.Items {
			respell(item, value[i])
		}
	case map[string]any:
		for _, entry := range node.Entries {
			if entry.Value.Tag == "" && minor.MatchString(entry.Value.Text) {
				value[entry.Key.Text] = entry.Value.Text
			}
		}
	}
}
