package observe

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/tidwall/gjson"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

const (
	pageSize    = "500"
	concurrency = 6
)

// member asks one apiserver for stored objects.
type member struct {
	client   *kube.Client
	patience time.Duration
	// stillStored reports whether etcd holds an object as the census found it.
	stillStored func(context.Context, *evidence.Object) (bool, error)

	// decoder is nil if it only matters whether the objects can be read.
	decoder *bodies

	mu     sync.Mutex
	server *evidence.Server
	bodies map[evidence.ID]*body
}

// discover learns what a member serves. Discovery trails a start or a new CRD, so it waits for
// readiness and for every established CRD.
func (r *Reader) discover(ctx context.Context, number int, found *census.Census, patience time.Duration) (*member, error) {
	m := &member{client: r.Clients[number], patience: patience, bodies: map[evidence.ID]*body{}}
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
	for next := ""; ; {
		request := m.client.GetJSON(resource, "").Param("limit", pageSize).Param("continue", next)
		if resource.Name() == "configmaps" { // The traffic makes thousands.
			request.Param("fieldSelector", "metadata.namespace!="+evidence.ProbeNamespace)
		}
		limited, cancel := context.WithTimeout(ctx, m.patience)
		page, err := request.Do(limited).Raw()
		cancel()
		if err != nil || !gjson.ValidBytes(page) {
			return listed
		}
		gjson.GetBytes(page, "items").ForEach(func(_, item gjson.Result) bool {
			id, err := m.keep(resource, item.Raw)
			listed[id] = err == nil
			return true
		})
		if next = gjson.GetBytes(page, "metadata.continue").Str; next == "" {
			return listed
		}
	}
}

// get notes the server's error if it cannot read the object, and fails if it gives no clear answer.
func (m *member) get(ctx context.Context, resource *evidence.Resource, object *evidence.Object) error {
	err := kube.Until(ctx, m.patience, func(ctx context.Context) error {
		answer := m.client.GetJSON(resource, object.Namespace).Name(object.Name).Do(ctx)
		text, err := answer.Raw()
		if err != nil {
			return answer.Error() // That has the server's own words.
		}
		_, err = m.keep(resource, string(text))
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

func (m *member) keep(resource *evidence.Resource, text string) (evidence.ID, error) {
	id := evidence.ID{Group: resource.Group, Kind: resource.Kind}
	if m.decoder == nil {
		metadata := gjson.Get(text, "metadata")
		id.Namespace, id.Name = strings.Clone(metadata.Get("namespace").Str), strings.Clone(metadata.Get("name").Str)
		return id, nil
	}
	body, err := m.decoder.decode(path.Join(resource.Group, resource.Versions[0]), resource.Kind, text)
	if err != nil {
		return id, err
	}
	id.Namespace, id.Name = body.GetNamespace(), body.GetName()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.bodies[id] = body
	return id, nil
}

// withoutContent cuts a decoder's error where it begins to quote the stored bytes, which may be secret.
func withoutContent(message string) string {
	if i := strings.IndexAny(message, "{\n"); i >= 0 {
		return message[:i] + "…"
	}
	return message
}
