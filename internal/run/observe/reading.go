package observe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// Reading is the cluster at one moment. Only its State may be saved.
type Reading struct {
	evidence.State
	Census *census.Census
	// Incomplete says which members could not be asked, or not about everything.
	Incomplete error
	// Bodies holds what each member returned, in its preferred versions. Their managed fields name only the managers.
	Bodies map[int]map[evidence.ID]*unstructured.Unstructured
}

// Returned reports whether some member returned an object. Only then does it have facts.
func (r *Reading) Returned(object *evidence.Object) bool {
	return r.Body(object) != nil
}

// Body returns an object as the first member that could read it did, or nil. Callers leave it unchanged.
func (r *Reading) Body(object *evidence.Object) *unstructured.Unstructured {
	for _, server := range r.Servers {
		if body := r.Bodies[server.Member][object.ID]; body != nil && string(body.GetUID()) == object.UID {
			return body
		}
	}
	return nil
}

// Read takes a census, and asks every member for every object in it. It fails only if etcd cannot be read.
// Patience is how long to go on asking something that does not answer.
func (r *Reader) Read(ctx context.Context, patience time.Duration) (*Reading, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	found, err := census.Read(limited, r.Etcd, r.prefix)
	if err != nil {
		return nil, err
	}
	r.bodies.begin()
	reading, members := r.ask(ctx, found, patience, &r.bodies)
	r.complete(reading, members)
	return reading, nil
}

// Readable finds which objects of a census each member can read. The reading has neither bodies nor facts.
func (r *Reader) Readable(ctx context.Context, found *census.Census, patience time.Duration) *Reading {
	reading, _ := r.ask(ctx, found, patience, nil)
	return reading
}

// ask asks every member for every object of a census, which it completes. It also returns the members that answered.
func (r *Reader) ask(ctx context.Context, found *census.Census, patience time.Duration, decoder *bodies) (*Reading, []*member) {
	count := len(r.Clients.Members())
	members, failures := make([]*member, count), make([]error, count)
	each := func(work func(i int) error) {
		var workers sync.WaitGroup
		for i := range count {
			if failures[i] == nil {
				workers.Go(func() { failures[i] = work(i) })
			}
		}
		workers.Wait()
	}
	each(func(i int) (err error) {
		members[i], err = r.discover(ctx, i+1, found, patience)
		return err
	})
	r.identify(found.Objects, members)
	each(func(i int) error {
		members[i].decoder = decoder
		return members[i].readAll(ctx, found.Objects)
	})

	reading := &Reading{
		State:  evidence.State{Revision: found.Revision, Objects: found.Objects},
		Census: found, Bodies: map[int]map[evidence.ID]*unstructured.Unstructured{},
	}
	var answered []*member
	for i, m := range members {
		if failures[i] != nil {
			reading.Incomplete = errors.Join(reading.Incomplete, fmt.Errorf("apiserver %d: %w", i+1, failures[i]))
		}
		// What a member managed to say before it died still stands.
		if earlier := r.unreadyReadings[i+1]; failures[i] != nil && earlier != nil {
			reading.Servers = append(reading.Servers, earlier)
		} else if m != nil {
			reading.Servers, answered = append(reading.Servers, m.server), append(answered, m)
		}
	}
	return reading, answered
}

// identify names the objects whose bytes do not say what they are, and gives every object its resource.
func (r *Reader) identify(objects []*evidence.Object, members []*member) {
	var state evidence.State
	var resources []evidence.Resource
	for _, m := range members {
		if m != nil {
			state.Servers, resources = append(state.Servers, m.server), append(resources, m.server.Resources...)
		}
	}
	view := state.View()
	resources = builtInFirst(resources, objects)
	for _, object := range objects {
		known := r.known[object.Key]
		switch {
		case object.Kind != "":
		case known != nil && known.Created == object.Created:
			object.ID, object.Version, object.Meta = known.ID, known.Version, known.Meta
			object.Overdue = false
		default:
			r.prefix.Identify(object, resources)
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
func (r *Reader) complete(reading *Reading, members []*member) {
	for _, m := range members {
		reading.Bodies[m.server.Member] = make(map[evidence.ID]*unstructured.Unstructured, len(m.bodies))
		for id, body := range m.bodies {
			reading.Bodies[m.server.Member][id] = body.Unstructured
		}
	}
	for _, server := range reading.Servers {
		for _, resource := range server.Resources {
			for _, version := range resource.Versions {
				r.served[schema.GroupVersionKind{Group: resource.Group, Version: version, Kind: resource.Kind}] = true
			}
		}
	}
	for _, object := range reading.Objects {
		known := r.known[object.Key]
		unlearnt := (object.Encoding == evidence.Encrypted || object.Modified <= r.journalFrom) &&
			(known == nil || known.Modified != object.Modified)
		r.known[object.Key] = object
		for _, m := range members {
			body := m.bodies[object.ID]
			if body == nil {
				continue
			}
			if unlearnt {
				r.hider.Learn(body.Unstructured)
			}
			if object.Encoding == evidence.Encrypted {
				object.Meta = census.MetaOf(body)
			}
			if object.UID == string(body.GetUID()) {
				object.Facts = body.factsOf(object.ID, r.salt)
				break
			}
		}
	}
	describeServices(reading)
	r.digestSecrets(reading)
}

// digestSecrets gives facts to the Secrets that pods have used, so that a change of their values can be seen.
func (r *Reader) digestSecrets(reading *Reading) {
	for _, pod := range reading.Objects {
		for _, id := range pod.References {
			if id.Is("", "Secret") {
				r.usedSecrets[id] = true
			}
		}
	}
	for _, object := range reading.Objects {
		if r.usedSecrets[object.ID] && reading.Returned(object) {
			object.Keys = map[string]string{}
			for key, value := range census.Field[map[string]any](reading.Body(object).Object, "data") {
				object.Keys[key] = r.salt.Digest(value)
			}
		}
	}
}
