// Package observe reads a cluster: all of etcd at one revision, what each apiserver makes of it, and every write.
package observe

import (
	"context"
	"errors"
	"slices"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/secrets"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// ReadTimeout limits one read of etcd.
const ReadTimeout = time.Minute

// Reader reads one cluster, step after step.
type Reader struct {
	Clients kube.Clients
	Etcd    *clientv3.Client
	// Journal is nil until Begin.
	Journal *census.Journal
	// OmittedGroups are API groups that were taken out of the cluster, so that it is unknown what they would serve.
	OmittedGroups []string

	prefix census.Prefix
	salt   evidence.Salt
	hider  *secrets.Hider
	bodies bodies
	// encryption holds each member's encryption configuration, if it has one.
	encryption map[int][]byte
	// journalFrom is the revision after which the journal saw every object.
	journalFrom int64
	// known is the last that was seen of each key, for objects whose bytes do not say what they are.
	known map[string]*evidence.Object
	// served holds every kind that some member has served, in each of its API versions.
	served map[schema.GroupVersionKind]bool
	// usedSecrets holds those that some pod has needed.
	usedSecrets map[evidence.ID]bool
	// unreadyReadings holds what each member said while it was alive but not ready.
	unreadyReadings map[int]*evidence.Server
}

// NewReader connects to a cluster, which need not be healthy. The hider learns of every object that is seen.
func NewReader(access clusters.Access, salt evidence.Salt, hider *secrets.Hider) (*Reader, error) {
	clients, err := kube.Connect(access)
	if err != nil {
		return nil, err
	}
	etcd, err := census.Connect(access)
	if err != nil {
		return nil, err
	}
	return &Reader{
		Clients: clients, Etcd: etcd, prefix: census.Prefix(access.EtcdPrefix), salt: salt, hider: hider,
		encryption: map[int][]byte{}, known: map[string]*evidence.Object{}, served: map[schema.GroupVersionKind]bool{},
		usedSecrets: map[evidence.ID]bool{},
	}, nil
}

func (r *Reader) Configure(instances []clusters.Instance) {
	for _, instance := range instances {
		if instance.Component == clusters.APIServer {
			r.encryption[instance.Member] = instance.Settings.EncryptionConfig
		}
	}
}

// Begin starts the journal at the present revision. It is called again after etcd's history was replaced.
func (r *Reader) Begin(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, ReadTimeout)
	defer cancel()
	revision, err := census.Revision(limited, r.Etcd)
	if err != nil {
		return err
	}
	r.stopJournal()
	r.Journal, r.journalFrom = census.Follow(r.Etcd, r.prefix, revision, r.salt, r.hider.Learn), revision
	return nil
}

func (r *Reader) Close() {
	r.stopJournal()
	_ = r.Etcd.Close() // It reports its own cancellation.
}

func (r *Reader) stopJournal() {
	if r.Journal != nil {
		r.Journal.Close()
	}
}

// Changes returns the writes to etcd since the last call, up to a revision.
func (r *Reader) Changes(ctx context.Context, revision int64) ([]evidence.Change, error) {
	if r.Journal == nil {
		return nil, errors.New("the cluster did not start")
	}
	ctx, cancel := context.WithTimeout(ctx, ReadTimeout)
	defer cancel()
	changes, err := r.Journal.Take(ctx, revision)
	for i := range changes {
		object := &changes[i].Object
		if known := r.known[object.Key]; known != nil {
			object.Resource = known.Resource
			if object.Kind == "" {
				object.ID, object.Version = known.ID, known.Version
			}
		}
	}
	return changes, err
}

// WrittenAfter returns the keys that have been written since a revision, less those that are written all the time.
func (r *Reader) WrittenAfter(ctx context.Context, revision int64) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, ReadTimeout)
	defer cancel()
	now, err := census.Revision(ctx, r.Etcd)
	if err != nil {
		return nil, err
	}
	return r.Journal.Between(ctx, revision, now)
}

// Wrote reports whether an object of a chosen sort has been written since the last call of Changes.
func (r *Reader) Wrote(ctx context.Context, chosen func(evidence.ID) bool) (bool, error) {
	_, err := r.WrittenAfter(ctx, 0) // It waits for the journal to catch up.
	return r.Journal.Holds(chosen), err
}

// Served lists the kinds that any reading so far found served in an API version.
func (r *Reader) Served(version schema.GroupVersion) []string {
	var kinds []string
	for gvk := range r.served {
		if gvk.GroupVersion() == version {
			kinds = append(kinds, gvk.Kind)
		}
	}
	slices.Sort(kinds)
	return kinds
}

// Seen reports whether any reading so far held an object.
func (r *Reader) Seen(id evidence.ID) bool {
	for _, object := range r.known {
		if object.ID == id {
			return true
		}
	}
	return false
}
