// Package clusters defines what Switchback needs from a Kubernetes cluster.
//
// Backend and Cluster never gain a method. Further abilities are the optional interfaces
// in this package, which callers discover by type assertion.
package clusters

import (
	"context"
	"crypto/tls"

	"k8s.io/client-go/rest"
)

// Backend makes clusters of one sort.
type Backend interface {
	// Traits describes the backend without starting anything.
	Traits() Traits
	// Prepare fetches and builds all that a cluster made from spec needs, along its whole path.
	Prepare(ctx context.Context, spec Spec) error
	// Create starts a cluster, and returns once its components and nodes are ready.
	//
	// With a *StartError or a *Refusal it may also return the cluster, so that the caller can
	// examine it; the caller then closes it. After any other error nothing is left behind.
	Create(ctx context.Context, spec Spec) (Cluster, error)
}

// Traits is what a backend offers.
type Traits struct {
	// Name is what users pass to --backend.
	Name string
	// Containers is whether pods really run.
	Containers bool
	// Simulated names what is not real, such as "kubelets".
	Simulated []string
	// MovesEtcd is whether Spec.Etcd is honoured and its clusters are EtcdOperators.
	MovesEtcd bool
	// Copies is whether Spec.Seed is honoured, and the clusters made from one are Copies.
	Copies bool
}

// Cluster is one running cluster. Methods that change it must not be called concurrently;
// Access may be called at any time.
//
// A *StartError or *Refusal is the doing of the system under test. Any other error is a
// failure of the environment.
type Cluster interface {
	// Access says how to reach the cluster. It stays valid while components restart.
	Access() Access
	// Change brings each instance to the release and settings given, in the order given, and
	// waits until it is ready. An instance that already has them is restarted. If a controller-manager or
	// scheduler does not start, it may go on with the rest of the control plane, and join the errors.
	Change(ctx context.Context, instances []Instance) error
	// Running asks every process that should be running for its version.
	Running(ctx context.Context) ([]Process, error)
	// AddNodeGroup joins new nodes and waits until they are ready.
	AddNodeGroup(ctx context.Context, group NodeGroup) error
	// RemoveNodeGroup switches a group's nodes off, without draining them, and deletes their Node objects.
	RemoveNodeGroup(ctx context.Context, name string) error
	// Audit returns the whole lines that all apiservers have added to their audit logs since the last call.
	Audit(ctx context.Context) ([]byte, error)
	// Close stops the cluster and removes all that it made, except Spec.LogDir. It may be called twice.
	Close(ctx context.Context) error
}

// Access holds an administrator's ways into a cluster. It is secret.
type Access struct {
	// Kubeconfig is the path of a private file that leads through the balancer.
	Kubeconfig string
	// API leads through the balancer, or to the only member.
	API *rest.Config
	// Members leads to each apiserver singly; Members[0] is member 1.
	Members []*rest.Config
	// EtcdEndpoints are the client URLs of all etcd members.
	EtcdEndpoints []string
	// EtcdTLS authenticates to etcd.
	EtcdTLS *tls.Config
	// EtcdPrefix is the apiservers' --etcd-prefix. Empty means /registry.
	EtcdPrefix string
}

// Process is what one running component says of itself.
type Process struct {
	Place
	// Node is the name of a kubelet's node.
	Node string
	// Version has no leading v. It is empty if the process did not answer.
	Version string
	// Problem says why it did not answer.
	Problem string
}

// Binaries hands out programs, fetching them if need be. It is safe for concurrent use.
type Binaries interface {
	// Path returns the Linux executable of a program, such as "kube-apiserver", "kubeadm" or "etcd".
	// The release is that program's own; a bare minor means the newest patch to be had.
	Path(ctx context.Context, program string, release Release) (string, error)
}
