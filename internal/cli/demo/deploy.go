package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/restmapper"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/scenario/manifest"
)

const (
	tagKey  = "demo.switchback.test/tag"
	kindKey = "demo.switchback.test/kind"
)

// tagging is how one release of the deploy tool marks its objects, and finds them again.
type tagging struct {
	annotates, labels bool
	// byLabel lets the server filter. Otherwise the tool lists everything, and reads the annotations.
	byLabel bool
	// checksKind records each object's kind, and so tells it from an object that a controller copied its labels to.
	checksKind bool
}

// taggings move the tag from an annotation to a label.
var taggings = map[string]tagging{
	"v0":        {annotates: true},
	"v.A":       {annotates: true, labels: true},
	"v.B-naive": {labels: true, byLabel: true},
	"v.B":       {labels: true, byLabel: true, checksKind: true},
}

func (t tagging) mark(object *unstructured.Unstructured, tag string) {
	if t.annotates {
		object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{tagKey: tag}))
	}
	if t.labels {
		object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{tagKey: tag}))
	}
	if t.checksKind {
		object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{kindKey: object.GetKind()}))
	}
}

// owns reports whether the tool takes an object for its own.
func (t tagging) owns(object *unstructured.Unstructured, tag string) bool {
	annotated := object.GetAnnotations()[tagKey] == tag
	switch {
	case metav1.GetControllerOf(object) != nil:
		return false
	case !t.byLabel:
		return annotated
	}
	// What v.A made has no recorded kind, but has the annotation, which no controller copies.
	return object.GetLabels()[tagKey] == tag && (!t.checksKind || annotated || object.GetLabels()[kindKey] == object.GetKind())
}

func deployCommand() *cobra.Command {
	releases := strings.Join(slices.Sorted(maps.Keys(taggings)), ", ")
	command := &cobra.Command{
		Use:     "deploy FILE|DIR...",
		Short:   "Apply manifests, and delete the tagged objects that have left them",
		Example: "  switchback demo deploy --as v.A --tag shop manifests",
		Args:    cobra.MinimumNArgs(1),
	}
	release := command.Flags().String("as", os.Getenv("SWITCHBACK_RELEASE_VERSION"), "the release of the tool to act as: "+releases)
	tag := command.Flags().String("tag", os.Getenv("SWITCHBACK_RELEASE"), "what marks the objects of this deployment")
	collect := command.Flags().Bool("collect", true, "delete what has left the manifests")
	command.RunE = func(command *cobra.Command, paths []string) error {
		tagging, known := taggings[*release]
		if !known || *tag == "" {
			return fmt.Errorf("deploy needs --tag, and --as with one of %s", releases)
		}
		objects, err := read(paths)
		if err != nil {
			return err
		}
		config, namespace, err := connect("deploy/" + *release)
		if err != nil {
			return err
		}
		d := deployment{
			tagging: tagging, tag: *tag, namespace: namespace, out: command.OutOrStdout(), applied: map[types.UID]bool{},
			api: dynamic.NewForConfigOrDie(config), discovery: memory.NewMemCacheClient(discovery.NewDiscoveryClientForConfigOrDie(config)),
		}
		if err := d.apply(command.Context(), objects); err != nil || !*collect {
			return err
		}
		return d.collect(command.Context())
	}
	return command
}

func read(paths []string) ([]*unstructured.Unstructured, error) {
	var documents []*yamlfile.Node
	for _, path := range paths {
		files := []string{path}
		if inside, _ := filepath.Glob(filepath.Join(path, "*.yaml")); inside != nil {
			files = inside
		}
		for _, file := range files {
			content, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			parsed, err := yamlfile.Parse(file, content)
			if err != nil {
				return nil, err
			}
			documents = append(documents, parsed...)
		}
	}
	return manifest.Objects(documents...)
}

// deployment is one run of the tool.
type deployment struct {
	tagging
	tag, namespace string
	api            dynamic.Interface
	discovery      discovery.CachedDiscoveryInterface
	out            io.Writer
	applied        map[types.UID]bool
}

func (d *deployment) apply(ctx context.Context, objects []*unstructured.Unstructured) error {
	mapper := restmapper.NewDeferredDiscoveryRESTMapper(d.discovery)
	for _, object := range objects {
		gvk := object.GroupVersionKind()
		mapping, err := mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
		if err != nil {
			return err
		}
		if mapping.Scope == meta.RESTScopeRoot {
			object.SetNamespace("")
		} else if object.GetNamespace() == "" {
			object.SetNamespace(d.namespace)
		}
		d.mark(object, d.tag)
		live, err := d.api.Resource(mapping.Resource).Namespace(object.GetNamespace()).
			Apply(ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: "deploy", Force: true})
		if err != nil {
			return fmt.Errorf("apply %s %s: %w", gvk.Kind, object.GetName(), err)
		}
		d.applied[live.GetUID()] = true
		fmt.Fprintln(d.out, "applied", gvk.Kind, object.GetName())
	}
	return nil
}

// collect lists every resource first, since a deletion may set controllers off.
func (d *deployment) collect(ctx context.Context) error {
	offered, err := d.discovery.ServerPreferredResources()
	if err != nil {
		return err
	}
	deletable := discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, offered)
	resources, err := discovery.GroupVersionResources(deletable)
	if err != nil {
		return err
	}
	var options metav1.ListOptions
	if d.byLabel {
		options.LabelSelector = tagKey + "=" + d.tag
	}
	garbage := map[*unstructured.Unstructured]schema.GroupVersionResource{}
	for resource := range resources {
		list, err := d.api.Resource(resource).List(ctx, options)
		if err != nil {
			return fmt.Errorf("list %s: %w", resource.Resource, err)
		}
		for _, object := range list.Items {
			if d.owns(&object, d.tag) && !d.applied[object.GetUID()] {
				garbage[&object] = resource
			}
		}
	}
	for object, resource := range garbage {
		fmt.Fprintln(d.out, "deleting", object.GetKind(), object.GetName())
		failure := d.api.Resource(resource).Namespace(object.GetNamespace()).Delete(ctx, object.GetName(), metav1.DeleteOptions{})
		if !apierrors.IsNotFound(failure) {
			err = errors.Join(err, failure)
		}
	}
	return err
}
