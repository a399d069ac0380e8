package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

const (
	preexistingHeading = "Already so before the first step"
	unjudgedHeading    = "Not judged"
)

type headedList struct {
	Heading string
	Items   []string
}

// snapshotLists holds all that a run on a copy lists apart from its findings.
func snapshotLists(r *reports.Result) []headedList {
	all := func(names []string) string { return strings.Join(names, ", ") }
	lists := []headedList{{preexistingHeading, preexisting(r, all)}, {unjudgedHeading, unjudged(unjudgedOf(r), all)}}
	return slices.DeleteFunc(lists, func(l headedList) bool { return len(l.Items) == 0 })
}

func preexisting(r *reports.Result, list func([]string) string) (items []string) {
	for _, f := range worstFirst(r.Preexisting) {
		item := fmt.Sprintf("%s %s: %s", f.Severity, f.Rule, f.Message)
		if len(f.Objects) > 0 {
			item += " (" + list(objectNames(f.Objects)) + ")"
		}
		items = append(items, item)
	}
	return items
}

func unjudgedOf(r *reports.Result) []reports.Unjudged {
	if r.Snapshot == nil {
		return nil
	}
	return r.Snapshot.Unjudged
}

// unjudged gives each reason one item.
func unjudged(things []reports.Unjudged, list func([]string) string) (items []string) {
	var reasons []string
	named := map[string][]string{}
	for _, thing := range things {
		if named[thing.Why] == nil {
			reasons = append(reasons, thing.Why)
		}
		named[thing.Why] = append(named[thing.Why], thing.What)
	}
	for _, reason := range reasons {
		items = append(items, list(named[reason])+": "+reason)
	}
	return items
}

func judgedOnly(r *reports.Result) string {
	if len(unjudgedOf(r)) > 0 {
		return " that was judged"
	}
	return ""
}

// snapshotFacts gives each trial of the way back, since its owner must know whether that closes at once or only with time.
func snapshotFacts(r *reports.Result, list func([]string) string) (all []fact) {
	s := r.Snapshot
	if s == nil {
		return nil
	}
	for _, trial := range r.Rollback.Trials {
		text := fmt.Sprintf("to %s after %s: %s", trial.To, stepName(r, trial.Step), trial.Possible)
		if len(trial.Objects) > 0 {
			text += ", because of " + list(objectNames(trial.Objects))
		}
		all = append(all, fact{"Way back", text})
	}
	text := fmt.Sprintf("%s under %s, at revision %d", Count(s.Keys, "key"), s.Prefix, s.Revision)
	if s.ServiceRange != "" {
		text += "; Services in " + s.ServiceRange
	}
	return append(all, fact{"Snapshot", text})
}
