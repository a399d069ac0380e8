package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var nodesStranded = Rule{
	Name: "nodes/stranded", Severity: reports.Error,
	Headline: "pods have nowhere to run",
	Summary:  "a displaced pod has nowhere to run once the step is over",
	Doc: `A pod is displaced when its workload lost one from a node that was cordoned or removed, and has had fewer pods on nodes ever
since. Pods that were pending before, and those of DaemonSets, are not.

The real scheduler decides. Its refusal is final at once if every node is ruled out by something that will not pass: a cordon, a
volume's zone, a node selector, a taint, a spread constraint, anti-affinity or a lack of room. The finding then says which, and what
the new group would need. Any other pod is waited for until deadlines.settle, and reported in the scheduler's words.

In a rollNodes step, a pod that cannot be made again counts too. One that waits for a node only until the rollout has moved on
is a warning.`,
	Remedy: "Give the new group what the scheduler misses.",
	unit:   "pods",
	check: func(q *pass) {
		q.eachRollout(func(step int, rollout *evidence.Rollout) {
			for _, displaced := range rollout.Displaced {
				q.report(displacedByRollout(step, rollout, displaced))
			}
		})
		var stranded []displacement
		// A pod's cause can change from step to step. The latest is the one to act on.
		latest := map[string]displacement{}
		steps := q.answered(evidence.Settled, evidence.Journal)
		short := shortfalls{}
		for i, step := range steps {
			if i > 0 {
				short.follow(q.view(steps[i-1]), q.view(step), step.Cordoned())
			}
			for _, d := range displacements(q, step, short) {
				if why := d.pod.Unplaced; why == nil || len(why.Obstacles) == 0 && !why.Overdue {
					q.addGap(step.Number, "%s had no node, and might yet have got one", d.pod.ID)
					continue
				}
				stranded, latest[d.pod.UID] = append(stranded, d), d
			}
		}
		for _, d := range stranded {
			seen := latest[d.pod.UID].violation()
			seen.step = d.step
			q.report(seen)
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

// displacements returns those after a step, and drops the shortfalls that have ended.
func displacements(q *pass, now *evidence.Step, short shortfalls) []displacement {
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
	// A workload with no pod waiting wants no more than it has, as after a scaling down.
	maps.DeleteFunc(short, func(workload string, _ shortfall) bool { return waiting[workload] == nil })
	var found []displacement
	for _, workload := range workloads {
		missing, lost := short[workload].missing, short[workload].lost
		// The newest pods are the replacements.
		pods := slices.SortedFunc(slices.Values(waiting[workload]), func(a, b *evidence.Object) int {
			return cmp.Compare(b.Created, a.Created)
		})
		for _, pod := range slices.Backward(pods[:min(missing, len(pods))]) {
			found = append(found, displacement{now.Number, pod, formerNodes(pod, lost)})
		}
	}
	return found
}

// shortfalls holds, by a workload's UID, the pods that it lost with their nodes, and how many it has not made up for.
type shortfalls map[string]shortfall

type shortfall struct {
	missing int
	lost    []*evidence.Object
}

// follow takes in one step, given the nodes that were cordoned during it.
func (s shortfalls) follow(earlier, later *evidence.View, cordoned map[string]bool) {
	before, after := placed(earlier), placed(later)
	// A workload with no pod on a node may gain some, and so make up for earlier losses.
	for workload := range s {
		if _, known := before[workload]; !known {
			before[workload] = nil
		}
	}
	for workload, pods := range before {
		stayed := map[string]bool{}
		for _, pod := range after[workload] {
			stayed[pod.UID] = true
		}
		moved := slices.DeleteFunc(slices.Clone(pods), func(pod *evidence.Object) bool {
			node := later.Node(pod.Node)
			return stayed[pod.UID] || node != nil && !node.Cordoned && !cordoned[pod.Node]
		})
		short := s[workload]
		short.missing += min(len(pods)-len(after[workload]), len(moved))
		short.lost = append(short.lost, moved...)
		if s[workload] = short; short.missing <= 0 {
			delete(s, workload)
		}
	}
}

// placed returns, by a workload's UID, its active pods that have a node.
func placed(view *evidence.View) map[string][]*evidence.Object {
	pods := map[string][]*evidence.Object{}
	for _, pod := range view.Objects {
		if workload := view.Workload(pod); workload != nil && pod.Node != "" && active(pod) {
			pods[workload.UID] = append(pods[workload.UID], pod)
		}
	}
	return pods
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

func (d displacement) violation() violation {
	causes, needs, details := spellAll(d.pod.Unplaced.Obstacles)
	details = slices.Insert(details, 0, "displaced from "+list(d.from))
	seen := violation{
		lasting: true, object: d.pod.Reported(strings.Join(details, "; ")), output: d.pod.Unplaced.Words,
		message: "displaced pods still had no node at the settle deadline",
	}
	if len(causes) > 0 {
		seen.message = "displaced pods have nowhere to run, because of " + strings.Join(slices.Compact(causes), " and ")
		seen.remedy = "The new group needs " + strings.Join(needs, ", or ") + "."
	}
	return seen
}

func spellAll(obstacles []evidence.Obstacle) (causes, needs, details []string) {
	for _, obstacle := range obstacles {
		if obstacle.Need != "" && !slices.Contains(needs, obstacle.Need) {
			causes, needs = append(causes, obstacle.Cause), append(needs, obstacle.Need)
		}
		details = append(details, spell(obstacle))
	}
	return causes, needs, details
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
	return text + " rules out " + few(obstacle.Nodes)
}
