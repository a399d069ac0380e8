package ledger

import (
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// bulkFrom is how many ConfigMaps, or Secrets, a namespace holds before further ones count as bulk data.
const bulkFrom = 1000

// DropBulkData withdraws the ConfigMaps and Secrets of which Kubernetes' own controllers can take no notice, where there are many,
// and says how many. One stays if anything else names it, or might select it.
func (l *Ledger) DropBulkData() (dropped int) {
	entries, mentioned := l.Entries(), map[string]bool{}
	for _, entry := range entries {
		if !isPlainData(entry) {
			mention(mentioned, entry.Manifest.Object)
		}
	}
	for _, patch := range l.Patches {
		mentioned[patch.Object.GetName()] = true
		for _, word := range strings.Split(string(patch.Merge), `"`) {
			mentioned[word] = true
		}
	}
	counts := map[[2]string]int{}
	for _, entry := range entries {
		id := kube.IDOf(entry.Manifest)
		// Only the binding of an admission policy selects data by its labels.
		if !isPlainData(entry) || mentioned[id.Name] || mentioned["paramRef"] && len(entry.Manifest.GetLabels()) > 0 {
			continue
		}
		place := [2]string{id.Kind, id.Namespace}
		if counts[place]++; counts[place] > bulkFrom {
			delete(l.byID, id)
			dropped++
		}
	}
	l.entries = slices.Clone(l.Entries()) // That frees the rest.
	return dropped
}

func isPlainData(entry *Entry) bool {
	manifest, id := entry.Manifest, kube.IDOf(entry.Manifest)
	secretType := census.Field[string](manifest.Object, "type")
	return (id.Is("", "ConfigMap") || id.Is("", "Secret") && (secretType == "" || secretType == "Opaque")) &&
		!strings.HasPrefix(id.Namespace, "kube-") && len(manifest.GetOwnerReferences()) == 0
}

// mention adds every key and every string of a value to a set.
func mention(words map[string]bool, value any) {
	switch value := value.(type) {
	case string:
		words[value] = true
	case []any:
		for _, item := range value {
			mention(words, item)
		}
	case map[string]any:
		for key, item := range value {
			words[key] = true
			mention(words, item)
		}
	}
}
