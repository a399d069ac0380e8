package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var objectsUnwritable = Rule{
	Name: "objects/unwritable", Severity: reports.Error,
	Headline: "objects cannot be updated",
	Summary:  "a change to an existing object is refused; a warning when only its manifest's API version is no longer served",
	Doc: `What could be written before a step under test should be accepted after it. So, as a dry run through every member, each wanted
object's latest manifest is applied again with one annotation more, since a write that changes nothing skips much of validation. Every
object is also patched, and in the ways that its managed fields show: by server-side apply, and in its status. That is done as the
ServiceAccount that last wrote it, if one did. The rule also fires when a step's own update to a wanted object is refused, and when a
rewrite step is refused for any object.

A manifest whose kind is still served, but not in its API version, gives a warning, and so does a CRD that loses a status subresource
which was in use. The status of a finished Job gives a note. An object that one member accepts and another refuses counts even if it was
made that way. A manifest that is refused only for a field that this version hides is left to objects/field-lost. Events and the
apiservers' own objects are not tried.`,
	Remedy: "Change the manifest so that it is accepted, keeping any live value that cannot change; or migrate the object first.",
	unit:   "updates",
	check: func(q *pass) {
		for _, step := range q.observed() {
			if refusal := step.Refusal; refusal != nil && refusal.Update {
				q.examined++
				seen := q.event(step.Number, *refusal.Object, "%s", refusal.Message)
				seen.output, seen.remedy = refusal.Words, remedyFor(refusal.Words)
				seen.object.Detail = heldBy(step, *refusal.Object)
			}
			checkRewrite(q, step)
		}
		wanted := wantedIndex{}
		checkManifests(q, wanted)
		q.follow(evidence.Writes, func(s *evidence.Step) evidence.Answers { return s.Writes }, func(o onset) {
			manifest := wanted.at(o.step)[evidence.IDOf(o.Object)].DryRun
			if manifest == nil || manifest.Refusal == "" || manifest.Malformed {
				reportWrite(q, o)
			}
		})
	},
}

func reportWrite(q *pass, o onset) {
	seen := q.reportOnset(o, "any change to "+subject+" will be refused, even a label")
	seen.remedy = cmp.Or(remedyFor(o.Words),
		"Beforehand, correct the field that is named, on a version that still accepts the object.")
	switch o.Cause {
	case evidence.ApplyRefused:
		seen.message = "the next server-side apply of " + subject + " will be refused"
	case evidence.StatusRefused:
		seen.message = "the status of " + subject + " can no longer be written, so its controller will fail on it"
	case evidence.FinalStatusRefused:
		seen.message = "the status of " + subject + " can no longer be written, which does no harm to a Job that has finished"
		seen.severity = reports.Note
		seen.remedy = "No action is needed for these. Let running Jobs finish first, since one that is caught in this state cannot."
	case evidence.NoStatus:
		seen.message = "the CRD of " + subject + " has lost its status subresource, so a controller that writes to it gets 404"
		seen.severity, seen.remedy = reports.Warning, "Keep subresources.status in the CRD, unless this version's controller does without."
	default:
	}
	if o.split && seen.severity != reports.Note {
		seen.remedy += " Apiservers that differ disagreed on it, so use nothing new until all of them have moved."
	}
}

// heldBy names the objects of a CRD, which are what a change of its scope or versions would strand.
func heldBy(step *evidence.Step, crd reports.Object) string {
	var held []string
	for _, object := range step.Objects {
		if definitionOf(object).ID == evidence.IDOf(crd) {
			held = append(held, fmt.Sprintf("%s (stored as %s)", object.ID, object.Version))
		}
	}
	return phrase.Optional("it holds ", few(held))
}

// remedyFor is empty unless a refusal's words show that the manifest is not what needs mending.
func remedyFor(words evidence.Quote) string {
	says := func(phrase string) bool { return strings.Contains(string(words), phrase) }
	switch {
	case says("to an invalid group/version"):
		return "The object's metadata.managedFields name an API version that is gone. Before the CRD drops it, have each manager write " +
			`in a newer one, or clear them: kubectl patch KIND NAME --type merge -p '{"metadata":{"managedFields":[{}]}}'.`
	case says("status.storedVersions"):
		return "Keep that version in the CRD, if need be with served: false, until every object has been written in another, and it has " +
			"been taken out of status.storedVersions. To be able to roll back, serve a new version for one release before you store it."
	case says("spec.scope"):
		return "A CRD's scope cannot change. Give the resource another name, and have users move their objects to it."
	case says("failed calling webhook"):
		return "The webhook that is named cannot be reached. Bring its server back, or delete its configuration at the same time."
	case says("denied request"), says("denied the request"):
		return "The webhook or policy that is named forbids this. Change or remove it beforehand, " +
			"or bring the object in line with it."
	case says("is invalid: status."):
		return "The stored status no longer fits the schema. Have the old controller correct it beforehand, " +
			"or let the schema accept it."
	}
	return ""
}

// checkManifests follows the dry runs of the wanted objects' manifests. The first release made them only around moves.
func checkManifests(q *pass, wanted wantedIndex) {
	// began holds, by UID, the step since which a manifest has been refused.
	began := map[string]*evidence.Step{}
	for _, step := range q.observed() {
		if q.Edition < evidence.WithOutlook && !step.Moves || !q.has(step, evidence.Census, evidence.API, evidence.DryRuns) {
			continue
		}
		for _, w := range step.Wanted {
			if w.DryRun == nil || len(w.Missing) > 0 && w.DryRun.Undeclared {
				continue
			}
			q.examined++
			if w.DryRun.Refusal == "" {
				if delete(began, w.UID); w.DryRun.VersionUnserved {
					reportUnservedManifest(q, step, w)
				}
				continue
			}
			previous := q.Steps[max(0, step.Number-2)]
			was := wanted.at(previous)[evidence.IDOf(w.Object)]
			switch {
			case began[w.UID] != nil:
			case was.DryRun != nil && was.DryRun.Refusal != "" && !was.DryRun.Undeclared:
				began[w.UID] = previous
			case was.UID != "" && was.DryRun == nil && previous.Gaps[evidence.DryRuns] != "":
				q.addGap(step.Number, "%s is refused, and could not be tried before this step: %s", w.Object,
					previous.Gaps[evidence.DryRuns])
				continue
			default:
				began[w.UID] = step
			}
			reportRefusedManifest(q, step, began[w.UID], w, wanted)
		}
	}
}

func reportRefusedManifest(q *pass, step, first *evidence.Step, w evidence.Wanted, wanted wantedIndex) {
	o := onset{Problem: evidence.Problem{Object: w.Object, Words: w.DryRun.Refusal}, step: step, first: first}
	o.born = first.Number == 1 || q.view(q.Steps[first.Number-2]).Named(evidence.IDOf(w.Object)) == nil
	seen := q.reportOnset(o, "the next apply of the manifest of "+subject+" will be refused")
	seen.remedy = remedyFor(o.Words)
	// Its own tool has just got it accepted, in a way that is less strict about form.
	if then := wanted.at(first)[evidence.IDOf(w.Object)]; then.DryRun != nil && then.DryRun.Malformed && then.AppliedAt == first.Number {
		seen.preexisting, seen.message = true, "server-side apply refuses the manifest of "+subject+", though its own tool got it accepted"
	}
}

func reportUnservedManifest(q *pass, step *evidence.Step, w evidence.Wanted) {
	seen := q.state(step.Number, w.Object, "manifests name %s in %s, which is no longer served, so the next apply will fail", w.Kind,
		w.APIVersion)
	seen.severity, seen.remedy = reports.Warning, "Change the manifests to an API version that both releases serve, if there is one."
	seen.since = q.firstHeld(step, func(v *evidence.View) bool { return v.WithUID(w.UID) != nil && !servedByAll(v, w.Object) }).Number
}

func servedByAll(view *evidence.View, object reports.Object) bool {
	gvk := schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)
	return !slices.ContainsFunc(view.Serving(gvk.Group, gvk.Kind), func(r *evidence.Resource) bool {
		return !slices.Contains(r.Versions, gvk.Version)
	})
}

func checkRewrite(q *pass, step *evidence.Step) {
	if step.Rewrite == nil {
		return
	}
	q.examined += step.Rewrite.Tried
	neverWritable := map[evidence.ID]bool{}
	if first := q.Steps[0]; first != step && first.Rewrite != nil {
		for _, object := range first.Rewrite.Refused {
			neverWritable[evidence.IDOf(object)] = true
		}
		for _, problem := range first.Writes.Problems {
			if problem.Cause == evidence.Refused {
				neverWritable[evidence.IDOf(problem.Object)] = true
			}
		}
	}
	for _, object := range step.Rewrite.Refused {
		if !neverWritable[evidence.IDOf(object)] {
			seen := q.event(step.Number, object, "a %s is refused even an update that changes nothing", object.Kind)
			seen.remedy = "Correct the fields named, on a version that still accepts the object."
		}
	}
}
