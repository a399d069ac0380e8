package dryrun

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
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

// Manifests applies each wanted object's manifest again and creates it anew. In a copy, what people made stands in for its manifest.
// It fills in the DryRun of the step's wanted objects.
func (r *Round) Manifests(ctx context.Context) (creations, drift evidence.Answers, err error) {
	var objects, due []*evidence.Object
	for _, object := range r.Reading.Objects {
		var manifest *unstructured.Unstructured
		if entry := r.entry(object); entry != nil {
			manifest = entry.Manifest
		} else if !r.Copy || len(object.Owners) > 0 || object.Expires || object.ByAPIServer {
			continue
		}
		if !r.live(object) {
			continue
		}
		if r.manifests[object.ID] == nil {
			r.manifests[object.ID] = &manifestRecord{}
		}
		record := r.manifests[object.ID]
		if objects = append(objects, object); r.all || record.asked != manifest || record.modified != object.Modified {
			due, record.asked, record.modified = append(due, object), manifest, 0
		}
	}
	// What a release wants is asked about one by one, since objects that are alike can have manifests that are not.
	released := func(object *evidence.Object) bool { return r.entry(object) != nil && r.entry(object).Release != "" }
	others := slices.DeleteFunc(slices.Clone(due), released)
	due = slices.DeleteFunc(due, func(object *evidence.Object) bool { return !released(object) })
	if err = each(ctx, due, r.tryManifest); err == nil {
		err = r.sampled(ctx, others, func(ctx context.Context, object *evidence.Object) (bool, error) {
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
		creations.Problems = append(creations.Problems, record.creation...)
		drift.Problems = append(drift.Problems, record.problems(object)...)
	}
	for i, wanted := range r.Step.Wanted {
		if r.Ledger.Find(evidence.IDOf(wanted.Object)) != nil {
			r.Step.Wanted[i].DryRun = applied[wanted.UID]
		}
	}
	creations.Asked, drift.Asked = len(objects), len(objects)
	return creations, drift, err
}

func (r *Round) entry(object *evidence.Object) *ledger.Entry {
	if entry := r.Ledger.Find(object.ID); entry != nil && entry.UID == object.UID {
		return entry
	}
	return nil
}

func (r *Round) tryManifest(ctx context.Context, object *evidence.Object) error {
	record, entry := r.manifests[object.ID], r.entry(object)
	answer, fresh := evidence.DryRun{}, freshObject{}
	record.applied, record.creation = nil, nil
	for _, m := range r.serving(object.Group, object.Kind) {
		live := r.Reading.Bodies[m.number][object.ID]
		manifest, fields := live, []ledger.Field(nil)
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
		made, refusal, err := createAnew(ctx, client, manifest)
		if err != nil {
			return err
		}
		if refusal != nil {
			record.creation = []evidence.Problem{refused(object, evidence.Refused, refusal)}
		} else if made != nil && record.creation == nil {
			record.creation = atFields(object, evidence.Dropped, missing(fields, made))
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

// applyAgain notes a refusal in answer, or returns what the object would become.
func applyAgain(
	ctx context.Context, client kube.Objects, manifest *unstructured.Unstructured, answer *evidence.DryRun,
) (applied *unstructured.Unstructured, err error) {
	changed, annotations := manifest.DeepCopy(), map[string]any{probeAnnotation: "true"}
	for key, value := range census.Field[map[string]any](manifest.Object, "metadata", "annotations") {
		annotations[key] = value
	}
	census.Field[map[string]any](changed.Object, "metadata")["annotations"] = annotations
	refusal, err := ask(ctx, func(ctx context.Context) (err error) {
		applied, err = kube.Apply(ctx, client, changed, metav1.DryRunAll)
		return err
	})
	if refusal != nil {
		answer.Refusal = evidence.Quote(kube.Message(refusal))
		answer.Undeclared = kube.ErrorContains(refusal, evidence.UndeclaredField)
		answer.Malformed = kube.ErrorContains(refusal, "failed to create typed patch object")
	}
	return applied, err
}

// createAnew needs a free name to get an object back, so it tries one of the same form first. Some kinds tie the name to the content.
// Under its own name, a manifest that is fine gets as far as colliding with the object itself.
func createAnew(ctx context.Context, client kube.Objects, manifest *unstructured.Unstructured) (made *unstructured.Unstructured, refusal, err error) {
	sent := manifest.DeepCopy()
	if kube.IDOf(sent).Is("", "Service") {
		unstructured.RemoveNestedField(sent.Object, "spec", "healthCheckNodePort")
		for _, port := range census.Field[[]any](sent.Object, "spec", "ports") {
			if fields, ok := port.(map[string]any); ok {
				delete(fields, "nodePort")
			}
		}
	}
	for _, name := range []string{otherName(manifest.GetName()), manifest.GetName()} {
		sent.SetName(name)
		refusal, err = ask(ctx, func(ctx context.Context) (err error) {
			made, err = client.Create(ctx, sent, metav1.CreateOptions{DryRun: dryRun, FieldValidation: metav1.FieldValidationIgnore})
			return err
		})
		if refusal == nil {
			return made, nil, err
		}
	}
	if apierrors.IsAlreadyExists(refusal) || overQuota(refusal) || kube.ErrorContains(refusal, "is already marked as default") {
		return nil, nil, nil
	}
	return nil, refusal, nil
}

// otherName changes a name's last letter.
func otherName(name string) string {
	i := strings.LastIndexFunc(name, func(r rune) bool { return 'a' <= r && r <= 'z' })
	switch {
	case i < 0:
		return name + "q"
	case name[i] == 'q':
		return name[:i] + "x" + name[i+1:]
	}
	return name[:i] + "q" + name[i+1:]
}

// content is an object less its status, and less the metadata that a server keeps.
func content(object *unstructured.Unstructured) map[string]any {
	fields := map[string]any{}
	for key, value := range object.Object {
		if key != "status" && key != "apiVersion" && key != "kind" {
			fields[key] = value
		}
	}
	fields["metadata"] = labelsAndAnnotations(object)
	return fields
}

// asManifest is a live object as a restore would send it.
func asManifest(live *unstructured.Unstructured) *unstructured.Unstructured {
	manifest := &unstructured.Unstructured{Object: content(live)}
	manifest.SetGroupVersionKind(live.GroupVersionKind())
	manifest.SetNamespace(live.GetNamespace())
	manifest.SetName(live.GetName())
	return manifest
}
