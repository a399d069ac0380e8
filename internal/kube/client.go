// Package kube talks to one apiserver about objects of any kind, in any release.
package kube

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// IdleImage is what the pods of the fixtures run, and Switchback's own.
const IdleImage = "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"

// ErrUnserved means that the server does not offer a kind in an API version.
var ErrUnserved = errors.New("not served")

// Objects is the client of one resource.
type Objects = dynamic.ResourceInterface

// ListWatcher is the part of a typed client that follows a resource.
type ListWatcher[List runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (List, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Client leads to one member, or through the balancer.
type Client struct {
	kubernetes.Interface
	Dynamic dynamic.Interface
	// heads is answered with metadata alone.
	heads  metadata.Interface
	config *rest.Config

	mu sync.Mutex
	// resources is the last answer of discovery.
	resources []evidence.Resource
}

// New returns a client that is never throttled on this side, and shows in the audit log as the harness.
func New(config *rest.Config) (*Client, error) {
	config = rest.CopyConfig(config)
	config.UserAgent, config.QPS, config.WarningHandler = evidence.HarnessAgent, -1, rest.NoWarnings{}
	config.DisableCompression = true // It costs more time than it saves on one host.
	heads, headsErr := metadata.NewForConfig(config)
	typed, typedErr := kubernetes.NewForConfig(config)
	untyped, untypedErr := dynamic.NewForConfig(config)
	if err := errors.Join(headsErr, typedErr, untypedErr); err != nil {
		return nil, fmt.Errorf("make a client for %s: %w", config.Host, err)
	}
	return &Client{Interface: typed, Dynamic: untyped, heads: heads, config: config}, nil
}

// As returns a client that asks as someone else.
func (c *Client) As(user string, groups []string) (*Client, error) {
	config := rest.CopyConfig(c.config)
	config.Impersonate = rest.ImpersonationConfig{UserName: user, Groups: groups}
	return New(config)
}

// Clients holds a cluster's clients: the balancer's at evidence.Balancer, and then each member's at its number.
type Clients []*Client

// Connect makes a client for each way into a cluster.
func Connect(access clusters.Access) (Clients, error) {
	var clients Clients
	for _, config := range append([]*rest.Config{access.API}, access.Members...) {
		client, err := New(config)
		if err != nil {
			return nil, err
		}
		clients = append(clients, client)
	}
	return clients, nil
}

// Members leaves out the balancer.
func (c Clients) Members() []*Client { return c[1:] }

// Forget drops what the clients know of the API, which a step may have changed.
func (c Clients) Forget() {
	for _, client := range c {
		client.setResources(nil)
	}
}

func (c *Client) setResources(resources []evidence.Resource) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.resources = resources
}

// Find returns the resource that serves a kind in an API version, or ErrUnserved.
func (c *Client) Find(ctx context.Context, apiVersion, kind string) (*evidence.Resource, error) {
	gvk := schema.FromAPIVersionAndKind(apiVersion, kind)
	serves := func(r evidence.Resource) bool {
		return r.Kind == kind && r.Group == gvk.Group && slices.Contains(r.Versions, gvk.Version)
	}
	c.mu.Lock()
	resources := c.resources
	c.mu.Unlock()
	if !slices.ContainsFunc(resources, serves) {
		server, err := c.Discover(ctx)
		if err != nil {
			return nil, err
		}
		resources = server.Resources
	}
	if i := slices.IndexFunc(resources, serves); i >= 0 {
		return &resources[i], nil
	}
	return nil, fmt.Errorf("%s is %w in %s", kind, ErrUnserved, apiVersion)
}

// For returns the client of an object's resource, and corrects the object's namespace:
// a namespaced object without one is in "default", and a cluster-scoped one has none.
func (c *Client) For(ctx context.Context, object *unstructured.Unstructured) (Objects, error) {
	resource, err := c.Find(ctx, object.GetAPIVersion(), object.GetKind())
	if err != nil {
		return nil, err
	}
	if !resource.Namespaced {
		object.SetNamespace("")
	} else if object.GetNamespace() == "" {
		object.SetNamespace(metav1.NamespaceDefault)
	}
	return c.At(resource, object.GroupVersionKind().Version, object.GetNamespace()), nil
}

// At returns the client of a resource in one version and one namespace, or in all if that is empty.
func (c *Client) At(resource *evidence.Resource, version, namespace string) Objects {
	gvr := schema.GroupVersionResource{Group: resource.Group, Version: version, Resource: resource.Plural}
	return c.Dynamic.Resource(gvr).Namespace(namespace)
}

// GetJSON begins a request for a resource in its preferred version, whose answer the caller takes apart.
func (c *Client) GetJSON(resource *evidence.Resource, namespace string) *rest.Request {
	root := "/apis"
	if resource.Group == "" {
		root = "/api"
	}
	return c.CoreV1().RESTClient().Get().AbsPath(root, resource.Group, resource.Versions[0]).
		NamespaceIfScoped(namespace, namespace != "").Resource(resource.Plural).SetHeader("Accept", "application/json")
}

// HeadsAt is At for requests whose answers are not looked at. It spares both sides the encoding of whole objects.
func (c *Client) HeadsAt(resource *evidence.Resource, version, namespace string) metadata.ResourceInterface {
	gvr := schema.GroupVersionResource{Group: resource.Group, Version: version, Resource: resource.Plural}
	return c.heads.Resource(gvr).Namespace(namespace)
}

// Reported names an object for a finding.
func Reported(u *unstructured.Unstructured) reports.Object {
	return reports.Object{APIVersion: u.GetAPIVersion(), Kind: u.GetKind(), Namespace: u.GetNamespace(), Name: u.GetName()}
}

// IDOf is an object's identity.
func IDOf(object *unstructured.Unstructured) evidence.ID { return evidence.IDOf(Reported(object)) }

// Apply is a server-side apply that takes over the fields it names, and refuses unknown ones.
func Apply(ctx context.Context, client Objects, object *unstructured.Unstructured, dryRun ...string) (*unstructured.Unstructured, error) {
	options := metav1.ApplyOptions{FieldManager: evidence.HarnessAgent, Force: true, DryRun: dryRun}
	return client.Apply(ctx, object.GetName(), object, options)
}

// Revision reads a resource version as etcd's revision. It is 0 for a failed write, or where an aggregated API uses something else.
func Revision(object metav1.Common) int64 {
	revision, _ := strconv.ParseInt(object.GetResourceVersion(), 10, 64)
	return revision
}
