// Package lab compares what two apiservers do with the same objects. Each runs alone, on an etcd of its own and sealed as a copy is,
// and a stored object goes from one to the other as the bytes that etcd holds.
package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	clientv3 "go.etcd.io/etcd/client/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/run/survey"
	"github.com/switchback-k8s/switchback/internal/scenario/fixture"
)

// Lab starts apiservers.
type Lab struct {
	Replayer clusters.Replayer
	Binary   func(ctx context.Context, program string, release clusters.Release) (binaries.Binary, error)
	// CacheDir keeps the answers to dry runs. If it is empty, none are kept.
	CacheDir string
	// Etcd may be zero, for the one that kubeadm pairs with each apiserver.
	Etcd clusters.Release
}

// Path makes a Lab a clusters.Binaries.
func (l *Lab) Path(ctx context.Context, program string, release clusters.Release) (string, error) {
	binary, err := l.Binary(ctx, program, release)
	return binary.Path, err
}

// Answers returns those that are kept for an apiserver, in circumstances that the caller describes.
func (l *Lab) Answers(ctx context.Context, side Side, circumstances ...string) (*survey.Answers, error) {
	binary, err := l.Binary(ctx, "kube-apiserver", side.Release)
	if err != nil {
		return nil, err
	}
	return survey.LoadAnswers(l.CacheDir, binary.Digest, side.Settings, circumstances...), nil
}

// Side is an apiserver to be started.
type Side struct {
	Release  clusters.Release
	Settings clusters.Settings
}

// Name gives the version, with what sets the side apart from another, such as "1.34.3 emulating 1.33".
func (s Side) Name(other Side) string {
	var apart []string
	for _, gate := range slices.Sorted(maps.Keys(s.Settings.FeatureGates)) {
		if on, set := other.Settings.FeatureGates[gate]; !set || on != s.Settings.FeatureGates[gate] {
			apart = append(apart, fmt.Sprintf("%s=%t", gate, s.Settings.FeatureGates[gate]))
		}
	}
	for _, api := range slices.Sorted(maps.Keys(s.Settings.RuntimeConfig)) {
		if value := s.Settings.RuntimeConfig[api]; value != other.Settings.RuntimeConfig[api] {
			apart = append(apart, api+"="+value)
		}
	}
	return s.Release.Version + phrase.Optional(" emulating ", s.Settings.EmulatedVersion) +
		phrase.Optional(" with ", strings.Join(apart, ", "))
}

// Server is a running apiserver. Objects go in its namespace "default", so that they can be tried on any cluster as they are.
type Server struct {
	*survey.Server
	Side
	cluster clusters.Cluster
	etcd    *clientv3.Client
	answers *survey.Answers
	// keys remembers where in etcd each object goes.
	keys sync.Map
	// refusedCRDs holds the refusal of each CRD that the apiserver was to have and does not.
	refusedCRDs map[string]string
}

// Start starts an apiserver, with those of some CRDs that it accepts. The caller closes it.
func (l *Lab) Start(ctx context.Context, side Side, crds []unstructured.Unstructured) (*Server, error) {
	if runtime.GOOS != "linux" {
		return nil, fmt.Errorf("there is no apiserver for %s to compare: run this on Linux, or in Switchback's image", runtime.GOOS)
	}
	side.Settings.EncryptionConfig = nil
	s := &Server{Side: side, refusedCRDs: map[string]string{}}
	var err error
	if s.answers, err = l.Answers(ctx, side); err != nil {
		return nil, err
	}
	spec := clusters.Spec{Release: side.Release, Settings: side.Settings, Binaries: l, Etcd: l.Etcd, Seed: &clusters.Seed{}}
	if s.cluster, err = l.Replayer.Replay(ctx, spec, nil); err == nil {
		err = s.furnish(ctx, crds)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close(ctx))
	}
	return s, nil
}

func (s *Server) furnish(ctx context.Context, crds []unstructured.Unstructured) error {
	client, err := kube.New(s.cluster.Access().API)
	if err != nil {
		return err
	}
	if s.etcd, err = census.Connect(s.cluster.Access()); err != nil {
		return err
	}
	stage, err := fixture.Stage(metav1.NamespaceDefault)
	if err != nil {
		return err
	}
	// No controller-manager runs, to make this one.
	account := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "ServiceAccount"}}
	account.SetName("default")
	apply := func(object *unstructured.Unstructured) error {
		return kube.Retry(ctx, func(ctx context.Context) error {
			objects, err := client.For(ctx, object)
			if err == nil {
				_, err = kube.Apply(ctx, objects, object)
			}
			return err
		})
	}
	for _, object := range append(stage, account) {
		if err := apply(object); err != nil {
			return fmt.Errorf("prepare an apiserver at %s: apply %s: %w", s.Release.Version, kube.Reported(object), err)
		}
	}
	for _, crd := range crds {
		if err := apply(&unstructured.Unstructured{Object: definition(crd)}); kube.IsResponse(err) {
			s.refusedCRDs[crd.GetName()] = kube.Message(err)
		} else if err != nil {
			return fmt.Errorf("copy CRD %s: %w", crd.GetName(), err)
		}
	}
	if s.Server, err = survey.Open(ctx, client, metav1.NamespaceDefault, s.answers); err != nil {
		return err
	}
	return s.AwaitReady(ctx)
}

// definition is a CRD as another cluster can take it, which is without its conversion webhook.
func definition(crd unstructured.Unstructured) map[string]any {
	spec, _, _ := unstructured.NestedMap(crd.Object, "spec") // A stored CRD has one.
	delete(spec, "conversion")
	copied := &unstructured.Unstructured{Object: map[string]any{"apiVersion": crd.GetAPIVersion(), "kind": crd.GetKind(), "spec": spec}}
	copied.SetName(crd.GetName())
	const approval = "api-approved.kubernetes.io"
	if link, has := crd.GetAnnotations()[approval]; has {
		copied.SetAnnotations(map[string]string{approval: link})
	}
	return copied.Object
}

// Close stops the apiserver, and keeps its answers. It does nothing for a nil Server.
func (s *Server) Close(ctx context.Context) error {
	if s == nil || s.cluster == nil {
		return nil
	}
	if s.etcd != nil {
		_ = s.etcd.Close() // It reports its own cancellation.
	}
	s.answers.Save()
	return s.cluster.Close(context.WithoutCancel(ctx))
}
