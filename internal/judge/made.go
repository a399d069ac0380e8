package judge

import (
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// addMadeOn says of each error and warning on which version its objects were made, which often tells whom it concerns.
// A copy's objects were made before its path began, on versions that nobody knows.
func addMadeOn(result *reports.Result, run *evidence.Run) {
	if len(run.Versions) < 2 || run.Snapshot != nil || len(result.Findings) == 0 {
		return
	}
	madeOn := firstVersions(run)
	type namedBy struct {
		rule string
		id   evidence.ID
	}
	named := map[namedBy]bool{}
	for _, f := range result.Findings {
		for _, object := range f.Objects {
			named[namedBy{f.Rule, evidence.IDOf(object)}] = true
		}
	}
	for i, f := range result.Findings {
		versions, kinds := map[string]bool{}, map[evidence.ID]bool{}
		for _, object := range f.Objects {
			id := evidence.IDOf(object)
			versions[madeOn[id]], kinds[evidence.ID{Group: id.Group, Kind: id.Kind}] = true, true
		}
		if f.Severity == reports.Note || len(versions) != 1 || versions[""] || f.Step < 1 || f.Step > len(run.Steps) {
			continue
		}
		result.Findings[i].MadeOn = madeOn[evidence.IDOf(f.Objects[0])]
		for _, other := range run.Steps[f.Step-1].Objects {
			alike := kinds[evidence.ID{Group: other.Group, Kind: other.Kind}]
			if alike && !versions[madeOn[other.ID]] && !named[namedBy{f.Rule, other.ID}] {
				result.Findings[i].Spared++
			}
		}
	}
}

// firstVersions gives, for each object, the newest apiserver that ran after the first step that had it.
func firstVersions(run *evidence.Run) map[evidence.ID]string {
	first := map[evidence.ID]string{}
	for _, step := range run.Steps {
		var running []version.Version
		for _, process := range step.Processes {
			if v, err := version.Parse(process.Version()); err == nil && strings.HasPrefix(process.Name, "apiserver") {
				running = append(running, v)
			}
		}
		newest := ""
		if len(running) > 0 {
			newest = slices.MaxFunc(running, version.Version.Compare).String()
		}
		for _, object := range step.Objects {
			if _, known := first[object.ID]; !known {
				first[object.ID] = newest
			}
		}
	}
	return first
}
