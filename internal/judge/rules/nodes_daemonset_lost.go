package rules

import (
	"cmp"
	"fmt"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var nodesDaemonSetLost = Rule{
	Name: "nodes/daemonset-lost", Severity: reports.Error,
	Headline: "a DaemonSet misses the new nodes",
	Summary:  "a DaemonSet does not run on the nodes that replace its own",
	Doc: `After a rollNodes step, each DaemonSet must have a pod on the successor of every node where it had one. The real controller and
scheduler decide. A DaemonSet that selects no node reports itself healthy, so nothing else would show the loss.`,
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
	},
}
