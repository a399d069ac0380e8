package dryrun

import (
	"context"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
)

// manifestRecord is the last answer about one manifest.
type manifestRecord struct {
	// asked is the manifest, and modified the object's revision, at the time.
	asked    *unstructured.Unstructured
	modified int64

	applied  *evidence.DryRun
	creation []evidence.Problem
	driftRecord
}

func (m *manifestRecord) troubled() bool {
	return len(m.creation)+len(m.behind) > 0 || m.applied != nil && *m.applied != evidence.DryRun{}
}

// Manifests applies each wanted object's manifest again and creates it anew. It fills in the DryRun of the step's wanted objects.
func (r *Round) Manifests(ctx context.Context) (creations, drift evidence.Answers, err error) {
	var objects, due []*evidence.Object
	for _, object := range r.Reading.Objects {
		var manifest *unstructured.Unstructured
		if entry := r.entry(object); entry != nil {
			manifest = entry.Manifest
		} else if !r.ownManifest(object) {
			continue
		}
		if !r.live(object) {
			continue
		}
		if r.manifests[object.ID] == nil {
			r.manifests[object.ID] = &manifestRecord{}
		}
		record := r.manifests[object.ID]
		if objects = append(objects, object); r.outdated(object) || record.asked != manifest || record.modified != object.Modified {
			due, record.asked, record.modified = append(due, object), manifest, 0
		}
	}
	// What a release wants is asked about one by one, since objects that are alike can have manifests that are not.
	released := func(object *evidence.Object) bool { return r.entry(object) != nil && r.entry(object).Release != "" }
	others := slices.DeleteFunc(slices.Clone(due), released)
	due = slices.DeleteFunc(due, func(object *evidence.Object) bool { return !released(object) })
	if err = each(ctx, due, r.tryManifest); err == nil {
		err = r.sampled(ctx, evidence.DryRuns, others, func(ctx context.Context, object *evidence.Object) (bool, error) {
			err := r.tryManifest(ctx, object)
			return !r.manifests[object.ID].troubled(), err
		})
	}
	applied := map[string]*evidence.DryRun{}
	for _, object := range objects {
		record := r.manifests[object.ID]
		if err == nil {
			record.modified, applied[object.UID] = object.Modified, &evidence.DryRun{}
		}
		if record.applied != nil {
			applied[object.UID] = new(*record.applied)
		}
		creations.Problems = append(creations.Problems, r.public(object, record.creation)...)
		drift.Problems = append(drift.Problems, r.public(object, record.problems(object))...)
	}
	for i, wanted := range r.Step.Wanted {
		if r.Ledger.Find(evidence.IDOf(wanted.Object)) != nil {
			r.Step.Wanted[i].DryRun = applied[wanted.UID]
		}
	}
	drift.Problems = append(drift.Problems, r.notInstalled()...)
	creations.Asked, drift.Asked = len(objects), len(objects)
	return creations, drift, err
}

// ownManifest reports whether an object that has no manifest stands in for one: a custom object, or what people made in a copy.
func (r *Round) ownManifest(object *evidence.Object) bool {
	return r.definition(object) != nil || r.Copy && len(object.Owners) == 0 && !object.Expires && !object.ByAPIServer
}

// public takes out of the paths of a custom object's problems the names of items, which are values of the user's.
func (r *Round) public(object *evidence.Object, problems []evidence.Problem) []evidence.Problem {
	if len(problems) == 0 || problems[0].Fields == nil || r.definition(object) == nil {
		return problems
	}
	var fields []string
	for _, path := range problems[0].Fields {
		fields = append(fields, itemName.ReplaceAllString(path, "[*]"))
	}
	return atFields(object, problems[0].Cause, fields)
}

var itemName = regexp.MustCompile(`\[\w+=[^]]*]`)

// notInstalled lists the CRDs that an upgrade has added to a chart's crds folder, which Helm looks at only once.
func (r *Round) notInstalled() (problems []evidence.Problem) {
	for _, entry := range r.Ledger.Entries() {
		if entry.InHelmCRDs && entry.WholeAt == 0 && entry.UID == "" {
			problems = append(problems, evidence.Problem{Object: kube.Reported(entry.Manifest), Cause: evidence.NotInstalled})
		}
	}
	return problems
}

func (r *Round) entry(object *evidence.Object) *ledger.Entry {
	if entry := r.Ledger.Find(object.ID); entry != nil && entry.UID == object.UID {
		return entry
	}
	return nil
}

// definedByFixture reports whether an object's CRD is a fixture's. While fixtures are applied, such an object is not created anew:
// that has just been done, and an apiserver holds each creation up for two seconds while its CRD is new.
func (r *Round) definedByFixture(object *evidence.Object) bool {
	crd := r.definition(object)
	return crd != nil && r.Ledger.Find(kube.IDOf(crd)) != nil && r.Ledger.Find(kube.IDOf(crd)).Origin != ""
}

func (r *Round) tryManifest(ctx context.Context, object *evidence.Object) error {
	record, entry := r.manifests[object.ID], r.entry(object)
	answer, fresh := evidence.DryRun{}, freshObject{}
	create := !r.Contained || !r.definedByFixture(object)
	if record.applied = nil; create {
		record.creation = nil
	}
	for _, m := range r.askedAbout(object) {
		live := r.Reading.Bodies[m.number][object.ID]
		var manifest *unstructured.Unstructured
		var fields []ledger.Field
		switch {
		case entry != nil:
			manifest, fields = entry.Manifest, entry.Fields
		case live == nil:
			continue
		default:
			manifest = asManifest(live)
			fields = ledger.Leaves(content(manifest))
		}
		version := manifest.GroupVersionKind().Version
		if !slices.Contains(m.resource.Versions, version) {
			answer.VersionUnserved = true
			continue
		}
		client := m.At(m.resource, version, object.Namespace)
		var made *unstructured.Unstructured
		if create {
			var refusal, err error
			if made, refusal, err = createAnew(ctx, client, manifest); err != nil {
				return err
			} else if refusal != nil {
				record.creation = []evidence.Problem{refused(object, evidence.Refused, refusal)}
			} else if made != nil && record.creation == nil {
				record.creation = atFields(object, evidence.Dropped, missing(fields, made))
			}
		}
		if entry == nil {
			continue
		}
		applied, err := applyAgain(ctx, client, manifest, &answer)
		if err != nil {
			return err
		}
		fresh = freshObject{client: client, created: made, applied: applied}
	}
	record.applied = &answer
	return r.followDrift(ctx, object, &record.driftRecord, fresh)
}

func missing(fields []ledger.Field, object *unstructured.Unstructured) (paths []string) {
	has := ledger.Search(object.Object)
	for _, field := range fields {
		if !has.Has(field) {
			paths = append(paths, has.Where(field))
		}
	}
	return paths
}
