package observe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// Reading is the cluster at one moment. Only its State may be saved.
type Reading struct {
	evidence.State
	Census *census.Census
	// Incomplete says which members could not be asked, or not about everything.
	Incomplete error
	// bodies holds what each member returned, in its preferred versions.
	bodies map[int]map[evidence.ID]*unstructured.Unstructured
}

// Read takes a census, and asks every member for every object in it. It fails only if etcd cannot be read.
// Patience is how long to go on asking something that does not answer.
func (o *Observer) Read(ctx context.Context, patience time.Duration) (*Reading, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	found, err := census.Read(limited, o.Etcd, o.prefix)
	if err != nil {
		return nil, err
	}
	return o.ReadCensus(ctx, found, patience), nil
}

// ReadCensus asks every member for every object of a census, which it completes.
func (o *Observer) ReadCensus(ctx context.Context, found *census.Census, patience time.Duration) *Reading {
	members := o.Routes.Members()
	readers, failures := make([]*reader, len(members)), make([]error, len(members))
	each := func(work func(i int) error) {
		var workers sync.WaitGroup
		for i := range members {
			if failures[i] == nil {
				workers.Go(func() { failures[i] = work(i) })
			}
		}
		workers.Wait()
	}
	each(func(i int) (err error) {
		readers[i], err = o.discover(ctx, i+1, found, patience)
		return err
	})
	o.identify(found.Objects, readers)
	each(func(i int) error { return readers[i].readAll(ctx, found.Objects) })

	reading := &Reading{
		State:  evidence.State{Revision: found.Revision, Objects: found.Objects},
		Census: found, bodies: map[int]map[evidence.ID]*unstructured.Unstructured{},
	}
	for i, r := range readers {
		if failures[i] != nil {
			reading.Incomplete = errors.Join(reading.Incomplete, fmt.Errorf("apiserver %d: %w", i+1, failures[i]))
		}
		// What a member managed to say before it died still stands.
		if early := o.early[i+1]; failures[i] != nil && early != nil {
			reading.Servers = append(reading.Servers, early)
		} else if r != nil {
			reading.Servers, reading.bodies[i+1] = append(reading.Servers, r.server), r.bodies
		}
	}
	o.complete(reading)
	return reading
}

// identify names the objects whose bytes do not say what they are, and gives every object its resource.
func (o *Observer) identify(objects []*evidence.Object, readers []*reader) {
	var state evidence.State
	var resources []evidence.Resource
	for _, r := range readers {
		if r != nil {
			state.Servers, resources = append(state.Servers, r.server), append(resources, r.server.Resources...)
		}
	}
	view := state.View()
	resources = builtInFirst(resources, objects)
	for _, object := range objects {
		known := o.known[object.Key]
		switch {
		case object.Kind != "":
		case known != nil && known.Created == object.Created:
			object.ID, object.Version, object.Meta = known.ID, known.Version, known.Meta
			object.Overdue = false
		default:
			o.prefix.Identify(object, resources)
		}
		if serving := view.Serving(object.Group, object.Kind); len(serving) > 0 {
			object.Resource = serving[0].Name()
		} else if known != nil {
			object.Resource = known.Resource
		}
	}
}

// builtInFirst keeps a built-in resource's keys, which do not name its group, from being taken for those of a CRD with the same plural.
func builtInFirst(resources []evidence.Resource, objects []*evidence.Object) []evidence.Resource {
	defined := map[string]int{}
	for _, object := range objects {
		if _, name, is := strings.Cut(object.Key, "/apiextensions.k8s.io/customresourcedefinitions/"); is {
			defined[name] = 1
		}
	}
	slices.SortStableFunc(resources, func(a, b evidence.Resource) int { return defined[a.Name()] - defined[b.Name()] })
	return resources
}

// complete adds what only an apiserver can tell: each object's facts, and the metadata of encrypted ones.
func (o *Observer) complete(reading *Reading) {
	members := slices.Sorted(maps.Keys(reading.bodies))
	for _, server := range reading.Servers {
		for _, resource := range server.Resources {
			for _, version := range resource.Versions {
				o.served[schema.GroupVersionKind{Group: resource.Group, Version: version, Kind: resource.Kind}] = true
			}
		}
	}
	for _, object := range reading.Objects {
		known := o.known[object.Key]
		unlearnt := (object.Encoding == evidence.Encrypted || object.Modified <= o.journalFrom) && (known == nil || known.Modified != object.Modified)
		o.known[object.Key] = object
		for _, member := range members {
			body := reading.bodies[member][object.ID]
			if body == nil {
				continue
			}
			if unlearnt {
				o.hider.Learn(body)
			}
			if object.Encoding == evidence.Encrypted {
				object.Meta = census.MetaOf(body)
			}
			if object.UID == string(body.GetUID()) {
				object.Facts = factsOf(object.ID, body, o.salt)
				o.moves.annotate(object)
				if object.Replicas != nil {
					object.Replicas.Shortage = o.shortages[object.UID]
				}
				break
			}
		}
	}
}

// Shadow runs an action that restarts apiservers. Meanwhile it reads any that is alive but stays unready,
// since one that cannot read its data is often gone before the action gives up on it.
func (o *Observer) Shadow(ctx context.Context, action func() error) error {
	const interval = 5 * time.Second
	o.early = nil
	early := map[int]*evidence.Server{}
	ctx, stop := context.WithCancel(ctx)
	var shadow sync.WaitGroup
	shadow.Go(func() {
		unready := map[int]int{}
		for ticks := time.Tick(interval); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			for i, client := range o.Routes.Members() {
				if unready[i]++; !kube.IsResponse(client.Ready(ctx)) {
					unready[i] = 0
				}
				if unready[i] > 1 {
					o.readEarly(ctx, i+1, early)
				}
			}
		}
	})
	err := action()
	stop()
	shadow.Wait()
	if err != nil {
		o.early = early
	}
	return err
}

func (o *Observer) readEarly(ctx context.Context, member int, into map[int]*evidence.Server) {
	const patience = 5 * time.Second
	found, err := census.Read(ctx, o.Etcd, o.prefix)
	if err != nil {
		return
	}
	r, err := o.discover(ctx, member, found, patience)
	if err != nil {
		return
	}
	o.identify(found.Objects, []*reader{r})
	if err := r.readAll(ctx, found.Objects); err == nil || len(r.server.Unreadable) > 0 && into[member] == nil {
		into[member] = r.server
	}
}
