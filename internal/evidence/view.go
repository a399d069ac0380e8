package evidence

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// View answers questions about a State.
type View struct {
	State
	byID  map[ID]*Object
	byUID map[string]*Object
	kinds map[schema.GroupKind][]*Resource
}

// View indexes the state.
func (s State) View() *View {
	v := &View{State: s, kinds: map[schema.GroupKind][]*Resource{}}
	v.byID, v.byUID = make(map[ID]*Object, len(s.Objects)), make(map[string]*Object, len(s.Objects))
	for _, object := range s.Objects {
		v.byID[object.ID] = object
		if object.UID != "" {
			v.byUID[object.UID] = object
		}
	}
	for _, server := range s.Servers {
		for i, resource := range server.Resources {
			kind := schema.GroupKind{Group: resource.Group, Kind: resource.Kind}
			v.kinds[kind] = append(v.kinds[kind], &server.Resources[i])
		}
	}
	return v
}

// Named returns the stored object with an identity, or nil.
func (v *View) Named(id ID) *Object { return v.byID[id] }

// WithUID returns the stored object with a UID, or nil.
func (v *View) WithUID(uid string) *Object { return v.byUID[uid] }

// Serving returns a kind's resource on each server that serves it.
func (v *View) Serving(group, kind string) []*Resource {
	return v.kinds[schema.GroupKind{Group: group, Kind: kind}]
}

// Serves reports whether any server serves a kind in exactly this API version.
func (v *View) Serves(apiVersion, kind string) bool {
	gvk := schema.FromAPIVersionAndKind(apiVersion, kind)
	return slices.ContainsFunc(v.Serving(gvk.Group, kind), func(r *Resource) bool { return slices.Contains(r.Versions, gvk.Version) })
}

// Undiscovered reports whether some server could not say what it serves in a group.
func (v *View) Undiscovered(group string) bool {
	return slices.ContainsFunc(v.Servers, func(s *Server) bool { return slices.Contains(s.Undiscovered, group) })
}

// Unserved reports whether it is certain that no server serves the object's kind.
func (v *View) Unserved(object *Object) bool {
	return len(v.Serving(object.Group, object.Kind)) == 0 && !v.Undiscovered(object.Group)
}

// Unreadable reports whether some server failed to read the object.
func (v *View) Unreadable(object *Object) bool {
	return slices.ContainsFunc(v.Servers, func(s *Server) bool { return s.Unreadable[object.Key] != "" })
}

// Stale reports whether the object is served, but no server would store it as it is stored.
func (v *View) Stale(object *Object) bool {
	serving := v.Serving(object.Group, object.Kind)
	return len(serving) > 0 && !slices.ContainsFunc(serving, func(r *Resource) bool { return r.StorageHash == "" || r.Writes(object) })
}

// Leaving reports whether an object or its namespace is being deleted, or its namespace is gone.
func (v *View) Leaving(object *Object) bool {
	namespace := v.Named(ID{Kind: "Namespace", Name: object.Namespace})
	return !object.Deleting.IsZero() || object.Namespace != "" && (namespace == nil || !namespace.Deleting.IsZero())
}

// OwnerState is what the garbage collector makes of an owner reference.
type OwnerState int

// The states. The collector acts only on a dead reference, and retries the last two for ever.
const (
	// Alive also covers an owner that is kept outside this etcd.
	Alive OwnerState = iota
	// Dead means that no object of that name and UID is where the collector looks.
	Dead
	// VersionUnserved means that the reference's API version is not served.
	VersionUnserved
	// OutOfScope means that a cluster-scoped object names a namespaced owner.
	OutOfScope
)

// OwnerState resolves an owner reference as the garbage collector does.
func (v *View) OwnerState(dependent *Object, owner Owner) OwnerState {
	group := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).Group
	if v.Undiscovered(group) || v.Aggregated(owner.APIVersion) {
		return Alive
	}
	if !v.Serves(owner.APIVersion, owner.Kind) {
		return VersionUnserved
	}
	id := ID{Group: group, Kind: owner.Kind, Name: owner.Name}
	if v.Serving(group, owner.Kind)[0].Namespaced {
		if dependent.Namespace == "" {
			return OutOfScope
		}
		id.Namespace = dependent.Namespace
	}
	// An owner that is encrypted and unreadable has no known UID.
	if found := v.Named(id); found == nil || found.UID != owner.UID && found.UID != "" {
		return Dead
	}
	return Alive
}

// Aggregated reports whether an API version is served by an extension server, which has storage of its own.
func (v *View) Aggregated(apiVersion string) bool {
	gv, _ := schema.ParseGroupVersion(apiVersion) // A malformed one names no APIService.
	service := v.Named(ID{Group: "apiregistration.k8s.io", Kind: "APIService", Name: gv.Version + "." + gv.Group})
	return service != nil && len(service.References) > 0
}

// Due reports whether the cluster should, by itself, delete the object or drop one of its owner references.
func (v *View) Due(object *Object) bool {
	if v.Unserved(object) || v.Unreadable(object) {
		return false
	}
	dead := false
	for _, owner := range object.Owners {
		state := v.OwnerState(object, owner)
		if state > Dead {
			return !object.Deleting.IsZero()
		}
		dead = dead || state == Dead
	}
	return dead || !object.Deleting.IsZero()
}
