// Package drain empties nodes through the eviction API, as kubectl drain does.
package drain

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	kubectldrain "k8s.io/kubectl/pkg/drain"

	"github.com/switchback-k8s/switchback/clusters"
)

// Blocked is a drain that did not finish in time. It is also a *clusters.Refusal.
type Blocked struct {
	Node string
	// Pods are those still on the node, as "namespace/name".
	Pods []string
	// Words is the last objection to an eviction, or else what the drain was waiting for.
	Words string
}

func (b *Blocked) Error() string { return b.Unwrap().Error() }

// Unwrap gives the refusal.
func (b *Blocked) Unwrap() error {
	return &clusters.Refusal{By: "the drain of " + b.Node, Words: b.Words}
}

// Cordon marks a node as unschedulable, or takes the mark off, and reports whether that changed it.
func Cordon(ctx context.Context, client kubernetes.Interface, node string, cordoned bool) (bool, error) {
	object, err := client.CoreV1().Nodes().Get(ctx, node, metav1.GetOptions{})
	if err != nil {
		return false, fmt.Errorf("read node %s: %w", node, err)
	}
	changed := object.Spec.Unschedulable != cordoned
	if err := kubectldrain.RunCordonOrUncordon(&kubectldrain.Helper{Ctx: ctx, Client: client}, object, cordoned); err != nil {
		return false, fmt.Errorf("set unschedulable=%t on node %s: %w", cordoned, node, err)
	}
	return changed, nil
}

// Evict evicts every pod of a cordoned node, except static pods and those of DaemonSets, and
// waits until they are gone. Pods without a controller, and data in emptyDir volumes, go too.
// If any pod is still there at the deadline, the error is a *Blocked.
func Evict(ctx context.Context, client kubernetes.Interface, node string, deadline time.Duration) error {
	var objections lastLine
	helper := &kubectldrain.Helper{
		Ctx: ctx, Client: client, Timeout: deadline, EvictErrorRetryDelay: time.Second,
		Force: true, IgnoreAllDaemonSets: true, DeleteEmptyDirData: true, GracePeriodSeconds: -1,
		Out: io.Discard, ErrOut: &objections,
	}
	pods, errs := helper.GetPodsForDeletion(node)
	if len(errs) > 0 {
		return fmt.Errorf("list the pods of node %s: %w", node, errs[0])
	}
	failure := helper.DeleteOrEvictPods(pods.Pods())
	if failure == nil {
		return nil
	}
	if pods, errs = helper.GetPodsForDeletion(node); len(errs) > 0 {
		return fmt.Errorf("drain node %s: %w", node, errs[0])
	}
	blocked := &Blocked{Node: node, Words: objections.or(failure.Error())}
	for _, pod := range pods.Pods() {
		blocked.Pods = append(blocked.Pods, pod.Namespace+"/"+pod.Name)
	}
	if len(blocked.Pods) == 0 {
		return nil
	}
	return blocked
}

// lastLine keeps the last of the lines that concurrent evictions print.
type lastLine struct {
	mu   sync.Mutex
	line string
}

func (l *lastLine) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.line = strings.TrimSpace(string(line))
	return len(line), nil
}

func (l *lastLine) or(fallback string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.line == "" {
		return fallback
	}
	return l.line
}
