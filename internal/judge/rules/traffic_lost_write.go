package rules

import (
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var trafficLostWrite = Rule{
	Name: "traffic/lost-write", Severity: reports.Error,
	Headline: "acknowledged writes are lost",
	Summary:  "an acknowledged write is gone, or one unbroken watch skipped it",
	Doc: `Throughout the path Switchback creates ConfigMaps through the balancer and through each member, reads them back, and watches
them. Each write is acknowledged, refused or unknown, and only an acknowledged one is promised.

It must be in etcd after every later step, be found by every read that starts after it, be in every list at a later revision, and be
delivered by every watch that goes past its revision. Writes that the restore of an earlier snapshot gave up are reported apart, and
are no finding. A step in which some endpoint had no acknowledged write makes the run inconclusive.`,
	Remedy: "Check that all apiservers use one etcd cluster, and that no etcd member was started on old data.",
	unit:   "acknowledged writes",
	check: func(q *pass) {
		if q.Traffic == nil {
			q.addGap(1, "no traffic ran")
			return
		}
		type leg struct{ step, endpoint int }
		carried, watches := map[leg]bool{}, slices.Clone(q.Traffic.Watches)
		for i := range watches {
			watches[i].Seen = slices.Sorted(slices.Values(watches[i].Seen))
		}
		for _, write := range q.Traffic.Writes {
			if write.Answer != evidence.Acknowledged {
				continue
			}
			q.examined++
			carried[leg{write.Step, write.Endpoint}] = true
			if step, message := lossOf(write, watches); step > 0 && !q.GivenUp(write) {
				object := reports.Object{APIVersion: "v1", Kind: "ConfigMap", Namespace: evidence.ProbeNamespace, Name: write.Name}
				object.Detail = fmt.Sprintf("acknowledged by %s in step %d", endpointName(write.Endpoint), write.Step)
				q.event(step, object, "%s", message)
			}
		}
		for _, step := range q.having(evidence.Census) {
			for _, endpoint := range q.Traffic.Endpoints {
				if !carried[leg{step.Number, endpoint}] {
					q.addGap(step.Number, "too little traffic: no write was acknowledged by %s", endpointName(endpoint))
				}
			}
		}
		for _, endpoint := range q.Traffic.Endpoints {
			if !slices.ContainsFunc(q.Traffic.Watches, func(w evidence.Watch) bool {
				return w.Endpoint == endpoint && w.From > 0 &&
					len(w.Seen) > 0
			}) {
				q.addGap(len(q.observed()), "too little traffic: no watch through %s delivered anything", endpointName(endpoint))
			}
		}
	},
}

// lossOf returns the step in which a write was missed, and how. What each watch has seen must be sorted.
func lossOf(write evidence.Write, watches []evidence.Watch) (int, string) {
	switch {
	case write.GoneAt > 0:
		return write.GoneAt, "acknowledged writes are gone from etcd"
	case write.MissedAt > 0:
		return write.MissedAt, "reads did not find writes that had been acknowledged"
	}
	for _, watch := range watches {
		if write.Revision <= watch.From || watch.To < write.Revision {
			continue
		}
		if _, seen := slices.BinarySearch(watch.Seen, write.Revision); !seen {
			if watch.From == 0 {
				return watch.Step, "a list through " + endpointName(watch.Endpoint) + " lacked acknowledged writes"
			}
			return write.Step, "a watch through " + endpointName(watch.Endpoint) + " skipped acknowledged writes"
		}
	}
	return 0, ""
}

func endpointName(endpoint int) string {
	if endpoint == evidence.Balancer {
		return "the API"
	}
	return fmt.Sprintf("apiserver %d", endpoint)
}
