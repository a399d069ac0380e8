// Package compare tells what differs between findings, runs and matrices.
package compare

import (
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/reports"
)

// Brief leaves out the remedies, the output and the details of objects.
func Brief(findings []reports.Finding) []reports.BriefFinding {
	brief := []reports.BriefFinding{}
	for _, f := range findings {
		objects := append([]reports.Object{}, f.Objects...)
		for i := range objects {
			objects[i].Detail = ""
		}
		brief = append(brief, reports.BriefFinding{
			Rule: f.Rule, Severity: f.Severity, Origin: f.Origin, Step: f.Step, Resolved: f.Resolved, Message: f.Message, Objects: objects,
		})
	}
	return brief
}

// findingKey is what a finding says of one object, in a form that is the same in every run.
func findingKey(f reports.BriefFinding, object reports.Object) string {
	return fmt.Sprint(f.Rule, " ", f.Step, " ", rules.Identity(object))
}

// severities has the worst severity of each findingKey. Notes bear on no verdict, and have none.
func severities(findings []reports.BriefFinding) map[string]reports.Severity {
	all := map[string]reports.Severity{}
	for _, f := range findings {
		for _, object := range subjects(f) {
			if key := findingKey(f, object); f.Severity != reports.Note && all[key] != reports.Error {
				all[key] = f.Severity
			}
		}
	}
	return all
}

// subjects gives a finding that has no objects a blank one.
func subjects(f reports.BriefFinding) []reports.Object {
	if len(f.Objects) == 0 {
		return []reports.Object{{}}
	}
	return f.Objects
}

// Subtract returns the errors and warnings that others lacks, or has only as warnings, each with just the objects concerned.
func Subtract(findings, others []reports.BriefFinding) []reports.BriefFinding {
	known := severities(others)
	var extra []reports.BriefFinding
	for _, f := range findings {
		isKnown := func(object reports.Object) bool {
			severity := known[findingKey(f, object)]
			return severity == reports.Error || severity == f.Severity
		}
		if f.Severity != reports.Note && slices.ContainsFunc(subjects(f), func(object reports.Object) bool { return !isKnown(object) }) {
			f.Objects = slices.DeleteFunc(slices.Clone(f.Objects), isKnown)
			extra = append(extra, f)
		}
	}
	return extra
}

// Occurs reports whether findings says of at least one of a finding's objects what that finding does.
func Occurs(f reports.BriefFinding, findings []reports.BriefFinding) bool {
	missing := Subtract([]reports.BriefFinding{f}, findings)
	return len(missing) == 0 || len(missing[0].Objects) < len(f.Objects)
}
