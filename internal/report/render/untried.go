package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func (m *move) triedRealNodes() bool {
	return slices.ContainsFunc(m.tried(), func(l *leg) bool { return l.Backend != "local" })
}

// chiefGaps names, of what was not tried, what could most change the answer.
func (m *move) chiefGaps() string {
	var gaps []string
	if through := m.legs(func(l *leg) bool { return l.Moves && l.Finished }); len(through) > 0 &&
		!slices.ContainsFunc(through, func(l *leg) bool { return !l.partly }) {
		gaps = append(gaps, "moving the whole control plane, since each run moved only a part of the cluster")
	}
	if !m.triedRealNodes() {
		gaps = append(gaps, "kubeadm and real kubelets")
	}
	if !m.Compared() {
		gaps = append(gaps, "single fields and values")
	}
	if len(gaps) == 0 || len(m.tried()) == 0 {
		return ""
	}
	return "Not tried: " + strings.Join(gaps, "; ") + "."
}

// Untried lists what the answer does not cover.
func (m *move) Untried() []string {
	items := mapSlice(m.unanswered(), func(l *leg) string { return fmt.Sprintf("No answer from %s: %s.", l.Label(), l.Gap()) })
	add := func(holds bool, format string, args ...any) {
		if holds {
			items = append(items, fmt.Sprintf(format, args...))
		}
	}
	tried, ends := m.tried(), m.Exact()
	some := func(is func(*leg) bool) bool { return slices.ContainsFunc(tried, is) }
	stopped := mapSlice(m.legs(func(l *leg) bool { return l.Begun && l.Stopped }), (*leg).Label)
	add(len(stopped) > 0, "Whatever comes after the refusal in %s. Getting past it may uncover more.", briefly(stopped))
	add(len(tried) == 0, "%s itself.", capital(m.doing()))
	add(!m.Compared(), "Fields, values and APIs: no run compared those of the two versions.")
	add(len(m.Points.Rows) == 0, "Abandoning the upgrade of several control planes halfway.")
	add(m.Points.untried() > 0, "%d of the %d rollback points of an HA upgrade.", m.Points.untried(), len(m.Points.Rows))
	if len(tried) > 0 {
		add(!some(func(l *leg) bool { return l.last && l.Finished }),
			"Leftovers: they are looked for at the end of a path, and none ended here.")
		add(!m.triedRealNodes(), "kubeadm and real kubelets: nothing ran on kind.")
		add(true, "Any releases but %s and %s, and your own objects, add-ons and settings.", ends.From, ends.To)
	}
	for _, l := range tried {
		items = append(items, mapSlice(unjudged(unjudgedOf(l.result), briefly), func(s string) string { return "Not judged: " + s })...)
	}
	return mapSlice(unique(items), Line)
}

// Simulated says for each backend what was not real.
func (m *move) Simulated() []string {
	return mapSlice(groupBy(m.tried(), func(l *leg) string { return l.Backend }), func(legs []*leg) string {
		var simulated, etcd, moved []string
		for _, l := range legs {
			simulated, etcd = append(simulated, l.Simulated...), append(etcd, l.result.Etcd...)
			if len(l.result.Etcd) > 1 {
				moved = append(moved, path(l.result.Etcd...))
			}
		}
		text := fmt.Sprintf("Simulated on %s: %s.", legs[0].Backend, cmp.Or(series(unique(simulated), "and"), "nothing"))
		if etcd = unique(etcd); len(etcd) == 1 {
			text += fmt.Sprintf(" etcd stayed at %s.", etcd[0])
		} else if len(moved) > 0 {
			text += fmt.Sprintf(" Over a whole run, etcd went %s.", series(unique(moved), "or"))
		}
		return Line(text)
	})
}
