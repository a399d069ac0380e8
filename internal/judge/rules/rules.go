// Package rules holds the checks. Each is a documented value, and a pure function of a run's evidence.
// No rule knows a scenario, a fixture or a particular bug.
package rules

import (
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// Rule is one check. Its texts serve both `switchback explain` and the rule reference.
type Rule struct {
	Name     string
	Severity reports.Severity
	// Headline says in a few words what happens, for a cell of a matrix.
	Headline string
	// Summary says in one line what a finding means.
	Summary string
	// Doc gives the guarantee that the rule checks, how it does so, and what it leaves alone. Blank lines part its paragraphs.
	Doc string
	// Remedy is the advice that its findings carry, unless one has better.
	Remedy string
	// Blocks is whether an error of this rule can explain why other evidence is missing from then on.
	Blocks bool

	// edition is the first of the evidence that has what it needs.
	edition int
	// unit is what the rule counts as examined.
	unit  string
	check func(*pass)
}

// Paragraphs returns those of Doc, each as one line.
func (r Rule) Paragraphs() (paragraphs []string) {
	for paragraph := range strings.SplitSeq(r.Doc, "\n\n") {
		paragraphs = append(paragraphs, strings.ReplaceAll(paragraph, "\n", " "))
	}
	return paragraphs
}

// All returns every rule, in the order of the reference.
func All() []Rule {
	return []Rule{
		healthStart, healthVersion, healthCanary, healthStep,
		storageUndecodable, storageUnserved, storageNoNamespace, storageCRDVersions, storageStale, storageDisagreement,
		orphansResidue, orphansOwner, orphansFinalizer, orphansReference, orphansNode,
		objectsDeleted, objectsFieldLost, objectsUnwritable, objectsUncreatable, objectsDrifted, objectsDisconnected,
		objectsRestarted, objectsFlapping,
		workloadsUnavailable, workloadsNextPod,
		servicesNoEndpoints, servicesAddress,
		accessToken, accessDenied, accessRemovedAPI,
		releasesDataLost, releasesCredentialChanged, releasesCapacityDipped, releasesCRDIncompatible,
		nodesDrainBlocked, nodesStranded, nodesServiceDown, nodesWebhookDown, nodesDataLost, nodesDaemonSetLost, nodesSkew,
		trafficLostWrite, trafficOutage,
	}
}

// Names returns the names of All.
func Names() []string {
	var names []string
	for _, rule := range All() {
		names = append(names, rule.Name)
	}
	return names
}

// Outcome is what one rule made of a run.
type Outcome struct {
	Findings []reports.Finding
	// Preexisting is what was wrong, and that no step under test brought about.
	Preexisting []reports.Finding
	// Unjudged is what it could say nothing of though no evidence is missing.
	Unjudged []reports.Unjudged
	// Newer is whether the run is from before the rule, which then has not looked at it.
	Newer bool
	// Examined counts what it looked at, in Unit.
	Examined int
	Unit     string
	Gaps     []Gap
	// FreshRoles holds the manifests that a remedy refers to as reports.FreshRolesFile.
	FreshRoles string
}

// Gap is evidence that a rule needed after a step, and did not have.
type Gap struct {
	Step int
	Why  string
}

// Judge applies the rule.
func (r Rule) Judge(run *evidence.Run) Outcome {
	if run.Edition < r.edition {
		return Outcome{Newer: true, Unit: r.unit}
	}
	q := newPass(run, r)
	r.check(q)
	q.violations = slices.DeleteFunc(q.violations, func(v *violation) bool { return repeatsBreak(q, v) })
	return Outcome{
		Findings: q.findings(false), Preexisting: q.findings(true), Unjudged: q.unjudged,
		Examined: q.examined, Unit: r.unit, Gaps: q.gaps, FreshRoles: q.freshRoles,
	}
}
