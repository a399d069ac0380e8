package rollout

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/placement"
)

// state follows the pods and the budgets, so that a look at one node's share costs the same in a cluster of any size.
type state struct {
	pods, budgets cache.SharedIndexInformer

	mu sync.Mutex
	// changed is when a pod or a budget last did, and bereaved holds the owners that have lost a pod and may not have made up for it.
	changed  time.Time
	bereaved map[string]bool
}

// The indexes of pods. Those of budgets are by namespace alone.
const (
	byNode  = "node"
	byOwner = "owner"
	byLabel = "label"
	byUID   = "uid"
)

func follow(ctx context.Context, api kubernetes.Interface, workers *sync.WaitGroup) (*state, error) {
	index := func(keys func(*corev1.Pod) []string) cache.IndexFunc {
		return func(object any) ([]string, error) {
			if pod, ok := object.(*corev1.Pod); ok && !strings.HasPrefix(pod.Namespace, evidence.ProbeNamespace) {
				return keys(pod), nil
			}
			return nil, nil
		}
	}
	pods, budgets := listWatch(api.CoreV1().Pods("")), listWatch(api.PolicyV1().PodDisruptionBudgets(""))
	s := &state{bereaved: map[string]bool{}}
	s.budgets = cache.NewSharedIndexInformer(budgets, &policyv1.PodDisruptionBudget{}, 0,
		cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	s.pods = cache.NewSharedIndexInformer(pods, &corev1.Pod{}, 0, cache.Indexers{
		byNode:  index(func(pod *corev1.Pod) []string { return []string{pod.Spec.NodeName} }),
		byOwner: index(func(pod *corev1.Pod) []string { return []string{ownerOf(pod).key} }),
		byUID:   index(func(pod *corev1.Pod) []string { return []string{string(pod.UID)} }),
		byLabel: index(func(pod *corev1.Pod) []string {
			keys := []string{pod.Namespace}
			for key, value := range pod.Labels {
				keys = append(keys, pod.Namespace+" "+key+"="+value)
			}
			return keys
		}),
	})
	for _, informer := range []cache.SharedIndexInformer{s.pods, s.budgets} {
		if _, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc: func(any) { s.note(nil) }, UpdateFunc: func(any, any) { s.note(nil) }, DeleteFunc: s.note,
		}); err != nil {
			return nil, err
		}
		workers.Go(func() { informer.RunWithContext(ctx) })
	}
	if !cache.WaitForCacheSync(ctx.Done(), s.pods.HasSynced, s.budgets.HasSynced) {
		return nil, fmt.Errorf("list the pods: %w", context.Cause(ctx))
	}
	return s, nil
}

// listWatch goes through a typed client, which asks for protobuf.
func listWatch[List runtime.Object](source kube.ListWatcher[List]) *cache.ListWatch {
	list := func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return source.List(ctx, options)
	}
	return &cache.ListWatch{ListWithContextFunc: list, WatchFuncWithContext: source.Watch}
}

func (s *state) note(deleted any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.changed = time.Now()
	if pod, ok := deleted.(*corev1.Pod); ok {
		s.bereaved[ownerOf(pod).key] = true
	}
}

// takeBereaved returns the owners that have lost a pod since the last call.
func (s *state) takeBereaved() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.bereaved)
	return slices.Collect(maps.Keys(s.bereaved))
}

// quietFor is how long nothing has changed since a moment.
func (s *state) quietFor(since time.Time) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return min(time.Since(since), time.Since(s.changed))
}

func indexed[Object metav1.Object](informer cache.SharedIndexInformer, index, key string) (found []Object) {
	objects, _ := informer.GetIndexer().ByIndex(index, key) // The index exists.
	for _, object := range objects {
		if typed, ok := object.(Object); ok {
			found = append(found, typed)
		}
	}
	slices.SortFunc(found, func(a, b Object) int { return strings.Compare(a.GetName(), b.GetName()) })
	return found
}

// active returns the pods under a key of an index that have neither finished nor been deleted.
func (s *state) active(index, key string) []*corev1.Pod {
	return slices.DeleteFunc(indexed[*corev1.Pod](s.pods, index, key), func(pod *corev1.Pod) bool { return !placement.Active(pod) })
}

// selected returns the active pods that a selector matches.
func (s *state) selected(namespace string, written *metav1.LabelSelector) []*corev1.Pod {
	selector, err := metav1.LabelSelectorAsSelector(written)
	if err != nil || written == nil {
		return nil
	}
	key := namespace
	for name, value := range written.MatchLabels {
		key = max(key, namespace+" "+name+"="+value)
	}
	return slices.DeleteFunc(s.active(byLabel, key), func(pod *corev1.Pod) bool { return !selector.Matches(labels.Set(pod.Labels)) })
}

func (s *state) budgetsOf(pod *corev1.Pod) []*policyv1.PodDisruptionBudget {
	budgets := indexed[*policyv1.PodDisruptionBudget](s.budgets, cache.NamespaceIndex, pod.Namespace)
	return slices.DeleteFunc(budgets, func(budget *policyv1.PodDisruptionBudget) bool { return !matches(budget.Spec.Selector, pod.Labels) })
}

func matches(written *metav1.LabelSelector, set labels.Set) bool {
	selector, err := metav1.LabelSelectorAsSelector(written)
	return err == nil && selector.Matches(set)
}

// owner is what would replace a pod.
type owner struct {
	// key is empty if nothing would.
	key, apiVersion, kind, name string
	// absent is whether it does not run in a copy, as an operator does not.
	absent bool
}

func ownerOf(pod *corev1.Pod) owner {
	if ref := metav1.GetControllerOfNoCopy(pod); ref != nil {
		builtIn := slices.Contains([]string{"v1", "apps/v1", "batch/v1"}, ref.APIVersion)
		kinds := []string{"ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job", "Node"}
		return owner{string(ref.UID), ref.APIVersion, ref.Kind, ref.Name, !builtIn || !slices.Contains(kinds, ref.Kind)}
	}
	if named := strings.Fields(pod.Annotations[kube.ControllerAnnotation]); len(named) == 3 {
		return owner{pod.Namespace + " " + strings.Join(named, " "), named[0], named[1], named[2], true}
	}
	return owner{}
}

// staysWithNode is true of the pods that a drain leaves alone.
func staysWithNode(pod *corev1.Pod) bool {
	kind := ownerOf(pod).kind
	return kind == "DaemonSet" || kind == "Node" || pod.Annotations[corev1.MirrorPodAnnotationKey] != ""
}

func count[Item any](items []Item, counts func(Item) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

func listed[Object any](informer cache.SharedIndexInformer) (all []Object) {
	for _, object := range informer.GetStore().List() {
		if typed, ok := object.(*Object); ok {
			all = append(all, *typed)
		}
	}
	return all
}
