package observe

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

const (
	pageSize    = 500
	concurrency = 6
)

// member asks one apiserver for stored objects.
type member struct {
	client   *kube.Client
	patience time.Duration
	// stillStored reports whether etcd holds an object as the census found it.
	stillStored func(context.Context, *evidence.Object) (bool, error)

	mu     sync.Mutex
	server *evidence.Server
	bodies map[evidence.ID]*unstructured.Unstructured
}

// discover learns what a member serves. Discovery trails a start or a new CRD, so it waits for
// readiness and for every established CRD.
func (r *Reader) discover(ctx context.Context, number int, found *census.Census, patience time.Duration) (*member, error) {
	m := &member{client: r.Clients[number], patience: patience, bodies: map[evidence.ID]*unstructured.Unstructured{}}
	m.stillStored = func(ctx context.Context, object *evidence.Object) (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return found.Unchanged(ctx, r.Etcd, object.Key)
	}
	var definitions []*evidence.Definition
	for _, object := range found.Objects {
		if isDefinition(object.ID) && object.Deleting.IsZero() {
			definitions = append(definitions, census.DefinitionOf(census.Content(found.Values[object.Key])))
		}
	}
	err := kube.Await(ctx, patience, func(ctx context.Context) error {
		unready := m.client.Ready(ctx)
		server, err := m.client.Discover(ctx)
		if err != nil {
			return err
		}
		m.server = server
		if unready != nil {
			server.Undiscovered = append(server.Undiscovered, unservedGroups(server, found)...)
			return unready
		}
		for _, d := range definitions {
			if d.Served && server.Resource(d.Group, d.Kind) == nil {
				return fmt.Errorf("%s is not yet in discovery", d.Kind)
			}
		}
		return nil
	})
	if m.server == nil {
		return nil, err
	}
	m.server.Member, m.server.Unreadable = number, map[string]evidence.Quote{}
	m.server.Undiscovered = slices.Concat(m.server.Undiscovered, r.OmittedGroups)
	m.server.Resources = slices.Clone(m.server.Resources)
	return m, markEncryption(m.server, r.encryption[number])
}

// unservedGroups lists the groups of the stored objects that a server does not serve.
// One that is not ready may yet come to serve them.
func unservedGroups(server *evidence.Server, found *census.Census) []string {
	served, groups := evidence.State{Servers: []*evidence.Server{server}}.View(), map[string]bool{}
	for _, object := range found.Objects {
		if object.Kind != "" && served.Unserved(object) {
			groups[object.Group] = true
		}
	}
	return slices.Sorted(maps.Keys(groups))
}

// readAll lists every served resource that has stored objects. A list fails as a whole,
// so each object that it did not return is then asked for alone.
func (m *member) readAll(ctx context.Context, objects []*evidence.Object) error {
	stored := map[evidence.ID][]*evidence.Object{}
	for _, object := range objects {
		kind := evidence.ID{Group: object.Group, Kind: object.Kind}
		stored[kind] = append(stored[kind], object)
	}
	var workers errgroup.Group
	workers.SetLimit(concurrency)
	for i := range m.server.Resources {
		resource := &m.server.Resources[i]
		objects := stored[evidence.ID{Group: resource.Group, Kind: resource.Kind}]
		if len(objects) == 0 {
			continue
		}
		workers.Go(func() error {
			listed := m.list(ctx, resource)
			for _, object := range objects {
				if listed[object.ID] {
					continue
				}
				if err := m.get(ctx, resource, object); err != nil {
					return fmt.Errorf("get %s: %w", object.ID, err)
				}
			}
			return nil
		})
	}
	return workers.Wait()
}

// list is paged, since only that goes to etcd when the server's cache could not be filled.
func (m *member) list(ctx context.Context, resource *evidence.Resource) map[evidence.ID]bool {
	listed := map[evidence.ID]bool{}
	options := metav1.ListOptions{Limit: pageSize}
	if resource.Name() == "configmaps" { // The traffic makes thousands.
		options.FieldSelector = "metadata.namespace!=" + evidence.ProbeNamespace
	}
	for {
		limited, cancel := context.WithTimeout(ctx, m.patience)
		page, err := m.client.At(resource, resource.Versions[0], "").List(limited, options)
		cancel()
		if err != nil {
			return listed
		}
		for i := range page.Items {
			listed[m.keep(&page.Items[i])] = true
		}
		if options.Continue = page.GetContinue(); options.Continue == "" {
			return listed
		}
	}
}

// get notes the server's error if it cannot read the object, and fails if it gives no clear answer.
func (m *member) get(ctx context.Context, resource *evidence.Resource, object *evidence.Object) error {
	err := kube.Until(ctx, m.patience, func(ctx context.Context) error {
		body, err := m.client.At(resource, resource.Versions[0], object.Namespace).Get(ctx, object.Name, metav1.GetOptions{})
		if err == nil {
			m.keep(body)
		}
		return err
	}, func(err error) bool { return !kube.IsTransient(err) })
	switch {
	case err == nil:
		return nil
	case apierrors.IsNotFound(err):
		if stored, etcdErr := m.stillStored(ctx, object); !stored {
			return etcdErr
		}
		// A 404 that names no object is about the resource, and says nothing of whether this one can be read.
		if !kube.ErrorContains(err, strconv.Quote(object.Name)+" not found") {
			return err
		}
		err = fmt.Errorf("%w, %s %s", err, evidence.NotFoundAtKey, object.Key)
	case kube.IsSimulated(err):
		return kube.ErrSimulated
	// A server that is not yet ready has not read its roles either, and refuses before it looks at the object.
	case !kube.IsResponse(err), kube.IsTransient(err), apierrors.IsForbidden(err), apierrors.IsUnauthorized(err):
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.server.Unreadable[object.Key] = evidence.Quote(withoutContent(err.Error()))
	return nil
}

func (m *member) keep(body *unstructured.Unstructured) evidence.ID {
	id := kube.IDOf(body)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.bodies[id] = body
	return id
}

// withoutContent cuts a decoder's error where it begins to quote the stored bytes, which may be secret.
func withoutContent(message string) string {
	if i := strings.IndexAny(message, "{\n"); i >= 0 {
		return message[:i] + "…"
	}
	return message
}
