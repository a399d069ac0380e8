package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// adviceHeading names the move that the owner is about to make.
func adviceHeading(r *reports.Result) string {
	if ways := turns(r.Steps); slices.Contains(ways, reports.Back) && !slices.Contains(ways, reports.Up) {
		return "Before you go back"
	}
	return "Before you upgrade"
}

// refusedField finds the first field in an apiserver's refusal.
var refusedField = regexp.MustCompile(`is invalid: \[?([a-z][^\s:]*): `)

// withField gives "Service web (spec.ports)", or only the object if no refusal names a field.
func withField(o reports.Object) string {
	name := strings.TrimSpace(o.Kind + " " + o.Name)
	if found := refusedField.FindStringSubmatch(o.Detail); found != nil {
		return fmt.Sprintf("%s (%s)", name, found[1])
	}
	return name
}

// advice turns the findings about a copy of a real cluster into what its owners must do, by namespace.
// The notes of a node rollout are among them, since only an owner can tell whether they matter.
func advice(r *reports.Result, list func([]string) string) (lists []headedList) {
	if r.Snapshot == nil {
		return nil
	}
	items := map[string][]string{}
	for _, f := range worstFirst(r.Findings) {
		if f.Severity == reports.Note && !strings.HasPrefix(f.Rule, "nodes/") {
			continue
		}
		objects := f.Objects
		if len(objects) == 0 {
			objects = []reports.Object{{}}
		}
		for _, group := range groupBy(objects, func(o reports.Object) string { return o.Namespace }) {
			names := slices.Compact(mapSlice(group, withField))
			item := fmt.Sprintf("%s: %s (%s %s%s)", cmp.Or(list(names), f.Message), f.Remedy, f.Severity, f.Rule, ifGoingBack(r, f))
			if namespace := group[0].Namespace; !slices.Contains(items[namespace], item) {
				items[namespace] = append(items[namespace], item)
				if len(items[namespace]) == 1 {
					lists = append(lists, headedList{Heading: namespace})
				}
			}
		}
	}
	for i, one := range lists {
		lists[i] = headedList{"The whole cluster", items[one.Heading]}
		if one.Heading != "" {
			lists[i].Heading = "Namespace " + one.Heading
		}
	}
	return lists
}

func ifGoingBack(r *reports.Result, f reports.Finding) string {
	if f.Step >= 1 && f.Step <= len(r.Steps) && turns(r.Steps)[f.Step-1] == reports.Back {
		return ", on the way back"
	}
	return ""
}

func (s *styledText) advice(r *reports.Result) {
	const mostNamespaces = 12
	lists := advice(r, briefly)
	if len(lists) > 0 {
		s.heading(adviceHeading(r))
	}
	for _, list := range lists[:min(len(lists), mostNamespaces)] {
		s.line(span{text: "  " + list.Heading})
		for _, item := range firstOf(list.Items, summaryObjects) {
			s.paragraph(span{text: "    - "}, truncated(item))
		}
	}
	if more := len(lists) - mostNamespaces; more > 0 {
		s.line(span{text: fmt.Sprintf("  and %s in report.md", Count(more, "more namespace"))})
	}
}

func (p *page) advice(r *reports.Result) {
	for i, list := range advice(r, inFull) {
		if i == 0 {
			p.add("## %s", adviceHeading(r))
		}
		p.add("### %s", list.Heading)
		p.list(escaped(list.Items...))
	}
}
