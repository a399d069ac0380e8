package local

import (
	"maps"
	"strings"
	"testing"
)

func TestUnlistable(t *testing.T) {
	const notFound = "the server could not find the requested resource"
	structured := func(kind, answer string) string {
		return `E1229 reflector.go:205] "Failed to watch" err="failed to list *v1.` + kind + ": " + answer +
			`" logger="UnhandledError"` + "\n"
	}
	twoLines := "W1229 reflector.go:539] informers/factory.go:159: failed to list *v1.CSINode: " + notFound + "\n" +
		"E1229 reflector.go:147] informers/factory.go:159: Failed to watch *v1.CSINode: failed to list *v1.CSINode: " + notFound + "\n"
	cacher := `E1229 cacher.go:476] cacher (*flowcontrol.FlowSchema): unexpected ListAndWatch error: ` +
		`failed to list *flowcontrol.FlowSchema: no kind "FlowSchema" is registered for version "f/v1" in scheme "s"; ` +
		"reinitializing...\n"
	unserved, refused := structured("Pod", notFound), structured("Pod", "connection refused")
	for name, test := range map[string]struct {
		log  string
		want map[string]string
	}{
		"unserved":             {strings.Repeat(unserved, 3), map[string]string{"Pod": notFound}},
		"two attempts":         {strings.Repeat(unserved, 2), nil},
		"two lines an attempt": {strings.Repeat(twoLines, 2), nil},
		"three of those":       {strings.Repeat(twoLines, 3), map[string]string{"CSINode": notFound}},
		"three kinds":          {unserved + structured("Node", notFound) + structured("Service", notFound), nil},
		"a passing fault":      {strings.Repeat(refused+structured("Node", "nodes is forbidden"), 9), nil},
		"no longer final":      {strings.Repeat(unserved, 3) + refused, nil},
		"undecodable": {
			strings.Repeat(cacher, 3), map[string]string{"FlowSchema": `no kind "FlowSchema" is registered for version "f/v1"`},
		},
		"quoted twice": {
			strings.Repeat(structured("Pod", `no kind \"Pod\" is registered for version \"v2\" in scheme`), 3),
			map[string]string{"Pod": `no kind "Pod" is registered for version "v2"`},
		},
	} {
		if got := unlistable(test.log); !maps.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
