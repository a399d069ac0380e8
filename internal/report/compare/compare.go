// Package compare tells what differs between findings, runs and matrices.
package compare

import (
	"fmt"
	"slices"
	"strings"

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

// Repeat is how a run compares with the one that it repeats.
type Repeat struct {
	// Recurred is Yes if the verdict is the same and every error and warning came again.
	Recurred reports.Possibility
	// Missing are the findings that did not, and Extra those that only the repeat has.
	Missing, Extra []reports.BriefFinding
	// Differences lists what else was not the same.
	Differences []string
}

// Runs compares a repeat with its original.
func Runs(original, repeat *reports.Result) Repeat {
	was, now := Brief(original.Findings), Brief(repeat.Findings)
	taken := len(repeat.Steps)
	shorter := taken < len(original.Steps)
	if shorter {
		// What is left behind shows only at the end of a path.
		was = slices.DeleteFunc(was, func(f reports.BriefFinding) bool { return f.Step > taken || f.Rule == "orphans/residue" })
	}
	r := Repeat{Recurred: reports.Yes, Missing: Subtract(was, now), Extra: Subtract(now, was)}
	switch {
	case !repeat.Conclusive:
		r.Recurred = reports.Unknown
	case len(r.Missing) > 0, !shorter && original.Conclusive && original.Verdict != repeat.Verdict:
		r.Recurred = reports.No
	}
	differs := func(what, was, now string) {
		if was != now {
			r.Differences = append(r.Differences, fmt.Sprintf("%s: %s, and was %s", what, now, was))
		}
	}
	if shorter {
		const cutShort = "this run ended after step %d of %d, so later findings were not looked for"
		r.Differences = append(r.Differences, fmt.Sprintf(cutShort, taken, len(original.Steps)))
	} else {
		differs("verdict", string(original.Verdict), string(repeat.Verdict))
		differs("Kubernetes", strings.Join(original.Versions, ", "), strings.Join(repeat.Versions, ", "))
		differs("etcd", strings.Join(original.Etcd, ", "), strings.Join(repeat.Etcd, ", "))
	}
	differs("backend", original.Backend, repeat.Backend)
	differs("platform", original.Platform, repeat.Platform)
	differs("Switchback", original.Switchback, repeat.Switchback)
	for _, then := range original.Binaries {
		sameRelease := func(b reports.Binary) bool { return b.Program == then.Program && b.Version == then.Version }
		if i := slices.IndexFunc(repeat.Binaries, sameRelease); i >= 0 && !slices.Contains(repeat.Binaries, then) {
			differs(then.Program+" "+then.Version, build(then), build(repeat.Binaries[i]))
		}
	}
	return r
}

func build(b reports.Binary) string { return fmt.Sprintf("%.19s from %s", b.Digest, b.Source) }
