package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/reports"
)

var gateHeader = []string{"Gate", "Stage", "On → off → on", "Up → down → up", "Fields, values and APIs"}

var gateLegend = []fact{
	{"pass", "every object could be updated wherever it was served, and kept its fields"},
	{"fail", "an update lost a field, or an object was unwritable"},
	{"not exercised", "no field, value or API was found that the gate governs, so nothing is known of it"},
}

func gateRow(g reports.Gate, limit int) []string {
	stage := g.Stage
	if g.Default {
		stage += ", on"
	}
	what := cmp.Or(strings.Join(firstOf(gateSubjects(g), limit), "; "), g.Reason)
	return []string{g.Name, stage, trialText(g.Toggle), trialText(g.RoundTrip), what}
}

func trialText(t reports.GateTrial) string {
	effects := mapSlice(t.Problems, func(p reports.GateProblem) reports.Effect { return p.Effect })
	types := mapSlice(reports.TypesOf(effects), func(t reports.EffectType) string { return string(t) })
	slices.Sort(types)
	return string(t.Verdict) + phrase.Optional(": ", strings.Join(types, ", "))
}

func isUnserved(c reports.Condition) bool {
	return slices.Contains(reports.TypesOf(c.Effects), reports.Unserved)
}

// gateSubjects names what a gate governs, each thing once.
func gateSubjects(g reports.Gate) (subjects []string) {
	for _, c := range g.Conditions {
		text := subject(c)
		if isUnserved(c) {
			text = "the " + c.Kind + " API"
		}
		whole := phrase.Join(" ", c.Kind, c.Path)
		if !slices.Contains(subjects, text) && !slices.Contains(subjects, whole) {
			subjects = append(subjects, text)
		}
	}
	return subjects
}

func gateTitle(t *reports.GateTable) string { return "Feature gates of Kubernetes " + t.Version }

func gateMethod(t *reports.GateTable) string {
	return fmt.Sprintf("Each gate is switched off in an apiserver of %s that has every other gate and API on. Objects that use it are "+
		"then stored, and updated at each stop of two paths: the gate on, off and on; and %[2]s, %[1]s, %[2]s and %[1]s, where %[2]s has "+
		"its default settings. No controller, scheduler or kubelet takes part.", t.Version, t.Previous)
}

func gateTally(t *reports.GateTable) string {
	count := func(is func(reports.Gate) bool) int {
		return len(slices.DeleteFunc(slices.Clone(t.Gates), func(g reports.Gate) bool { return !is(g) }))
	}
	text := fmt.Sprintf("%s: %d exercised, of which %d fail on → off → on and %d fail up → down → up; %d not exercised",
		Count(len(t.Gates), "gate"), count(func(g reports.Gate) bool { return g.Toggle.Objects > 0 }),
		count(func(g reports.Gate) bool { return g.Toggle.Verdict == reports.Fail }),
		count(func(g reports.Gate) bool { return g.RoundTrip.Verdict == reports.Fail }),
		count(func(g reports.Gate) bool { return g.Toggle.Verdict == reports.NotExercised }))
	if open := count(func(g reports.Gate) bool { return !g.Answered() }); open > 0 {
		text += fmt.Sprintf("; %d inconclusive", open)
	}
	if text += "."; t.Shard.Count > 0 {
		text += fmt.Sprintf(" This is shard %s.", t.Shard)
	}
	for _, index := range t.MissingShards {
		text += fmt.Sprintf(" Shard %d is missing, and so are its gates.", index)
	}
	return text
}

// GateTable writes a row for each gate, for a terminal. A table of one gate is followed by its paragraph.
func GateTable(w io.Writer, t *reports.GateTable, style Style) error {
	s := &styledText{Style: style}
	s.line(span{gateTitle(t), bold})
	s.table("", gateHeader, mapSlice(t.Gates, func(g reports.Gate) []span {
		row := plain(gateRow(g, 1)...)
		row[2].colour, row[3].colour = verdictColours[g.Toggle.Verdict], verdictColours[g.RoundTrip.Verdict]
		return row
	}))
	s.line()
	if len(t.Gates) == 1 && len(t.MissingShards) == 0 {
		s.paragraph(span{}, GateParagraph(t, t.Gates[0]))
	} else {
		s.paragraph(span{}, gateTally(t))
	}
	return s.writeTo(w)
}

// GatePage writes the table as Markdown, with the paragraph of each gate that was exercised.
func GatePage(w io.Writer, t *reports.GateTable) error {
	p := &page{}
	p.add("# %s", gateTitle(t))
	p.add("%s", gateMethod(t))
	p.add("%s", gateTally(t))
	p.list(mapSlice(gateLegend, func(f fact) string { return fmt.Sprintf("**%s**: %s", f.Label, f.Text) }))
	p.table(gateHeader, mapSlice(t.Gates, func(g reports.Gate) []string { return escaped(gateRow(g, few)...) }))
	for _, g := range t.Gates {
		if len(g.Conditions) > 0 || len(t.Gates) == 1 {
			p.add("## %s", g.Name)
			p.add("%s", GateParagraph(t, g))
		}
	}
	p.section(binariesTable(t.Binaries), "")
	return p.writeTo(w)
}

// GateParagraph answers, for one gate, the readiness review's questions on disabling it and on rolling back.
func GateParagraph(t *reports.GateTable, g reports.Gate) string {
	opening := fmt.Sprintf("%s (%s in %s) was tested with \"switchback gates %s --from %s --gate %s\", which runs real apiservers on etcd "+
		"with every other gate on.", g.Name, g.Stage, t.Version, t.Version, t.Previous, g.Name)
	if len(g.AlsoOff) > 0 {
		opening += fmt.Sprintf(" The apiserver starts without it only if %s is off too.", strings.Join(g.AlsoOff, " and "))
	}
	switch {
	case g.Toggle.Verdict == reports.NotExercised:
		return opening + " No field, value or API was found that it governs, so no object exercises it, " +
			"and this test says nothing about it."
	case len(g.Conditions) == 0:
		return opening + " The test has no answer: " + g.Reason + "."
	}
	return phrase.Join(" ", slices.Concat([]string{opening}, governs(g), []string{
		trialSentence("Enable → disable → enable", g.Toggle),
		trialSentence(fmt.Sprintf("Upgrade → downgrade → upgrade, with %s at its defaults,", t.Previous), g.RoundTrip),
		phrase.Optional("Not everything could be tried: ", g.Reason), "Controllers, the scheduler and kubelets were not tested.",
	})...)
}

// governs has a sentence for each thing that happens to new objects.
func governs(g reports.Gate) []string {
	verbs := map[reports.EffectType]string{
		reports.Unserved: "does not serve", reports.RefusedOnCreate: "refuses a new object for",
		reports.DroppedOnCreate: "creates a new object without", reports.DefaultChanged: "fills in other defaults for",
	}
	conditions := slices.DeleteFunc(slices.Clone(g.Conditions), func(c reports.Condition) bool {
		return c.Direction == reports.Up && c.Effects[0].Type == reports.DefaultChanged // The way back has it too.
	})
	lead := func(c reports.Condition) string {
		state := map[reports.Direction]string{reports.Up: "on", reports.Back: "off"}[c.Direction]
		return fmt.Sprintf("With the gate %s, the apiserver %s", state, cmp.Or(verbs[c.Effects[0].Type], "treats differently"))
	}
	const most = 6
	return mapSlice(groupBy(conditions, lead), func(same []reports.Condition) string {
		return fmt.Sprintf("%s %s.", lead(same[0]), strings.Join(firstOf(gateSubjects(reports.Gate{Conditions: same}), most), "; "))
	})
}

func trialSentence(path string, t reports.GateTrial) string {
	text := fmt.Sprintf("%s was run on %s", path, Count(t.Objects, "stored object"))
	if t.Unserved > 0 {
		text += fmt.Sprintf(" (%d not served for part of the way)", t.Unserved)
	}
	if len(t.Problems) == 0 {
		return text + ": wherever one was served it could be updated, and kept its fields."
	}
	what := func(p reports.GateProblem) string {
		if p.Effect.Type == reports.LostOnUpdate {
			return fmt.Sprintf("%s, an update loses %s", p.At, p.Field)
		}
		return fmt.Sprintf("%s, no update is accepted because of %s", p.At, p.Field)
	}
	return text + ", and failed: " + strings.Join(firstOf(mapSlice(groupBy(t.Problems, what), func(same []reports.GateProblem) string {
		kinds := slices.Compact(mapSlice(same, func(p reports.GateProblem) string { return p.Kind }))
		return fmt.Sprintf("%s (in a %s)", what(same[0]), strings.Join(kinds, ", "))
	}), few), "; ") + "."
}
