package rules

import (
	"maps"
	"slices"

	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var nodesSkew = Rule{
	Name: "nodes/skew", Severity: reports.Error,
	Headline: "kubelets leave the skew policy",
	Summary:  "a move takes a real cluster's kubelets out of the version skew policy",
	Doc: `In a copy, the rule holds the versions that the original's nodes report against each step's apiserver. A kubelet may be three
minors older, or two if it is below 1.25, and never newer. One that a downgrade leaves newer is a warning, since nodes go back first.

A scenario's own node groups are checked by its plan, before anything starts.`,
	Remedy:  "Upgrade these nodes before the control plane goes that far.",
	edition: evidence.WithControllers,
	unit:    "steps",
	check: func(q *pass) {
		for _, step := range q.observed() {
			if q.examined++; q.Original == nil || !q.has(step, evidence.API) {
				continue
			}
			for _, server := range step.Servers {
				if running, err := version.Parse(server.Version); err == nil {
					checkSkew(q, step.Number, running.Series())
				}
			}
		}
	},
}

func checkSkew(q *pass, step int, server version.Version) {
	for _, name := range slices.Sorted(maps.Keys(q.Original.Kubelets)) {
		kubelet, err := version.Parse(q.Original.Kubelets[name])
		node := reports.Object{APIVersion: "v1", Kind: "Node", Name: name}
		switch behind, limit := server.Minor-kubelet.Minor, version.KubeletLag(kubelet); {
		case err != nil:
		case behind > limit:
			q.state(step, node, "kubelets at %s are more than %d minors older than the apiserver", kubelet.Series(), limit)
		case behind < 0:
			seen := q.state(step, node, "kubelets at %s are newer than the apiserver", kubelet.Series())
			seen.severity, seen.remedy = reports.Warning, "Replace these nodes with older ones before the control plane goes back."
		}
	}
}
