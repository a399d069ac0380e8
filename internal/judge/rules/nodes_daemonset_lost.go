package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var nodesDaemonSetLost = Rule{
	Name: "nodes/daemonset-lost", Severity: reports.Error,
	Headline: "a DaemonSet loses nodes",
	Summary:  "a DaemonSet does not run on the nodes that replace its own; a warning if an upgrade takes it off some",
	Doc: `A DaemonSet that selects no node reports itself healthy, so nothing else would show the loss. The real controller and scheduler
decide. After a rollNodes step, each DaemonSet must have a pod on the successor of every node where it had one. When a node group is
removed for which another was added, each must run on some new node. That is a warning if it still runs elsewhere.

It is a warning too when an upgrade or a rollback takes a DaemonSet off nodes that stay, as a lost toleration does. Exempt are nodes
that another DaemonSet of its namespace takes over, and a DaemonSet whose custom resource has changed. One that still wants pods and
does not get them is left to workloads/unavailable.`,
	Remedy:  "See that its pods can be made, and that their selector and tolerations fit the pool's own labels and taints.",
	edition: evidence.WithControllers,
	unit:    "steps",
	check: func(q *pass) {
		q.eachRollout(func(step int, rollout *evidence.Rollout) {
			for _, lost := range rollout.DaemonSets {
				detail, remedy := handLabels(rollout, lost.Cause)
				set := lost.DaemonSet
				set.Detail = phrase.Join("; ", fmt.Sprintf("%d of its %d nodes", len(lost.Nodes), lost.Had),
					cmp.Or(detail, few(lost.Nodes)))
				seen := q.event(step, set, "%s does not run on new nodes%s", subject, phrase.Optional(", because of ", lost.Cause))
				seen.remedy, seen.output = remedy, lost.Words
			}
		})
		for _, step := range q.answered(evidence.Settled) {
			before := q.Steps[max(0, step.Number-2)]
			if before == step || before.Gaps[evidence.API]+step.Gaps[evidence.API]+step.Gaps[evidence.Settled] != "" {
				continue
			}
			if successors := q.successors(step); len(successors) > 0 {
				checkFollowed(q, before, step, successors)
			} else if q.upgrades(step) && q.mustPreserve(step) {
				checkStayed(q, before, step)
			}
		}
	},
}

// daemonNodes holds, for each DaemonSet, the nodes on which it has an active pod.
type daemonNodes map[evidence.ID]map[string]bool

func daemonNodesOf(view *evidence.View) daemonNodes {
	nodes := daemonNodes{}
	for _, pod := range view.Objects {
		if set := view.Controller(pod); pod.Is("", "Pod") && set != nil && set.Is("apps", "DaemonSet") && active(pod) && pod.Node != "" {
			if nodes[set.ID] == nil {
				nodes[set.ID] = map[string]bool{}
			}
			nodes[set.ID][pod.Node] = true
		}
	}
	return nodes
}

func (d daemonNodes) sorted(set evidence.ID) []string { return slices.Sorted(maps.Keys(d[set])) }

// contentDaemonSets returns those that have all the pods which they want.
func contentDaemonSets(step *evidence.Step) []*evidence.Object {
	return slices.DeleteFunc(slices.Clone(step.Objects), func(o *evidence.Object) bool {
		return !o.Is("apps", "DaemonSet") || !o.Deleting.IsZero() || o.Replicas == nil || o.Replicas.Ready < o.Replicas.Wanted
	})
}

func checkFollowed(q *pass, before, step *evidence.Step, successors []string) {
	had, has := daemonNodesOf(q.view(before)), daemonNodesOf(q.view(step))
	for _, set := range contentDaemonSets(step) {
		removed := slices.DeleteFunc(had.sorted(set.ID), func(node string) bool { return q.view(step).Node(node) != nil })
		if len(removed) == 0 || slices.ContainsFunc(successors, func(node string) bool { return has[set.ID][node] }) {
			continue
		}
		object := set.Reported("it ran on " + few(removed) + ", and does not select " + few(successors))
		if set.Replicas.Wanted == 0 {
			q.event(step.Number, object, "%s runs nowhere once its nodes are replaced", subject)
		} else {
			q.event(step.Number, object, "%s does not run on new nodes", subject).severity = reports.Warning
		}
	}
}

func checkStayed(q *pass, before, step *evidence.Step) {
	had, has := daemonNodesOf(q.view(before)), daemonNodesOf(q.view(step))
	takenOver := func(namespace, node string) bool {
		for other, nodes := range has {
			if other.Namespace == namespace && nodes[node] && !had[other][node] {
				return true
			}
		}
		return false
	}
	for _, set := range contentDaemonSets(step) {
		was := q.view(before).Named(set.ID)
		if was == nil || was.Replicas == nil || ownerRespecified(q, before, step, was) {
			continue
		}
		left := slices.DeleteFunc(had.sorted(set.ID), func(node string) bool {
			return has[set.ID][node] || q.view(step).Node(node) == nil || takenOver(set.Namespace, node)
		})
		// Unless a rolling update takes it, a pod stays on a node whose NoSchedule taint its DaemonSet has ceased to tolerate.
		lingering := max(0, len(has[set.ID])-int(set.Replicas.Wanted)) - max(0, len(had[set.ID])-int(was.Replicas.Wanted))
		detail := few(left)
		if lingering > 0 {
			detail = phrase.Join("; ", detail, "its old pods run on there, and none will be updated or made again")
		}
		if lost := len(left) + max(0, lingering); lost > 0 {
			object := set.Reported(fmt.Sprintf("%d of its %d nodes; %s", lost, len(had[set.ID]), detail))
			seen := q.event(step.Number, object, "%s no longer selects nodes that it ran on", subject)
			seen.severity = reports.Warning
			seen.remedy = "Keep its nodeSelector, affinity and tolerations, or give those nodes beforehand what the new ones ask for."
		}
	}
}
