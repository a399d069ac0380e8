// Package simulator stands in for kubelets and a zonal volume provisioner, so that the real scheduler
// and controllers have nodes to work with. It runs no container.
package simulator

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

// Simulator acts for all simulated nodes of one cluster.
type Simulator struct {
	client  kubernetes.Interface
	stop    context.CancelFunc
	workers sync.WaitGroup
	// inherited holds the nodes that came with a snapshot. They are in no group, and never change.
	inherited map[string]machine

	mu       sync.Mutex
	machines map[string]machine
	// joined counts the machines that there have ever been, to give each an address.
	joined  int
	lastPod int
}

// Start begins to act on the cluster, which Install must have prepared, until Stop.
// Of the inherited nodes, those that are Ready run their pods too. Their Node objects are left as they are.
func Start(config *rest.Config, inherited []corev1.Node) (*Simulator, error) {
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("connect the simulated nodes: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Simulator{client: client, stop: stop, machines: map[string]machine{}, inherited: map[string]machine{}}
	for i := range inherited {
		if node := &inherited[i]; isReady(node) {
			s.joined++
			s.inherited[node.Name] = machine{address: address(64, s.joined), node: node}
		}
	}
	core := client.CoreV1()
	s.workers.Go(func() { follow[*corev1.Node](ctx, core.Nodes(), s.syncNode) })
	s.workers.Go(func() { follow[*corev1.Pod](ctx, core.Pods(""), s.syncPod) })
	s.workers.Go(func() { follow[*corev1.PersistentVolumeClaim](ctx, core.PersistentVolumeClaims(""), s.provision) })
	s.workers.Go(func() { follow[*corev1.PersistentVolume](ctx, core.PersistentVolumes(), s.reclaim) })
	s.workers.Go(func() { wait.UntilWithContext(ctx, s.renewLeases, leaseInterval) })
	return s, nil
}

// Stop returns once the simulator makes no more requests.
func (s *Simulator) Stop() {
	s.stop()
	s.workers.Wait()
}

const (
	leaseInterval = 10 * time.Second // As a kubelet's.
	retryInterval = 100 * time.Millisecond
)
