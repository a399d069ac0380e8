package survey

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/openapi"
	"github.com/switchback-k8s/switchback/internal/scenario/fixture"
)

// Resource is one served version of a stored resource.
type Resource struct {
	APIVersion, Kind, Plural string
	Namespaced               bool
	// Main marks the version whose fields are surveyed: the preferred one, or the one that a CRD stores.
	Main bool
	// Schema is nil for a built-in resource until LoadSchemas, and in versions other than the main one.
	Schema *openapi.Schema
	// Template is where the search for a valid object starts.
	Template tree.Object
	// definition is the spec of a custom resource's CRD.
	definition string
}

// Custom reports whether a CRD defines the resource.
func (r *Resource) Custom() bool { return r.definition != "" }

func (r *Resource) root() string {
	if !strings.Contains(r.APIVersion, "/") {
		return "api/" + r.APIVersion
	}
	return "apis/" + r.APIVersion
}

// key is the same for two requests that must get the same answer from one server.
func (r *Resource) key(object tree.Object) string {
	text := tree.Text(object)
	if r == nil {
		text += "unserved"
	} else {
		text += r.definition
	}
	digest := sha256.Sum256([]byte(text))
	return base64.RawStdEncoding.EncodeToString(digest[:15])
}

// Definitions lists a cluster's CRDs, less those that are themselves generated objects.
func Definitions(ctx context.Context, client *kube.Client) (crds []unstructured.Unstructured, err error) {
	resource := &evidence.Resource{Group: "apiextensions.k8s.io", Plural: "customresourcedefinitions"}
	err = kube.Retry(ctx, func(ctx context.Context) error {
		list, err := client.At(resource, "v1", "").List(ctx, metav1.ListOptions{})
		if err == nil {
			crds = slices.DeleteFunc(list.Items, func(crd unstructured.Unstructured) bool { return fixture.IsGenerated(&crd) })
		}
		return err
	})
	return crds, err
}

// discover takes custom resources from their CRDs, since discovery and OpenAPI follow those only after a while.
func discover(ctx context.Context, client *kube.Client, namespace string) (resources []*Resource, err error) {
	var server *evidence.Server
	if err := kube.Retry(ctx, func(ctx context.Context) (err error) { server, err = client.Discover(ctx); return err }); err != nil {
		return nil, err
	}
	crds, err := Definitions(ctx, client)
	if err != nil {
		return nil, err
	}
	// An apiserver can be set to publish no storage hashes, so it is the verbs that tell what is stored.
	_, lists, err := client.Discovery().ServerGroupsAndResources()
	lists = discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"create", "watch"}}, lists)
	stored, _ := discovery.GroupVersionResources(lists) // After an error it is empty.
	if len(stored) == 0 {
		return nil, errors.Join(errors.New("discovery lists no stored resource"), err)
	}
	hashes := slices.ContainsFunc(server.Resources, func(r evidence.Resource) bool { return r.StorageHash != "" })
	for _, served := range server.Resources {
		custom := slices.ContainsFunc(crds, func(crd unstructured.Unstructured) bool { return crd.GetName() == served.Name() })
		_, isStored := stored[schema.GroupVersionResource{Group: served.Group, Version: served.Versions[0], Resource: served.Plural}]
		if !isStored || custom || !(fixture.Resource{Group: served.Group}).BuiltIn() {
			continue
		}
		for i, version := range served.Versions {
			resources = append(resources, &Resource{
				APIVersion: schema.GroupVersion{Group: served.Group, Version: version}.String(),
				Kind:       served.Kind, Plural: served.Plural, Namespaced: served.Namespaced,
				Main: i == 0 && (served.StorageHash != "" || !hashes), // Of two groups that share one storage, only the first has the hash.
			})
		}
	}
	for _, crd := range crds {
		custom, err := definedBy(crd.Object)
		if err != nil {
			return nil, err
		}
		resources = append(resources, custom...)
	}
	return resources, addTemplates(resources, namespace)
}

func definedBy(crd tree.Object) (resources []*Resource, err error) {
	text := func(value any, path ...string) string { s, _ := tree.Get(value, path).(string); return s }
	versions, _ := tree.Get(crd, tree.Path{"spec", "versions"}).([]any)
	main := 0
	for _, version := range versions {
		if tree.Get(version, tree.Path{"served"}) != true {
			continue
		}
		if tree.Get(version, tree.Path{"storage"}) == true {
			main = len(resources)
		}
		r := &Resource{
			APIVersion: text(crd, "spec", "group") + "/" + text(version, "name"), Kind: text(crd, "spec", "names", "kind"),
			Plural: text(crd, "spec", "names", "plural"), Namespaced: text(crd, "spec", "scope") == "Namespaced",
			definition: fmt.Sprintf("%x", sha256.Sum256([]byte(tree.Text(crd["spec"])))),
		}
		declared := tree.Text(tree.Get(version, tree.Path{"schema", "openAPIV3Schema"}))
		if r.Schema, err = openapi.ParseCustom([]byte(declared), r.Kind+"."+text(crd, "spec", "group")); err != nil {
			return nil, err
		}
		resources = append(resources, r)
	}
	if len(resources) > 0 {
		resources[main].Main = true
	}
	return resources, nil
}

func addTemplates(resources []*Resource, namespace string) error {
	sample, err := fixture.Samples(namespace)
	if err != nil {
		return err
	}
	for _, r := range resources {
		gvk := schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
		object, err := sample(fixture.Resource{
			Group: gvk.Group, Version: gvk.Version, Kind: r.Kind, Namespaced: r.Namespaced, Custom: r.Custom(),
		})
		if err != nil {
			return err
		}
		r.Template = object.Object
	}
	return nil
}

// LoadSchemas reads the OpenAPI of the built-in resources' main versions.
func (s *Server) LoadSchemas(ctx context.Context) error {
	documents := map[string]map[string]*openapi.Schema{}
	for _, r := range s.Resources {
		if !r.Main || r.Schema != nil {
			continue
		}
		if documents[r.APIVersion] == nil {
			var text []byte
			// An apiserver that has just started lacks the documents of some groups for a moment.
			err := kube.Await(ctx, schemaDeadline, func(ctx context.Context) (err error) {
				text, err = s.Client.Discovery().RESTClient().Get().AbsPath("/openapi/v3", r.root()).
					SetHeader("Accept", "application/json").DoRaw(ctx)
				return err
			})
			gvk := schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
			if s.published = append(s.published, text); err == nil {
				documents[r.APIVersion], err = openapi.Parse(text, gvk.Group, gvk.Version)
			}
			if err != nil {
				return fmt.Errorf("read /openapi/v3/%s: %w", r.root(), err)
			}
		}
		if r.Schema = documents[r.APIVersion][r.Kind]; r.Schema == nil {
			return fmt.Errorf("/openapi/v3/%s does not describe %s", r.root(), r.Kind)
		}
	}
	return nil
}

// Mentions reports whether the OpenAPI that has been read has a text anywhere.
func (s *Server) Mentions(text string) bool {
	return slices.ContainsFunc(s.published, func(document []byte) bool { return bytes.Contains(document, []byte(text)) })
}

// AwaitReady waits until admission has seen the stage, and each CRD is served. An answer from before that would be kept for good.
func (s *Server) AwaitReady(ctx context.Context) error {
	pod := tree.Object{"apiVersion": "v1", "kind": "Pod", "metadata": tree.Object{"name": fixture.SampleName}, "spec": tree.Object{
		"priorityClassName": s.namespace, "runtimeClassName": s.namespace,
	}}
	return kube.Await(ctx, schemaDeadline, func(ctx context.Context) error {
		if refusal := s.Create(ctx, pod, metav1.DryRunAll).Refusal; strings.Contains(refusal, "Class") {
			return fmt.Errorf("admission has not seen the fixture's classes: %s", refusal)
		}
		for _, r := range s.Resources {
			if !r.Custom() || !r.Main {
				continue
			}
			if err := s.request(http.MethodGet, r).Param("limit", "1").Do(ctx).Error(); apierrors.IsNotFound(err) {
				return fmt.Errorf("%s is not served in %s, though a CRD defines it: see the CRD's status", r.Kind, r.APIVersion)
			}
		}
		return s.Err()
	})
}
