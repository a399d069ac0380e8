package rules

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var releasesCRDIncompatible = Rule{
	Name: "releases/crd-incompatible", Severity: reports.Error,
	Headline: "a CRD breaks objects",
	Summary:  "a new CRD prunes or blocks an object that the old one accepted; a warning if stored objects are unharmed",
	Doc: `For a release step with compareCRDs, an apiserver beside the cluster gets the previous version's CRDs and the new ones. Wherever a
schema may have become stricter, objects are made up that the old CRD accepts, and are offered to the new one. So a finding always
comes with an object that breaks, and a change that only accepts more is silent. A finding's objects are a kind's fields, each
with its path as its name.

It is an error if a value is pruned, or if a stored object can no longer be written at all. It is a warning if only a new object or a
change is refused, if a default is different, or if an API version is no longer served. The server itself refuses a change of scope,
and the removal of a version that is stored, which is left to objects/unwritable.

The search takes its values from the schemas and their rules, and tries up to 300 objects for each change, so it can miss a rule that
only a rare value breaks. A changed field for which no valid object was found is listed as not judged. Metadata and status are left out.`,
	Remedy: "Keep accepting such objects in this API version, and be stricter only in a new one. " +
		"If the change is meant, tell users to correct their objects before they upgrade.",
	unit: "steps",
	check: func(q *pass) {
		for _, step := range q.observed() {
			if !q.has(step, evidence.CRDs) {
				continue
			}
			if q.examined++; step.CRDs == nil {
				continue
			}
			reportBreaks(q, step)
			for _, what := range step.CRDs.Untried {
				q.notJudged(what, "the schema has changed there, and no valid object was found to try it with; give one of your own")
			}
		}
	},
}

// reportBreaks makes one finding of the breaks that have one kind and effect. Its objects are the kind's fields.
func reportBreaks(q *pass, step *evidence.Step) {
	type place struct {
		effect evidence.BreakEffect
		field  reports.Object
	}
	reported := map[place]*violation{}
	for _, b := range step.CRDs.Breaks {
		if b.Effect == evidence.VersionGone && showsUnserved(step, b) {
			continue
		}
		paths := b.Paths
		if len(paths) == 0 {
			paths = []string{"in " + b.APIVersion}
		}
		for i, path := range paths {
			at := place{b.Effect, reports.Object{APIVersion: b.APIVersion, Kind: b.Kind, Name: path}}
			if reported[at] == nil {
				reported[at] = q.report(breakViolation(step, b, at.field))
			}
			seen := reported[at]
			if seen.object.Detail = phrase.Join("; ", seen.object.Detail, string(b.Words)); i == 0 && b.Example != nil {
				seen.examples = append(seen.examples, b.Example)
			}
		}
	}
}

func breakViolation(step *evidence.Step, b evidence.Break, field reports.Object) violation {
	seen := violation{step: step.Number, object: field, source: fromRelease(step.Release), severity: severityOf(b)}
	seen.output = evidence.Quote(phrase.Optional("for example: ", compact(b.Example)))
	switch b.Effect {
	case evidence.FieldPruned:
		seen.message = "silently drops these fields, which the old one kept"
		seen.remedy = "Keep each field in the schema, marked as deprecated, until users have moved its value. Stored objects lose it for " +
			"good at their next write, and kubectl apply refuses manifests that have it."
	case evidence.WriteRefused:
		seen.message = "refuses every write to some stored objects, even a label"
	case evidence.CreateRefused:
		seen.message = "refuses values that the old one accepted, so such objects can no longer be created, restored or edited there"
	case evidence.UpdateRefused:
		seen.message = "refuses changes that the old one allowed"
		seen.output = evidence.Quote("for example, from: " + compact(b.Before) + "\nto: " + compact(b.Example))
	case evidence.DefaultChanged:
		seen.message = "has other defaults, so the same manifest now gives another object"
		seen.remedy = "Keep the default in this API version. If the change is meant, tell users to state the value that they rely on."
	case evidence.VersionGone:
		seen.message = "no longer serves an API version, so manifests that name it cannot be applied"
		seen.remedy = "Serve it, marked as deprecated, for one more release, or tell users to change their manifests before they upgrade."
	}
	seen.message = "the new CRD " + b.CRD + " " + seen.message
	return seen
}

func severityOf(b evidence.Break) reports.Severity {
	if b.Effect == evidence.FieldPruned || b.Effect == evidence.WriteRefused {
		return reports.Error
	}
	return reports.Warning
}

func compact(example json.RawMessage) string {
	var text bytes.Buffer
	_ = json.Compact(&text, example) // No value gives no text.
	return text.String()
}

// showsUnserved reports whether a wanted object shows that a version is gone, which objects/unwritable then reports.
func showsUnserved(step *evidence.Step, b evidence.Break) bool {
	return slices.ContainsFunc(step.Wanted, func(w evidence.Wanted) bool {
		return w.APIVersion == b.APIVersion && w.Kind == b.Kind && w.DryRun != nil && w.DryRun.VersionUnserved
	})
}

// repeatsBreak reports whether something is about a made-up object, and only about fields for which its release has a break that is
// at least as severe.
func repeatsBreak(q *pass, v *violation) bool {
	step := q.Steps[max(cmp.Or(v.since, v.step), 1)-1]
	if v.object.Detail == "" || !slices.ContainsFunc(step.Wanted, func(w evidence.Wanted) bool {
		return w.Generated && evidence.IDOf(w.Object) == evidence.IDOf(v.object)
	}) {
		return false
	}
	var breaks []evidence.Break
	// An upgrade that follows a rollback meets the same CRDs again.
	for _, compared := range q.Steps {
		if compared.CRDs != nil && compared.Release == step.Release {
			breaks = append(breaks, compared.CRDs.Breaks...)
		}
	}
	return !slices.ContainsFunc(fieldsIn(v.object.Detail), func(field string) bool {
		return !slices.ContainsFunc(breaks, func(b evidence.Break) bool {
			return b.Kind == v.object.Kind && severityOf(b).AtLeast(cmp.Or(v.severity, q.rule.Severity)) && breaksField(b, field)
		})
	})
}

// breaksField counts the parts of a pruned field, which go with it.
func breaksField(b evidence.Break, field string) bool {
	return slices.ContainsFunc(b.Paths, func(path string) bool {
		rest, below := strings.CutPrefix(field, itemOfList.ReplaceAllString(path, "[]"))
		return below && (rest == "" || b.Effect == evidence.FieldPruned && (rest[0] == '.' || rest[0] == '['))
	})
}

var (
	itemOfList = regexp.MustCompile(`\b(?:\[[^]]*])+`)
	// refusedField is the path with which each cause of an apiserver's refusal begins, for validation and for server-side apply.
	refusedField = regexp.MustCompile(`(?:^|[\s[])(?:\.(\w\S*): |(\w\S*): ` +
		`(?:(?:Invalid|Required|Unsupported|Duplicate) value|Forbidden|Too (?:long|many)))`)
)

// fieldsIn returns the paths in a refusal, or else those in a list of them.
func fieldsIn(detail string) (fields []string) {
	detail = itemOfList.ReplaceAllString(detail, "[]")
	for _, groups := range refusedField.FindAllStringSubmatch(detail, -1) {
		fields = append(fields, groups[1]+groups[2])
	}
	if fields == nil {
		return strings.Split(detail, ", ")
	}
	return fields
}
