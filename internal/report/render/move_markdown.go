package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/reports"
)

func (p *page) move(m *move) {
	p.add("## %s", m.Title())
	p.add("%s", strings.Join(m.Answer(), " "))
	if order := m.Order(); order != "" {
		p.add("%s", order)
	}
	for _, c := range m.Causes {
		p.add("### %s", capital(c.Headline()))
		p.cause(c)
	}
	if len(m.Conditions) > 0 {
		p.add("### %s", conditionsHeading)
		p.add("%s", rehearsalLead)
		p.addMarkdown(codeBlock(m.Rehearsal()))
	}
	for _, group := range m.Conditions {
		p.add("%s:", capital(group.Versions))
		items := mapSlice(group.Items, func(c conditionView) string { return c.Subject + ": " + c.Outcome })
		if group.Unserved != "" {
			items = append(items, "Not served: "+group.Unserved)
		}
		p.list(escaped(items...))
	}
	if m.Direction == reports.Back && len(m.Points.Rows) > 0 {
		p.points(m.Points)
	}
	if len(m.Leftovers) > 0 {
		p.add("### Leftovers that broke nothing")
		p.list(mapSlice(m.Leftovers, func(c *cause) string {
			notes := mapSlice(c.Notes, func(n reports.PublisherNote) string { return n.Text })
			return markdown(phrase.Join(" ", append([]string{capital(c.Headline()) + ".", c.Remedy}, notes...)...))
		}))
	}
	p.add("### Not tried, and simulated")
	p.list(escaped(slices.Concat(m.Untried(), m.Simulated())...))
	if commands := slices.DeleteFunc(mapSlice(m.Legs, (*leg).ExactCommand), func(c string) bool { return c == "" }); len(commands) > 0 {
		p.add("To repeat the runs:")
		p.addMarkdown(codeBlock(strings.Join(commands, "\n")))
	}
}

func (p *page) cause(c *cause) {
	runs := mapSlice(groupBy(c.sightings, func(s sighting) *leg { return s.leg }), func(same []sighting) string {
		if l := same[0].leg; l.whole {
			return fmt.Sprintf("[%s](%s)", markdown(l.Label()), link(l.Cell, "report.md"))
		}
		return markdown(same[0].leg.Label())
	})
	items := []string{"**Who:** " + markdown(c.Who())}
	if c.Remedy != "" {
		items = append(items, "**What to do:** "+markdown(c.Remedy))
	}
	messages := mapSlice(c.Observations(), func(o observation) string { return o.Message })
	p.list(append(items, fmt.Sprintf("**Seen:** %s (%s)", markdown(strings.Join(messages, "; ")), markdown(string(c.Severity)+" "+c.Rule)),
		"**In:** "+strings.Join(runs, ", ")))
	for _, quoted := range c.Quoted() {
		p.addMarkdown(codeBlock(quoted.Output))
	}
	for _, note := range c.Notes {
		more := ""
		if address := webLink(note.Link); address != "" {
			more = fmt.Sprintf(" [%s](%s)", markdown(note.Link), address)
		}
		p.addMarkdown("**Publisher's note:** " + markdown(note.Text) + more)
		if len(note.Commands) > 0 {
			p.addMarkdown(codeBlock(strings.Join(note.Commands, "\n")))
		}
	}
}

func (p *page) points(t pointTable) {
	p.add("### Abandoning an HA upgrade")
	p.add("%s", pointsLead)
	p.table(append([]string{"Members upgraded", "Which leads"}, t.Backends...), mapSlice(t.Rows, func(row pointRow) []string {
		return append([]string{row.Label(), string(row.Leader)}, mapSlice(row.Attempts, func(attempts []attempt) string {
			if len(attempts) == 0 {
				return string(notTried)
			}
			return strings.Join(mapSlice(attempts, func(a attempt) string {
				return fmt.Sprintf("**%s**, %s", a.Status(), markdown(strings.Join(append([]string{a.Fate()}, a.Headlines...), "; ")))
			}), ". ")
		})...)
	}))
}

const (
	rehearsalLead = "To learn what would happen to your own objects, rehearse on a private copy of your cluster. " +
		"Switchback makes it on your machine, by GET requests alone, and reads no Secret's value. " +
		"It is one program for Linux, needs no root and no containers, and is installed from its source by go install ./cmd/switchback."
	pointsLead = "A member is one control-plane node. The leader is the member whose controller-manager and scheduler are at work."
)
