package recipe

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/reports"
)

// Powers lists, a line each, all by which a run can reach beyond its cluster: commands, tools that read
// charts and kustomizations, flags that can name the host's files, webhooks by URL, and real containers.
func Powers(s *scenario.Scenario, backend string, kind reports.KindSetup) []string {
	var lines []string
	add := func(where, format string, args ...any) {
		lines = append(lines, where+": "+fmt.Sprintf(format, args...))
	}
	addFlags := func(where string, settings scenario.Settings) {
		for _, component := range slices.Sorted(maps.Keys(settings.ExtraArgs.Value)) {
			add(where, "%s gets %s", component, assignments("--", settings.ExtraArgs.Value[component]))
		}
	}
	if backend == "kind" {
		add("kind", "its pods run in privileged containers")
	}
	for _, given := range slices.Concat([]string{kind.NodeImage, kind.Config}, kind.Images) {
		if given != "" {
			add("kind", "uses %s", given)
		}
	}
	addFlags("step 1", s.Cluster.Settings)
	for i, step := range s.Steps {
		where := fmt.Sprintf("step %d", i+2)
		for _, command := range step.Commands() {
			add(where, "%s", shellescape.QuoteCommand(command))
		}
		for _, move := range []*scenario.Move{step.Upgrade, step.Downgrade} {
			if move != nil {
				addFlags(where, move.Settings)
			}
		}
		for _, object := range step.Objects() {
			for _, url := range webhookURLs(object.Object) {
				add(where, "the apiserver calls %s", url)
			}
		}
		r := step.Release
		if r == nil {
			continue
		}
		if env := r.Controller.Value.Env; len(env) > 0 {
			add(where, "its controller gets %s", assignments("", env))
		}
		if r.Helm != nil {
			add(where, "helm upgrade --install %s", shellescape.QuoteCommand([]string{r.Name, r.Helm.Chart}))
		}
		if r.Kustomize != "" {
			add(where, "kubectl kustomize %s", shellescape.Quote(r.Kustomize))
		}
	}
	return lines
}

func webhookURLs(value any) (urls []string) {
	items, _ := value.([]any)
	if fields, ok := value.(map[string]any); ok {
		if url, found, _ := unstructured.NestedString(fields, "clientConfig", "url"); found {
			urls = append(urls, url)
		}
		items = slices.Collect(maps.Values(fields))
	}
	for _, item := range items {
		urls = append(urls, webhookURLs(item)...)
	}
	slices.Sort(urls)
	return urls
}

func assignments(prefix string, values map[string]string) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		words = append(words, shellescape.Quote(prefix+name+"="+values[name]))
	}
	return strings.Join(words, " ")
}
