package route

import (
	"fmt"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/reports"
)

func TestConclusions(t *testing.T) {
	// A hop such as "ab" is safe, "ab?" is unknown, and any that is not listed is unsafe.
	for hops, want := range map[string]string{
		"ab ac bc ba ca cb":     "stops [] one-way [] unreachable [] true",
		"ab bc ba":              "stops [{b {a c}}] one-way [{b c}] unreachable [] true",
		"ab bc ac ba cb":        "stops [] one-way [] unreachable [] true",
		"ab bc ca":              "stops [{b {a c}}] one-way [] unreachable [] true",
		"ac bc ca cb":           "stops [{c {a b}}] one-way [] unreachable [] true",
		"ab ba":                 "stops [] one-way [] unreachable [{a c} {b c}] true",
		"ab bc ba ac? cb?":      "stops [] one-way [] unreachable [] false",
		"ab? bc? ba? cb? ca?":   "stops [] one-way [] unreachable [] false",
		"ab bc ac ba? ca? cb? ": "stops [] one-way [] unreachable [] false",
	} {
		route := &reports.Route{Versions: []string{"a", "b", "c"}}
		for hop := range strings.FieldsSeq(hops) {
			safe := reports.Yes
			if strings.HasSuffix(hop, "?") {
				safe = reports.Unknown
			}
			route.Hops = append(route.Hops, reports.Hop{Pair: reports.Pair{From: hop[:1], To: hop[1:2]}, Safe: safe})
		}
		summarize(route)
		got := fmt.Sprint("stops ", route.RequiredStops, " one-way ", route.OneWay, " unreachable ", route.Unreachable, route.Conclusive)
		if got != want {
			t.Errorf("%s\ngives %s\nwant  %s", hops, got, want)
		}
	}
}
