package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/reports"
)

// action is what a move asks of an operator.
type action string

const (
	noAction   action = "no action"
	cleanUp    action = "optional clean-up"
	actFirst   action = "act first"
	incomplete action = "incomplete"
	notTried   action = "not tried"
)

var actions = []action{noAction, cleanUp, actFirst, incomplete, notTried}

var actionStyles = map[action]struct{ sign, class, colour, meaning string }{
	noAction:   {"✓", "pass", "#1a7f37", "every run went through, and no check found anything to do"},
	cleanUp:    {"+", "tidy", "#0b57c2", "every run went through, and left something behind that broke no check"},
	actFirst:   {"!", "fail", "#c2202d", "a check gave an error or a warning: see whether it concerns you before you begin"},
	incomplete: {"?", "inconclusive", "#7043c4", "no error or warning so far, but some run holds no answer"},
	notTried:   {"○", "not-run", "#666e77", "no run went this way"},
}

func (a action) Sign() string    { return actionStyles[a].sign }
func (a action) Class() string   { return actionStyles[a].class }
func (a action) Meaning() string { return actionStyles[a].meaning }

func (m *move) legs(is func(*leg) bool) []*leg {
	return slices.DeleteFunc(slices.Clone(m.Legs), func(l *leg) bool { return !is(l) })
}

// tried returns the legs that set out to move Kubernetes this way.
func (m *move) tried() []*leg { return m.legs(func(l *leg) bool { return l.Moves && l.Begun }) }

func (m *move) unanswered() []*leg { return m.legs(func(l *leg) bool { return l.Gap() != "" }) }

// Action never says that nothing is to be done while something is unknown.
func (m *move) Action() action {
	switch {
	case len(m.Causes) > 0:
		return actFirst
	case len(m.tried()) == 0:
		return notTried
	case len(m.unanswered()) > 0:
		return incomplete
	case slices.ContainsFunc(m.Leftovers, (*cause).stays):
		return cleanUp
	}
	return noAction
}

// Reasons gives the grounds for the action, each in a few words.
func (m *move) Reasons() (reasons []string) {
	switch m.Action() {
	case actFirst:
		reasons = firstOf(unique(mapSlice(m.Causes, (*cause).Headline)), few)
	case cleanUp:
		reasons = unique(mapSlice(slices.DeleteFunc(slices.Clone(m.Leftovers), func(c *cause) bool { return !c.stays() }), (*cause).What))
	case noAction:
		reasons = []string{"nothing broke in " + Count(len(m.tried()), "run")}
	case notTried:
		reasons = []string{"no run moved Kubernetes this way"}
	case incomplete:
	}
	if open := len(m.unanswered()); open > 0 {
		reasons = append(reasons, fmt.Sprintf("no answer from %d of %s", open, Count(len(m.Legs), "run")))
	}
	return reasons
}

// Flaky reports whether any of its runs is.
func (m *move) Flaky() bool { return len(m.legs(func(l *leg) bool { return l.Flaky })) > 0 }

// Compared reports whether some run compared the two versions' APIs.
func (m *move) Compared() bool {
	return len(m.legs(func(l *leg) bool { return len(l.result.APIChanges) > 0 })) > 0
}

// IfUsed counts what breaks only for those who use it. It is empty if nothing does, or nobody looked.
func (m *move) IfUsed() string {
	count := 0
	for _, group := range m.Conditions {
		count += group.count
	}
	switch count {
	case 0:
		return ""
	case 1:
		return "1 field, value or API breaks or changes, if you use it"
	}
	return fmt.Sprintf("%d fields, values or APIs break or change, if you use them", count)
}

// conditionsOf has each comparison once, whatever the number of runs that made it.
func conditionsOf(m *move) (groups []conditionGroup) {
	for _, l := range m.Legs {
		for _, group := range conditionGroups(l.result.APIChanges) {
			if group.way == m.Direction && !slices.ContainsFunc(groups, group.sameAs) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// Order says how to make the move. It is empty for an upgrade, which upstream documents.
func (m *move) Order() string {
	if m.Direction != reports.Back || len(m.tried()) == 0 {
		return ""
	}
	return "Take an etcd snapshot before you begin. The version skew policy then sets the order: first the kubelets, " +
		"then every controller-manager and scheduler, and last the apiservers."
}

// Rehearsal is the command that tries the move on a copy of the reader's cluster.
func (m *move) Rehearsal() string {
	return "switchback rehearse --kubeconfig ~/.kube/config --to " + m.Exact().To
}

var backendMeanings = map[string]string{"local": "real control plane, simulated nodes", "kind": "kubeadm and real nodes"}

// explained gives "kind (kubeadm and real nodes)".
func explained(backend string) string {
	if meaning := backendMeanings[backend]; meaning != "" {
		return fmt.Sprintf("%s (%s)", backend, meaning)
	}
	return backend
}

// Answer says in a few sentences whether the move can be made, and at what price.
func (m *move) Answer() []string {
	sentences := []string{strings.Join(m.outcomes(), " "), m.advice()}
	if used := m.IfUsed(); used != "" {
		sentences = append(sentences, "Beyond that, "+used+".")
	}
	sentences = append(sentences, phrase.Join(" ", m.dataKept(), m.chiefGaps(), m.support()))
	return mapSlice(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), Line)
}

// outcomes says for each backend whether the cluster arrived.
func (m *move) outcomes() []string {
	sentences := mapSlice(groupBy(m.tried(), func(l *leg) string { return l.Backend }), func(legs []*leg) string {
		share := func(verb string, is func(*leg) bool) string {
			switch n := len(slices.DeleteFunc(slices.Clone(legs), func(l *leg) bool { return !is(l) })); {
			case n == 0:
				return ""
			case len(legs) == 1:
				return verb + " in the one run"
			case n == 2 && len(legs) == 2:
				return verb + " in both runs"
			case n == len(legs):
				return fmt.Sprintf("%s in all %d runs", verb, n)
			default:
				return fmt.Sprintf("%s in %d of %d runs", verb, n, len(legs))
			}
		}
		return fmt.Sprintf("On %s, %s to %s %s.", explained(legs[0].Backend), m.doing(), m.Exact().To, phrase.Join(", and ",
			share("went through", func(l *leg) bool { return l.Finished }), share("was stopped", func(l *leg) bool { return l.Stopped }),
			share("has no known end", func(l *leg) bool { return !l.Finished && !l.Stopped })))
	})
	if len(sentences) == 0 {
		sentences = []string{fmt.Sprintf("No run tried %s from %s to %s.", m.doing(), m.From, m.To)}
	}
	if len(m.legs(func(l *leg) bool {
		return l.Trial == reports.Yes
	})) > 0 {
		sentences = append(sentences, "On a copy of an upgraded cluster's data, the earlier apiserver could read and serve all of it.")
	}
	return sentences
}

func (m *move) advice() string {
	open := ""
	if n := len(m.unanswered()); n > 0 {
		open = fmt.Sprintf("There is no answer from %d of %s.", n, Count(len(m.Legs), "run"))
	}
	switch m.Action() {
	case actFirst:
		headlines := mapSlice(m.Causes, func(c *cause) string {
			if slices.ContainsFunc(c.Notes, func(n reports.PublisherNote) bool { return len(n.Commands) > 0 }) {
				return c.Headline() + " (the publisher's commands for this are below)"
			}
			return c.Headline()
		})
		return phrase.Join(" ", fmt.Sprintf("Act first: %s.", strings.Join(unique(headlines), "; ")), open)
	case cleanUp:
		return "No check gave an error or a warning. Some things are left behind, and cleaning them up is optional."
	case noAction:
		return "No check gave an error or a warning, or found anything to clean up."
	default:
		return open
	}
}

// dataKept speaks only of the runs that went through, and only if each of them had the evidence.
func (m *move) dataKept() string {
	through := m.legs(func(l *leg) bool { return l.Moves && l.Finished })
	holds := func(rule, claim string) string {
		doubted := slices.ContainsFunc(through, func(l *leg) bool {
			return !slices.ContainsFunc(l.result.Checks, func(c reports.Check) bool {
				return c.Rule == rule && c.Status == reports.Checked && c.Examined > 0
			})
		})
		if len(through) == 0 || doubted || slices.ContainsFunc(m.Causes, func(c *cause) bool { return c.Rule == rule }) {
			return ""
		}
		return claim
	}
	claims := phrase.Join(", and ", holds("traffic/lost-write", "no acknowledged write was lost"),
		holds("storage/undecodable", "every object of a served API stayed readable"))
	if claims == "" {
		return ""
	}
	if len(through) < len(m.tried()) {
		claims = "where it went through, " + claims
	}
	return capital(claims) + "."
}

// support says what upstream makes of the move.
func (m *move) support() string {
	some := func(is func(*leg) bool) bool { return slices.ContainsFunc(m.tried(), is) }
	switch {
	case some(func(l *leg) bool { return l.outsideSkew || l.lastStep == 0 && !l.WithinSkew }):
		return "It was run outside the version skew policy, which upstream does not support."
	case m.Direction == reports.Back && some(func(l *leg) bool { return !l.UpstreamSupported }):
		return "Upstream supports no downgrade, so this is an observation and not a promise."
	case some(func(l *leg) bool { return l.UpstreamSupported }):
		return "Upstream supports this path."
	}
	return ""
}
