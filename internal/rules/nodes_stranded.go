package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var nodesStranded = Rule{
	Name: "nodes/stranded", Severity: reports.Error,
	Summary: "a displaced pod has nowhere to run once the step is over",
	Doc: `A pod is displaced when its workload lost one from a node that was cordoned or removed, and has had fewer pods on nodes ever since. Pods that were pending before, and those of DaemonSets, are not.

The real scheduler decides. Its refusal is final at once if every node is ruled out by something that will not pass: a cordon, a volume's zone, a node selector, a taint, a spread constraint, anti-affinity or a lack of room. The finding then says which, and what the new group would need. Any other pod is waited for until deadlines.settle, and reported in the scheduler's words.`,
	Remedy: "Give the new group what the scheduler misses.",
	unit:   "pods",
	check: func(q *inquiry) {
		var stranded []displacement
		// A pod's cause can change from step to step. The latest is the one to act on.
		latest := map[string]displacement{}
		steps := q.answered(evidence.Settled, evidence.Journal)
		for i, step := range steps {
			for _, d := range displacements(q, steps[:i+1]) {
				if why := d.pod.Unplaced; why == nil || len(why.Obstacles) == 0 && !why.Overdue {
					q.lack(step.Number, fmt.Sprintf("%s had no node, and might yet have got one", d.pod.ID))
					continue
				}
				stranded, latest[d.pod.UID] = append(stranded, d), d
			}
		}
		for _, d := range stranded {
			seen := latest[d.pod.UID].sighting()
			seen.step = d.step
			q.see(seen)
		}
	},
}

// displacement is a pod without a node, in place of one that had to leave its own.
type displacement struct {
	step int
	pod  *evidence.Object
	// from names the nodes that its workload left.
	from []string
}

// displacements returns those of the last of some steps.
func displacements(q *inquiry, steps []*evidence.Step) []displacement {
	now := steps[len(steps)-1]
	waiting := map[string][]*evidence.Object{}
	var workloads []string
	for _, pod := range now.Objects {
		workload := q.view(now).Workload(pod)
		if workload == nil || !active(pod) {
			continue
		}
		q.examined++
		if pod.Node == "" {
			if waiting[workload.UID] == nil {
				workloads = append(workloads, workload.UID)
			}
			waiting[workload.UID] = append(waiting[workload.UID], pod)
		}
	}
	var found []displacement
	for _, workload := range workloads {
		missing, lost := shortfall(q, steps, workload)
		// The newest pods are the replacements.
		pods := slices.SortedFunc(slices.Values(waiting[workload]), func(a, b *evidence.Object) int { return cmp.Compare(b.Created, a.Created) })
		for _, pod := range slices.Backward(pods[:min(missing, len(pods))]) {
			found = append(found, displacement{now.Number, pod, formerNodes(pod, lost)})
		}
	}
	return found
}

// shortfall returns how many of the pods that a workload lost with their nodes it has not made up for, and those it lost.
func shortfall(q *inquiry, steps []*evidence.Step, workload string) (missing int, lost []*evidence.Object) {
	for i := 1; i < len(steps); i++ {
		before, after := placed(q.view(steps[i-1]), workload), placed(q.view(steps[i]), workload)
		cordoned := steps[i].Cordoned()
		uprooted := slices.DeleteFunc(slices.Clone(before), func(pod *evidence.Object) bool {
			node := q.view(steps[i]).Node(pod.Node)
			stayed := slices.ContainsFunc(after, func(still *evidence.Object) bool { return still.UID == pod.UID })
			return stayed || node != nil && !node.Cordoned && !cordoned[pod.Node]
		})
		lost = append(lost, uprooted...)
		if missing += min(len(before)-len(after), len(uprooted)); missing <= 0 {
			missing, lost = 0, nil
		}
	}
	return missing, lost
}

func placed(view *evidence.View, workload string) []*evidence.Object {
	return slices.DeleteFunc(slices.Clone(view.Objects), func(pod *evidence.Object) bool {
		owner := view.Workload(pod)
		return owner == nil || owner.UID != workload || pod.Node == "" || !active(pod)
	})
}

func active(pod *evidence.Object) bool { return !pod.Finished && pod.Deleting.IsZero() }

// formerNodes names the node of the lost pod with the same name, or else those of all.
func formerNodes(pod *evidence.Object, lost []*evidence.Object) []string {
	var nodes []string
	for _, earlier := range slices.Backward(lost) {
		if earlier.Name == pod.Name {
			return []string{earlier.Node}
		}
		nodes = append(nodes, earlier.Node)
	}
	return slices.Compact(slices.Sorted(slices.Values(nodes)))
}

func (d displacement) sighting() sighting {
	var causes, needs []string
	details := []string{"displaced from " + some(d.from)}
	for _, obstacle := range d.pod.Unplaced.Obstacles {
		if obstacle.Need != "" && !slices.Contains(needs, obstacle.Need) {
			causes, needs = append(causes, obstacle.Cause), append(needs, obstacle.Need)
		}
		details = append(details, spell(obstacle))
	}
	seen := sighting{
		lasting: true, object: d.pod.Reported(strings.Join(details, "; ")), output: d.pod.Unplaced.Words,
		message: "displaced pods still had no node at the settle deadline",
	}
	if len(causes) > 0 {
		seen.message = "displaced pods have nowhere to run, because of " + strings.Join(slices.Compact(causes), " and ")
		seen.remedy = "The new group needs " + strings.Join(needs, ", or ") + "."
	}
	return seen
}

// spell gives "a volume in zone c (pv-1, of claim data) rules out new-1, new-2".
func spell(obstacle evidence.Obstacle) string {
	if len(obstacle.Nodes) == 0 {
		return cmp.Or(obstacle.Detail, obstacle.Cause)
	}
	text := obstacle.Cause
	if obstacle.Detail != "" {
		text += " (" + obstacle.Detail + ")"
	}
	return text + " rules out " + some(obstacle.Nodes)
}
