package seed

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/snapshot"
	"github.com/switchback-k8s/switchback/internal/snapshot/export"
	"github.com/switchback-k8s/switchback/reports"
)

// loadObjects puts objects where an apiserver looks for them, as they were served. Creating them through the API instead
// would replace their UIDs, ages, status and addresses.
func loadObjects(o Options) (*Seed, error) {
	if o.EncryptionConfig != "" || o.Prefix != "" {
		return nil, snapshot.Refuse("%s holds objects as the API serves them, so it takes no encryption config and no etcd prefix",
			o.Snapshot)
	}
	e, err := export.Load(o.Snapshot)
	if err != nil {
		return nil, err
	}
	s := &Seed{Shown: e.Header}
	s.Prefix, s.Data, s.Facts.Calls = census.DefaultPrefix, map[string][]byte{}, e.Calls
	s.Summary.Source, s.Summary.Unjudged = reports.FromExport, e.Unjudged
	s.notJudged("the versions in which etcd holds the objects",
		"the API does not show them, so the copy stores each as the first version would; an etcd snapshot does")
	c := newContents(s.storable(e.Objects), e.Listed)
	if len(c.objects) == 0 {
		return nil, snapshot.Refuse("%s holds only objects whose CRDs it lacks: add the output of kubectl get crds", o.Snapshot)
	}
	if e.Kind == "" {
		s.Summary.Source = reports.FromDump
		s.describeDump(c)
	}
	c.makeConsistent(cmp.Or(e.Taken, c.newest()))
	s.noteHelmRecords(c)
	c.standIn()
	plurals := pluralsOf(e.Objects)
	for _, object := range c.objects {
		object.SetResourceVersion("")
		if s.Data[s.keyOf(object, plurals)], err = encode(object); err != nil {
			return nil, fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return s, nil
}

// encode gives protobuf for an object of a stable built-in API that has no field unknown to this build. Apiservers store it so, and
// it need not be written again. Anything else goes as JSON, which keeps every field of every release.
func encode(object *unstructured.Unstructured) ([]byte, error) {
	gvk := object.GroupVersionKind()
	typed, err := scheme.Scheme.New(gvk)
	if err == nil && !strings.Contains(gvk.Version, "alpha") && !strings.Contains(gvk.Version, "beta") &&
		runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, typed, true) == nil {
		return runtime.Encode(protobuf.NewSerializer(scheme.Scheme, scheme.Scheme), typed)
	}
	return json.Marshal(object.Object)
}

// pluralsOf returns the plural of each kind that a CRD defines.
func pluralsOf(objects []*unstructured.Unstructured) map[string]string {
	plurals := map[string]string{}
	for _, object := range objects {
		if export.KindOf(object) == "CustomResourceDefinition."+export.DefinitionsGroup {
			text := func(path ...string) string { return census.Field[string](object.Object["spec"], path...) }
			plurals[text("names", "kind")+"."+text("group")] = text("names", "plural")
		}
	}
	return plurals
}

// storable leaves out the objects of aggregated APIs and of missing CRDs, and the probes of a cluster that Switchback made.
func (s *Seed) storable(objects []*unstructured.Unstructured) (kept []*unstructured.Unstructured) {
	plurals, left := pluralsOf(objects), map[string]int{}
	for _, object := range objects {
		if (census.Path{Namespace: object.GetNamespace(), Name: object.GetName()}).IsProbe() {
			continue
		}
		if kind := export.KindOf(object); plurals[kind] != "" || export.IsBuiltIn(object.GroupVersionKind().Group) {
			kept = append(kept, object)
		} else {
			left[kind]++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(left)) {
		s.notJudged(fmt.Sprintf("%s (%d)", kind, left[kind]), "no CRD among the objects defines them")
	}
	return kept
}

func (s *Seed) keyOf(object *unstructured.Unstructured, plurals map[string]string) string {
	gvk := object.GroupVersionKind()
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	folder := census.Folder(resource.GroupResource())
	if plural := plurals[export.KindOf(object)]; plural != "" {
		folder = gvk.Group + "/" + plural
	} else if gvk.Group == export.DefinitionsGroup || gvk.Group == export.APIServicesGroup {
		folder = gvk.Group + "/" + resource.Resource
	}
	return s.root() + phrase.Join("/", folder, object.GetNamespace(), object.GetName())
}

// describeDump works out what an export would have stated. A dump cannot tell a kind that was left out from one without objects.
func (s *Seed) describeDump(c *contents) {
	for _, object := range c.objects {
		if api := object.GetAPIVersion(); export.IsBuiltIn(object.GroupVersionKind().Group) && !slices.Contains(s.Shown.Served, api) {
			s.Shown.Served = append(s.Shown.Served, api)
		}
	}
	for _, kind := range []string{
		"Namespace", "Node", "Pod", "Service", "PodDisruptionBudget.policy", "ServiceAccount", "ConfigMap", "Secret", "ResourceQuota",
		"ValidatingWebhookConfiguration.admissionregistration.k8s.io", "MutatingWebhookConfiguration.admissionregistration.k8s.io",
	} {
		if !c.kinds[kind] {
			s.notJudged(strings.Split(kind, ".")[0]+"s", "the dump has none; add them if the cluster has")
		}
	}
	s.notJudged("the cluster's feature gates", "a dump does not show them; give --feature-gates")
}

func (s *Seed) noteHelmRecords(c *contents) {
	unread := 0
	for _, object := range c.objects {
		if export.IsHelmRecord(object) && object.Object["data"] == nil {
			unread++
		}
	}
	if unread > 0 {
		s.notJudged(fmt.Sprintf("the manifests of Helm releases (%d)", unread),
			"their records are Secrets, which only --helm-releases reads")
	}
}
