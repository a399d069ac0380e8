package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/reports"
)

// This file holds the text that the terminal, Markdown and HTML share. Nothing here is escaped yet.

// Name gives "upgrade", or "ha-partial-rollback/two" for a variant.
func Name(scenario, variant string) string {
	if variant == "" {
		return scenario
	}
	return scenario + "/" + variant
}

// Duration gives "0.4s", "12s" or "3m5s".
func Duration(seconds float64) string {
	if seconds < 9.95 {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
}

func optionalDuration(seconds float64) string {
	if seconds == 0 {
		return ""
	}
	return Duration(seconds)
}

func path(versions ...string) string {
	return strings.Join(versions, " → ")
}

// Count gives "1 cell" or "2 cells".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// firstOf lists no more than limit items, and counts the rest.
func firstOf(items []string, limit int) []string {
	if len(items)-1 <= limit {
		return items
	}
	return append(slices.Clone(items[:limit]), fmt.Sprintf("and %d more", len(items)-limit))
}

// few is how many names fit inside a line.
const few = 3

func briefly(items []string) string {
	return strings.Join(firstOf(items, few), ", ")
}

func objectNames(objects []reports.Object) []string {
	return mapSlice(objects, func(o reports.Object) string {
		if o.Detail == "" {
			return o.String()
		}
		return o.String() + ": " + o.Detail
	})
}

// policy is empty for a path that leaves Kubernetes as it is.
func policy(versions []string, withinSkew, upstreamSupported bool) string {
	switch {
	case upstreamSupported && len(versions) < 2:
		return ""
	case upstreamSupported:
		return "Upstream supports this path."
	case withinSkew:
		return "Upstream does not support this path: it is within the version skew policy, but goes back."
	}
	return "Upstream does not support this path: it leaves the version skew policy."
}

// headline gives the versions of a run, or only the first if it failed before it could move.
func headline(r *reports.Result) string {
	if r.FailedInSetup {
		return "while setting up on " + path(r.Versions[:min(len(r.Versions), 1)]...)
	}
	return path(r.Versions...)
}

// standing says how a run ended, and what upstream makes of its path if that moves Kubernetes. It may be empty.
func standing(r *reports.Result) string {
	if r.FailedInSetup {
		return strings.TrimSpace(endingNote(r))
	}
	return strings.TrimSpace(endingNote(r) + policy(r.Versions, r.WithinSkew, r.UpstreamSupported))
}

// unexpected is empty for a scenario that expects nothing, whose findings speak for themselves.
func unexpected(r *reports.Result) []string {
	if r.NoExpectations {
		return nil
	}
	return r.Unexpected
}

// stepsLeft is empty for a path that reached its end.
func stepsLeft(r *reports.Result) string {
	for _, step := range r.Steps {
		if step.Outcome == reports.NotRun {
			return fmt.Sprintf("The path ended before step %d, so this says nothing of the rest. ", step.Number)
		}
	}
	return ""
}

// endingNote says how the run ended, where the verdict alone does not.
func endingNote(r *reports.Result) string {
	switch {
	case r.Interrupted:
		return "The run was interrupted. "
	case r.Failure != "":
		return "The environment failed. "
	case r.AsExpected && r.Verdict == reports.Fail &&
		slices.ContainsFunc(r.Findings, func(f reports.Finding) bool { return f.Accepted != "" }):
		return "Every error below is accepted or expected. " + stepsLeft(r)
	case r.AsExpected && r.Verdict == reports.Fail:
		return "The scenario expects every error below. "
	case r.FailedInSetup:
		return "The path ended before anything was upgraded, so this says nothing of the later steps. "
	}
	return ""
}

var severityOrder = []reports.Severity{reports.Error, reports.Warning, reports.Note}

func bySeverity(a, b reports.Finding) int {
	return cmp.Or(slices.Index(severityOrder, a.Severity)-slices.Index(severityOrder, b.Severity), a.Step-b.Step)
}

func worstFirst(findings []reports.Finding) []reports.Finding {
	return slices.SortedStableFunc(slices.Values(findings), bySeverity)
}

func stepName(r *reports.Result, number int) string {
	for _, step := range r.Steps {
		if step.Number == number {
			return fmt.Sprintf("step %d (%s)", number, step.Title)
		}
	}
	return fmt.Sprintf("step %d", number)
}

// origin is empty for the scenario's own findings.
func origin(f reports.Finding) string {
	switch f.Origin {
	case reports.FromKubernetes:
		return ", in Kubernetes itself"
	case reports.FromRelease:
		return ", in release " + f.Release
	}
	return ""
}

// when gives "at step 3 (upgrade to 1.34.3), gone after step 4, expected".
func when(r *reports.Result, f reports.Finding) string {
	text := "at " + stepName(r, f.Step) + origin(f)
	if f.Resolved {
		text += fmt.Sprintf(", gone after step %d", f.LastStep+1)
	}
	if f.Accepted != "" {
		text += ", accepted: " + f.Accepted
	} else if f.Expected {
		text += ", expected"
	}
	return text
}
