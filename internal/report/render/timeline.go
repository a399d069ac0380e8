package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/reports"
)

// timeline has a row for each step, and a lane for each component.
type timeline struct {
	Components []string
	// Workload is whether one was called.
	Workload bool
	Moments  []timelineStep
}

type timelineStep struct {
	reports.Step
	// Start, Length and Down are hundredths of the whole path's time.
	Start, Length, Down string
	Lanes               []lane
}

type lane struct {
	Versions []string
	Moved    bool
}

func newTimeline(r *reports.Result) timeline {
	t := timeline{Workload: r.Traffic != nil && r.Traffic.WorkloadRequests > 0}
	var total, elapsed float64
	for _, step := range r.Steps {
		total += step.Seconds
		for _, running := range step.Running {
			if !slices.Contains(t.Components, running.Component) {
				t.Components = append(t.Components, running.Component)
			}
		}
	}
	share := func(seconds float64) string { return fmt.Sprintf("%.2f", 100*seconds/cmp.Or(total, 1)) }
	before := map[string][]string{}
	for _, step := range r.Steps {
		down := max(step.APIDowntimeSeconds, step.WorkloadDowntimeSeconds)
		m := timelineStep{Step: step, Start: share(elapsed), Length: share(step.Seconds), Down: share(down)}
		for _, component := range t.Components {
			now := versionsOf(step, component)
			m.Lanes = append(m.Lanes, lane{now, now != nil && before[component] != nil && !slices.Equal(now, before[component])})
			before[component] = now
		}
		t.Moments, elapsed = append(t.Moments, m), elapsed+step.Seconds
	}
	return t
}

func versionsOf(step reports.Step, component string) []string {
	var versions []string
	for _, running := range step.Running {
		text := cmp.Or(running.Version, "no answer")
		if running.Count > 1 {
			text += fmt.Sprintf(" ×%d", running.Count)
		}
		if running.Component == component {
			versions = append(versions, text)
		}
	}
	slices.Sort(versions)
	return versions
}
