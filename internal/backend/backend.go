// Package backend is the registry of backends. The packages below it hold what backends are built from.
package backend

import (
	"reflect"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/clusters/kind"
	"github.com/switchback-k8s/switchback/clusters/local"
)

// All lists the backends, the lightest first. To add one, add a line.
var All = []Entry{
	{New: func(kind.Options) clusters.Backend { return local.New() }, OnHost: true, Cost: 1},
	{New: kind.New, Cost: 10},
}

// Entry describes a backend, beyond its traits.
type Entry struct {
	// New starts nothing. Backends other than kind ignore the options.
	New func(kind.Options) clusters.Backend
	// OnHost is whether components run as plain processes. Such a backend needs Linux, or else Switchback's image.
	// It takes etcd from the cache of binaries, and its twins can be cached.
	OnHost bool
	// Cost is how long a component takes to start, relative to the other backends.
	Cost int
}

// Traits returns the backend's traits.
func (e Entry) Traits() clusters.Traits { return e.New(kind.Options{}).Traits() }

// Names lists the values of --backend.
func Names() (names []string) {
	for _, e := range All {
		names = append(names, e.Traits().Name)
	}
	return names
}

// Named returns the entry for one of Names. Any other name, such as the empty one, gives the lightest.
func Named(name string) Entry { return All[max(0, slices.Index(Names(), name))] }

// Default names the lightest backend that has what a scenario requires.
func Default(requires []string) string {
	return lightest(func(t clusters.Traits) bool { return t.Containers || !slices.Contains(requires, "containers") })
}

// ForSnapshots names the lightest backend that can start a cluster from a snapshot.
func ForSnapshots() string { return lightest(func(t clusters.Traits) bool { return t.Copies }) }

func lightest(suits func(clusters.Traits) bool) string {
	return Names()[slices.IndexFunc(All, func(e Entry) bool { return suits(e.Traits()) })]
}

// Replayer starts an apiserver on a copy of the data, whichever backend holds the cluster.
func Replayer() clusters.Replayer { return local.New() }

// CachesTwins goes by type and not by name, since a user's wrapper around a backend may make other clusters.
func CachesTwins(b clusters.Backend) bool {
	return slices.ContainsFunc(All, func(e Entry) bool { return e.OnHost && reflect.TypeOf(e.New(kind.Options{})) == reflect.TypeOf(b) })
}
