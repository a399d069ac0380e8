// Package observe gathers evidence from a running cluster.
package observe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/secrets"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// readDeadline limits one read of etcd.
const readDeadline = time.Minute

// Observer examines one cluster, step after step. Only Canaries may run beside its other methods.
type Observer struct {
	Routes kube.Clients
	Etcd   *clientv3.Client
	// Aside lists API groups that were taken out of the cluster, so that it is unknown what they would serve.
	Aside []string
	// Note records something that readers of the result should know.
	Note func(string)

	prefix census.Prefix
	// encryption holds each member's encryption configuration, if it has one.
	encryption map[int][]byte
	deadlines  scenario.Deadlines
	salt       evidence.Salt
	hider      *secrets.Hider
	journal    *census.Journal
	// journalFrom is the revision after which the journal saw every object.
	journalFrom int64

	// known is the last that was seen of each key, for objects whose bytes do not say what they are.
	known map[string]*evidence.Object
	// served holds every kind that some member has served, in each of its API versions.
	served map[schema.GroupVersionKind]bool
	// shortages says, by UID, why the latest look found a workload at rest without all its pods.
	shortages map[string]*evidence.Shortage
	// dueSince and restlessSince say, by UID, when the wait for an object began. Each is waited for once, until WaitAnew.
	dueSince, restlessSince map[string]time.Time
	// excused describes, by UID, the pods and workloads that are no longer waited for.
	excused map[string]string
	moves   moves
	// doomed names the namespace that HeadStart deleted.
	doomed string
	// early holds each member's reading from while it was alive but not ready.
	early map[int]*evidence.Server
}

// New connects to a cluster, which need not be healthy. The hider learns of every object that is seen.
func New(access clusters.Access, deadlines scenario.Deadlines, salt evidence.Salt, hider *secrets.Hider) (*Observer, error) {
	routes, err := kube.Connect(access)
	if err != nil {
		return nil, err
	}
	etcd, err := census.Connect(access)
	if err != nil {
		return nil, err
	}
	return &Observer{
		Routes: routes, Etcd: etcd, prefix: census.Prefix(access.EtcdPrefix), encryption: map[int][]byte{}, Note: func(string) {},
		deadlines: deadlines, salt: salt, hider: hider, moves: newMoves(), served: map[schema.GroupVersionKind]bool{},
		known: map[string]*evidence.Object{}, dueSince: map[string]time.Time{}, restlessSince: map[string]time.Time{},
	}, nil
}

// Configure tells the observer how some instances are now set up.
func (o *Observer) Configure(instances []clusters.Instance) {
	for _, instance := range instances {
		if instance.Component == clusters.APIServer {
			o.encryption[instance.Member] = instance.Settings.EncryptionConfig
		}
	}
}

// Begin starts the journal at the present revision, and makes the probe namespace.
// It is called again after etcd's history was replaced.
func (o *Observer) Begin(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, readDeadline)
	defer cancel()
	revision, err := census.Revision(limited, o.Etcd)
	if err != nil {
		return err
	}
	o.stopJournal()
	o.journal, o.journalFrom = census.Follow(o.Etcd, o.prefix, revision, o.salt, o.hider.Learn), revision
	return o.createNamespace(ctx, evidence.ProbeNamespace)
}

// Close releases the connections.
func (o *Observer) Close() {
	o.stopJournal()
	_ = o.Etcd.Close() // It reports its own cancellation.
}

func (o *Observer) stopJournal() {
	if o.journal != nil {
		o.journal.Close()
	}
}

// Changes returns the writes to etcd since the last call, up to a revision.
func (o *Observer) Changes(ctx context.Context, revision int64) ([]evidence.Change, error) {
	if o.journal == nil {
		return nil, errors.New("the cluster did not start")
	}
	ctx, cancel := context.WithTimeout(ctx, readDeadline)
	defer cancel()
	changes, err := o.journal.Take(ctx, revision)
	for i := range changes {
		object := &changes[i].Object
		if known := o.known[object.Key]; known != nil {
			object.Resource = known.Resource
			if object.Kind == "" {
				object.ID, object.Version = known.ID, known.Version
			}
		}
	}
	return changes, err
}

// WrittenAfter returns the keys that have been written since a revision, less those that are written all the time.
func (o *Observer) WrittenAfter(ctx context.Context, revision int64) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, readDeadline)
	defer cancel()
	now, err := census.Revision(ctx, o.Etcd)
	if err != nil {
		return nil, err
	}
	return o.journal.Between(ctx, revision, now)
}

// AwaitChange returns once an object has been written after a revision, or the context has ended.
func (o *Observer) AwaitChange(ctx context.Context, revision int64) {
	o.journal.AwaitChange(ctx, revision)
}

// Served lists the kinds that any reading so far found served in an API version.
func (o *Observer) Served(version schema.GroupVersion) []string {
	var kinds []string
	for gvk := range o.served {
		if gvk.GroupVersion() == version {
			kinds = append(kinds, gvk.Kind)
		}
	}
	slices.Sort(kinds)
	return kinds
}

// Seen reports whether any reading so far held an object.
func (o *Observer) Seen(id evidence.ID) bool {
	for _, object := range o.known {
		if object.ID == id {
			return true
		}
	}
	return false
}

func (o *Observer) api() *kube.Client { return o.Routes[evidence.Balancer] }

func (o *Observer) createNamespace(ctx context.Context, name string) error {
	// The label keeps a cluster-wide pod security default from refusing the probes.
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "privileged"}}}
	if _, err := create(ctx, o.api().CoreV1().Namespaces(), namespace); err != nil {
		return fmt.Errorf("create namespace %s: %w", name, err)
	}
	return nil
}

// store is the part of a typed client that probes use.
type store[Object metav1.Object] interface {
	Create(context.Context, Object, metav1.CreateOptions) (Object, error)
	Get(context.Context, string, metav1.GetOptions) (Object, error)
	Delete(context.Context, string, metav1.DeleteOptions) error
}

// create makes an object of ours, or finds the one that an attempt with an unknown outcome made.
func create[Object metav1.Object](ctx context.Context, s store[Object], object Object) (made Object, err error) {
	err = kube.Retry(ctx, func(ctx context.Context) error {
		if made, err = s.Create(ctx, object, metav1.CreateOptions{}); apierrors.IsAlreadyExists(err) {
			made, err = s.Get(ctx, object.GetName(), metav1.GetOptions{})
		}
		return err
	})
	return made, err
}

// remove deletes an object of ours at once, and leaves its dependents to the garbage collector.
func remove[Object metav1.Object](ctx context.Context, s store[Object], name string) error {
	options := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), PropagationPolicy: new(metav1.DeletePropagationBackground)}
	return kube.Retry(ctx, func(ctx context.Context) error {
		if err := s.Delete(ctx, name, options); !apierrors.IsNotFound(err) {
			return err
		}
		return nil
	})
}
