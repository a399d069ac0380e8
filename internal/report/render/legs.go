package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// leg is the part of a run that goes one way: the steps that move Kubernetes so, and those that follow them.
// The steps that set the scene belong to the first leg, and a run in which Kubernetes does not move counts as going up.
type leg struct {
	*run
	// Moves is false for a run that leaves Kubernetes as it is.
	Moves bool
	// Begun is whether the move was tried, and Stopped whether the system under test refused a step of the leg.
	Begun, Stopped bool
	// Finished is whether all its steps were done, and last whether the path ends with it.
	Finished, last bool
	// partly is whether it is known to have left some apiserver on the version that it came from.
	partly bool
	// Trial is the answer of --rollback-check, for the way back of a run that takes none itself.
	Trial reports.Possibility
	// firstMove and lastStep are 0 if the steps are unknown.
	firstMove, lastStep int
	outsideSkew         bool
	// findings are positions among the result's.
	findings []int
}

// newestServer is empty if no apiserver answered after the step.
func newestServer(step reports.Step) (newest string) {
	for _, running := range step.Running {
		if running.Component == "apiserver" && (newest == "" || isLater(running.Version, newest)) {
			newest = running.Version
		}
	}
	return newest
}

func directionBetween(from, to string) reports.Direction {
	switch {
	case isLater(to, from):
		return reports.Up
	case isLater(from, to):
		return reports.Back
	}
	return ""
}

// turns has, for each step, the way that it moves Kubernetes, if it does. A step that was refused shows that only by its title,
// and the restore of a snapshot only by what runs afterwards.
func turns(steps []reports.Step) []reports.Direction {
	all, before := make([]reports.Direction, len(steps)), ""
	for i, step := range steps {
		now := cmp.Or(newestServer(step), before)
		switch verb, _, _ := strings.Cut(step.Title, " "); verb {
		case "upgrade":
			all[i] = reports.Up
		case "downgrade":
			all[i] = reports.Back
		default:
			all[i] = directionBetween(before, now)
		}
		before = now
	}
	return all
}

// movesPartly reports whether the apiservers answered, and never all went one way from a version that they all ran.
func movesPartly(steps []reports.Step, way reports.Direction) bool {
	common := ""
	for _, step := range steps {
		servers := slices.DeleteFunc(slices.Clone(step.Running), func(r reports.Running) bool { return r.Component != "apiserver" })
		if len(servers) == 1 {
			if directionBetween(common, servers[0].Version) == way {
				return false
			}
			common = servers[0].Version
		}
	}
	return common != ""
}

// legOf returns nil for a run that has nothing to say of a direction.
func legOf(r *run, way reports.Direction) *leg {
	steps := r.result.Steps
	turned := turns(steps)
	planned := slices.DeleteFunc(slices.Clone(turned), func(d reports.Direction) bool { return d == "" })
	if compares := len(r.result.APIChanges) > 0; len(planned) > 0 || !compares {
		for i := 1; i < len(r.Versions); i++ {
			if d := directionBetween(r.Versions[i-1], r.Versions[i]); d != "" && !slices.Contains(planned, d) {
				planned = append(planned, d)
			}
		}
	}
	l := &leg{run: r, Moves: slices.Contains(planned, way)}
	if trial := r.result.Rollback.Possible; way == reports.Back && !l.Moves && (trial == reports.Yes || trial == reports.No) {
		l.Trial = trial
	}
	if !l.Moves && l.Trial == "" && len(r.result.APIChanges) == 0 && (len(planned) > 0 || way == reports.Back) {
		return nil
	}
	// Without its steps, nothing tells the legs of a run apart, and all that it found counts against each.
	l.Begun = r.Ran() && (!l.Moves || len(steps) == 0)
	l.Finished, l.last = l.Begun && (len(steps) > 0 || r.Conclusive && r.Verdict != reports.Fail), len(steps) == 0
	current, own := cmp.Or(append(planned, reports.Up)...), map[int]bool{}
	for i, step := range steps {
		if current = cmp.Or(turned[i], current); current != way {
			continue
		}
		if turned[i] == way && !l.Begun && step.Outcome != reports.NotRun {
			l.Begun, l.Finished, l.firstMove = true, true, step.Number
		}
		own[step.Number], l.lastStep, l.last = true, step.Number, i == len(steps)-1
		l.Finished, l.Stopped = l.Finished && step.Outcome == reports.Done, l.Stopped || step.Outcome == reports.Refused
		l.outsideSkew = l.outsideSkew || len(step.Skew) > 0
	}
	l.partly = movesPartly(steps, way)
	for i, f := range r.result.Findings {
		if own[f.Step] || len(steps) == 0 && (l.Moves || way == reports.Up) {
			l.findings = append(l.findings, i)
		}
	}
	return l
}

func (l *leg) has(severity reports.Severity) bool {
	return slices.ContainsFunc(l.findings, func(i int) bool { return l.result.Findings[i].Severity == severity })
}

// Outcome is the verdict on the leg alone.
func (l *leg) Outcome() status {
	switch {
	case !l.Begun:
		return notRun
	case l.has(reports.Error):
		return status(reports.Fail)
	case !l.Conclusive || !l.Finished:
		return status(reports.Inconclusive)
	case l.has(reports.Warning) || l.Trial == reports.No:
		return status(reports.Warn)
	}
	return status(reports.Pass)
}

// Gap says why the leg holds no answer. It is empty if it holds one.
func (l *leg) Gap() string {
	switch outcome := l.Outcome(); {
	case outcome != notRun && outcome != status(reports.Inconclusive):
		return ""
	case l.Reason != "" || !l.Ran():
		return Line(cmp.Or(l.Reason, string(notRun)))
	}
	if worst := worstFirst(l.result.Findings); len(worst) > 0 && worst[0].Severity == reports.Error {
		return Line(fmt.Sprintf("the path ended early, at %s: %s", stepName(l.result, worst[0].Step), worst[0].Message))
	}
	return "the path was cut short"
}

// shownPastRuns is how much of a cell's history is shown.
const shownPastRuns = 7

type pastRunView struct {
	Status status
	Label  string
}

// Past gives the latest of the cell's earlier runs, oldest first.
func (r *run) Past() []pastRunView {
	return mapSlice(r.History[max(0, len(r.History)-shownPastRuns):], func(past reports.PastRun) pastRunView {
		was := statusOf(past.Verdict, past.Conclusive)
		return pastRunView{was, fmt.Sprintf("%s on %s, %s", was, path(past.Versions...), past.Started.UTC().Format(timeLayout))}
	})
}

// Description is the scenario's own.
func (r *run) Description() string { return r.result.Description }

// Regression reports whether the cell is worse than in the baseline.
func (r *run) Regression() bool { return r.Change != nil && r.Change.Regression }

// Outcome says in a line how a run ended, and on which way.
func Outcome(r *reports.Result) string {
	var parts []string
	for _, m := range movesOf(r) {
		if more := len(m.Causes) - 1; more > 0 {
			parts = append(parts, fmt.Sprintf("%s, %s and %d more", m.doing(), m.Causes[0].What(), more))
		} else if more == 0 {
			parts = append(parts, m.doing()+", "+m.Causes[0].What())
		}
	}
	if len(parts) == 0 || len(r.Versions) < 2 {
		return string(r.Verdict)
	}
	return fmt.Sprintf("%s: %s", r.Verdict, strings.Join(parts, "; "))
}

// movesOf arranges a run that stands alone, between its earliest and its latest version.
func movesOf(r *reports.Result) []*move {
	cell := reports.Cell{
		Key:      reports.Key{Scenario: r.Scenario, Variant: r.Variant, Backend: r.Backend},
		Versions: r.Versions, Verdict: r.Verdict, Conclusive: r.Conclusive, Started: r.Started,
	}
	if len(r.Versions) > 0 {
		cell.From, cell.To = slices.MinFunc(r.Versions, byVersion), slices.MaxFunc(r.Versions, byVersion)
	}
	return NewSite(&reports.Matrix{Cells: []reports.Cell{cell}}, []*reports.Result{r}).moves
}
