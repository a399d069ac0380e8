package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/reports"
)

// conditionGroup is the conditions of one comparison in one direction.
type conditionGroup struct {
	// Versions is such as "made on 1.34.3, and then on 1.33.4". Heading adds the direction.
	Heading, Versions string
	// Unserved names the kinds and versions that are not served. It may be empty.
	Unserved string
	Items    []conditionView
	// way is the one that a cluster goes between the two versions, and count is that of the conditions.
	way   reports.Direction
	count int
}

func (g conditionGroup) sameAs(other conditionGroup) bool {
	return g.Heading == other.Heading && g.Unserved == other.Unserved &&
		slices.EqualFunc(g.Items, other.Items, func(a, b conditionView) bool { return a.Subject == b.Subject && a.Outcome == b.Outcome })
}

type conditionView struct {
	// Subject is what one has to use, and Outcome what then happens.
	Subject, Outcome string
	Details          []string
	// Manifest is the smallest object, as YAML.
	Manifest string
}

const (
	conditionsHeading = "Only if you use…"
	conditionsLead    = "Each of these happens only to a cluster that has such an object, so none counts for the verdict."
)

func conditionGroups(comparisons []reports.APIComparison) (groups []conditionGroup) {
	for _, comparison := range comparisons {
		for _, direction := range []reports.Direction{reports.Up, reports.Back} {
			made, met := comparison.From, comparison.To
			if direction == reports.Back {
				made, met = met, made
			}
			group := conditionGroup{Versions: fmt.Sprintf("made on %s, and then on %s", made, met)}
			group.Heading = fmt.Sprintf("On the way %s: %s", direction, group.Versions)
			group.way = cmp.Or(directionBetween(made, met), direction)
			var unserved []reports.Condition
			for _, c := range comparison.Conditions {
				switch {
				case c.Direction != direction:
				case isUnserved(c):
					unserved = append(unserved, c)
				default:
					group.Items = append(group.Items, newConditionView(c))
				}
			}
			if group.Unserved, group.count = apiNames(unserved), len(unserved)+len(group.Items); group.count > 0 {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// apiNames gives "DeviceClass, ResourceClaim (resource.k8s.io/v1)", for each API version.
func apiNames(conditions []reports.Condition) string {
	return strings.Join(mapSlice(groupBy(conditions, func(c reports.Condition) string { return c.APIVersion }),
		func(same []reports.Condition) string {
			kinds := mapSlice(same, func(c reports.Condition) string { return c.Kind })
			return fmt.Sprintf("%s (%s)", strings.Join(kinds, ", "), same[0].APIVersion)
		}), "; ")
}

func newConditionView(c reports.Condition) conditionView {
	view := conditionView{Subject: subject(c), Outcome: outcome(reports.TypesOf(c.Effects), c.Kind)}
	for _, effect := range c.Effects {
		detail := effect.Words
		if effect.Type == reports.DefaultChanged {
			shown := func(value json.RawMessage) string { return cmp.Or(compact(value), "nothing") }
			detail = fmt.Sprintf("%s: %s becomes %s", effect.Path, shown(effect.Was), shown(effect.Is))
		}
		if detail != "" && !slices.Contains(view.Details, detail) {
			view.Details = append(view.Details, detail)
		}
	}
	if len(c.AlsoAt) > 0 {
		view.Details = append(view.Details, "also at "+briefly(c.AlsoAt))
	}
	for _, t := range c.Templates {
		there := cmp.Or(outcome(t.Effects, "one"), "it is accepted and kept")
		if slices.Equal(t.Effects, reports.TypesOf(c.Effects)) {
			there = "the same"
		}
		view.Details = append(view.Details, fmt.Sprintf("in the template of a %s: %s", strings.Join(t.Kinds, ", "), there))
	}
	if c.Object != nil {
		manifest, _ := yaml.JSONToYAML(c.Object) // It was read as JSON.
		view.Manifest = string(manifest)
	}
	return view
}

// subject gives `Service spec.type: "NodePort"`.
func subject(c reports.Condition) string {
	values := mapSlice(c.Values, func(value json.RawMessage) string {
		var text string
		switch err := json.Unmarshal(value, &text); {
		case string(value) == "null":
			return "left out"
		case err == nil && len(text) > longestValue:
			return fmt.Sprintf("%d characters", len(text))
		}
		return phrase.Shorten(compact(value))
	})
	return phrase.Join(" ", c.Kind, c.Path) + phrase.Optional(": ", briefly(values))
}

const longestValue = 50

// compact undoes the indenting of a stored file.
func compact(value json.RawMessage) string {
	var text bytes.Buffer
	_ = json.Compact(&text, value) // No value gives no text.
	return text.String()
}

// outcome says what effects mean for an object of a kind.
func outcome(types []reports.EffectType, kind string) string {
	fresh := "a new " + kind
	if kind == "Pod" {
		fresh = "a new pod, such as a workload's next,"
	}
	said := map[reports.EffectType]string{
		reports.Unserved:        "it is not served",
		reports.RefusedOnCreate: fresh + " is refused",
		reports.DroppedOnCreate: fresh + " is silently made without it",
		reports.DefaultChanged:  "the server fills in something else",
		reports.AdditionRefused: "what the first version added is refused, as in a restore from a backup",
		reports.LostOnUpdate:    "a stored one loses it at its next update",
		reports.Unwritable:      "a stored one cannot be updated, not even labelled",
	}
	return strings.Join(mapSlice(types, func(t reports.EffectType) string { return cmp.Or(said[t], string(t)) }), "; ")
}

func (s *styledText) conditions(r *reports.Result) {
	groups := conditionGroups(r.APIChanges)
	if len(groups) > 0 {
		s.heading(conditionsHeading)
		s.paragraph(span{}, conditionsLead+" report.md has the smallest object for each.")
	}
	for _, group := range groups {
		s.heading(group.Heading)
		for _, item := range group.Items {
			s.line(span{text: "  - "}, span{item.Subject, bold})
			s.paragraph(span{text: "    "}, item.Outcome)
			for _, detail := range item.Details {
				s.paragraph(span{"    | ", faint}, truncated(detail))
			}
		}
		if group.Unserved != "" {
			s.paragraph(span{text: "  - Not served: "}, group.Unserved)
		}
	}
}

func (p *page) conditions(r *reports.Result) {
	groups := conditionGroups(r.APIChanges)
	if len(groups) > 0 {
		p.add("## %s", conditionsHeading)
		p.add("%s", conditionsLead)
	}
	for _, group := range groups {
		p.add("### %s", group.Heading)
		if group.Unserved != "" {
			p.add("**Not served:** %s", group.Unserved)
		}
		for _, item := range group.Items {
			p.add("#### %s", item.Subject)
			p.list(escaped(append([]string{item.Outcome}, item.Details...)...))
			p.addMarkdown(codeBlock(item.Manifest))
		}
	}
	for _, t := range missingFields(r) {
		p.section(t, "")
	}
}

// missingFields has a table for each coverage that lacks something.
func missingFields(r *reports.Result) (tables []table) {
	for _, c := range r.FieldCoverage {
		t := table{Label: fmt.Sprintf("Fields that no object had on %s, in step %d", c.Version, c.Step), Header: []string{"Field", "Why"}}
		for _, m := range c.Missing {
			t.Rows = append(t.Rows, []string{m.Kind + " " + m.Path, string(m.Reason) + phrase.Optional(": ", m.Words)})
		}
		if len(t.Rows) > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

func fieldFacts(r *reports.Result) (all []fact) {
	for _, c := range r.APIChanges {
		all = append(all, fact{"Compared", fmt.Sprintf("%s and %s, by %s and updates of %d stored fields: %s",
			c.From, c.To, Count(c.Tried, "new object"), c.Stored, conditionCount(len(c.Conditions)))})
	}
	for _, c := range r.FieldCoverage {
		text := fmt.Sprintf("%d of %d on %s held a value (%d%%)", c.Covered, c.Fields, c.Version, 100*c.Covered/max(c.Fields, 1))
		reasons := mapSlice(groupBy(c.Missing, func(m reports.MissingField) reports.MissReason { return m.Reason }),
			func(same []reports.MissingField) string { return fmt.Sprintf("%d %s", len(same), same[0].Reason) })
		if slices.Sort(reasons); len(reasons) > 0 {
			text += "; the report names the others: " + strings.Join(reasons, ", ")
		}
		all = append(all, fact{"Fields", text})
	}
	return all
}

func conditionCount(n int) string {
	if n == 0 {
		return "no difference"
	}
	return Count(n, "condition")
}
