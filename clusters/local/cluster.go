package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/balancer"
	"github.com/switchback-k8s/switchback/internal/backend/component"
	"github.com/switchback-k8s/switchback/internal/backend/local/egress"
	"github.com/switchback-k8s/switchback/internal/backend/local/simulator"
	"github.com/switchback-k8s/switchback/internal/backend/local/standin"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/base/pki"
	"github.com/switchback-k8s/switchback/internal/base/process"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

type cluster struct {
	spec      clusters.Spec
	dir       *files.WorkDir
	addresses addresses
	keys      *credentials
	access    clusters.Access

	// prober and etcdProber ask the components for their health and versions.
	prober, etcdProber *http.Client
	admin              kubernetes.Interface
	etcd               *clientv3.Client
	balancer           *balancer.Balancer
	egress             *egress.Proxy
	standIn            *standin.Server
	nodes              *simulator.Simulator

	// hosted maps the namespace/name of a Service to the address of the process that serves it.
	hosted            sync.Map
	simulatedWebhooks chan string

	// omissions and bindsVolumes describe a copy.
	omissions    []clusters.Omission
	bindsVolumes bool

	// restores counts those of etcd, and restoresBefore those that each snapshot came after.
	restores       int64
	restoresBefore map[string]int64

	leader    int
	auditRead map[int]int64
	deaths    chan *clusters.StartError
	closing   sync.Once

	mu       sync.Mutex
	children map[clusters.Place]*child
}

// newCluster sets a cluster up, and starts no process.
func newCluster(ctx context.Context, spec clusters.Spec) (*cluster, error) {
	spec.ControlPlanes = max(spec.ControlPlanes, 1)
	spec.StartDeadline = cmp.Or(spec.StartDeadline, 2*time.Minute)
	if spec.Report == nil {
		spec.Report = func(clusters.Event) {}
	}
	dir, err := files.NewWorkDir("local")
	if err != nil {
		return nil, err
	}
	spec.LogDir = cmp.Or(spec.LogDir, dir.Path)
	c := &cluster{
		spec: spec, dir: dir, leader: 1, simulatedWebhooks: make(chan string, 1),
		auditRead: map[int]int64{}, restoresBefore: map[string]int64{},
		children: map[clusters.Place]*child{},
		deaths:   make(chan *clusters.StartError, spec.ControlPlanes*portsPerMember),
	}
	if err := c.setUp(ctx); err != nil {
		return nil, errors.Join(err, c.Close(ctx))
	}
	return c, nil
}

func (c *cluster) setUp(ctx context.Context) (err error) {
	if err := os.MkdirAll(c.spec.LogDir, 0o755); err != nil {
		return fmt.Errorf("make the log folder: %w", err)
	}
	if c.addresses, err = chooseAddresses(ctx, c.spec.ControlPlanes); err != nil {
		return err
	}
	if c.keys, err = newCredentials(c.dir, c.addresses.host); err != nil {
		return err
	}
	standIns, err := pki.NewAuthority("switchback-stand-ins")
	if err != nil {
		return err
	}
	if err := os.WriteFile(c.keys.cert(webhookCA), slices.Concat(standIns.Cert, c.spec.WebhookCA), 0o600); err != nil {
		return fmt.Errorf("save the webhooks' authority: %w", err)
	}
	if c.egress, err = egress.Open(c.resolveService); err != nil {
		return err
	}
	c.prober = &http.Client{Transport: &http.Transport{TLSClientConfig: c.keys.adminTLS}}
	c.etcdProber = &http.Client{Transport: &http.Transport{TLSClientConfig: c.keys.etcdTLS.Clone()}}

	c.access = clusters.Access{Kubeconfig: c.dir.Join("kubeconfig"), EtcdTLS: c.keys.etcdTLS}
	if c.spec.Seed != nil {
		c.access.EtcdPrefix = c.spec.Seed.Prefix
	}
	for _, member := range c.members() {
		c.access.Members = append(c.access.Members, c.keys.config(adminPair, c.addresses.url(at(clusters.APIServer, member))))
		c.access.EtcdEndpoints = append(c.access.EtcdEndpoints, c.addresses.url(at(clusters.Etcd, member)))
	}
	c.access.API = c.access.Members[0]
	if c.spec.ControlPlanes > 1 {
		if err := c.balance(ctx); err != nil {
			return err
		}
	}
	if c.admin, err = kubernetes.NewForConfig(c.access.API); err != nil {
		return fmt.Errorf("make a client: %w", err)
	}
	if c.standIn, err = standin.Start(ctx, c.admin, standIns); err != nil {
		return err
	}
	if c.etcd, err = census.Connect(c.access); err != nil {
		return err
	}
	return component.WriteKubeconfig(c.access.Kubeconfig, c.access.API)
}

func (c *cluster) balance(ctx context.Context) error {
	listener, err := listen(ctx, c.addresses.balancer())
	if err != nil {
		return fmt.Errorf("start the balancer: %w", err)
	}
	var servers []balancer.Server
	for _, member := range c.members() {
		place := at(clusters.APIServer, member)
		servers = append(servers, balancer.Server{
			Address: c.addresses.at(c.addresses.port(place)),
			Ready:   func(ctx context.Context) error { return c.ready(ctx, place) },
		})
	}
	c.balancer = balancer.Serve(listener, servers)
	c.access.API = c.keys.config(adminPair, "https://"+c.addresses.balancer())
	if !process.CanSetHostname() {
		const note = "the apiservers share one identity lease, since this host allows no user namespaces in which to give them host names"
		c.spec.Report(clusters.Event{Note: note})
	}
	return nil
}

// boot starts all of Kubernetes on a running etcd.
func (c *cluster) boot(ctx context.Context) (err error) {
	if c.spec.Seed != nil {
		c.spec.Report(clusters.Event{Doing: "copying the data"})
		if err := c.load(ctx, c.spec.Seed.Data); err != nil {
			return err
		}
	}
	if err := c.startControlPlane(ctx, c.initial(controlPlane...)); err != nil {
		return err
	}
	if err := simulator.Install(ctx, c.admin, c.spec.Seed != nil); err != nil {
		return err
	}
	inherited, err := c.admin.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return fmt.Errorf("list the nodes: %w", err)
	}
	if c.nodes, err = simulator.Start(c.keys.config(kubeletsPair, c.access.API.Host), inherited.Items); err != nil {
		return err
	}
	for _, group := range c.spec.NodeGroups {
		if err := c.AddNodeGroup(ctx, group); err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) Access() clusters.Access { return c.access }

func (c *cluster) Deaths() <-chan *clusters.StartError { return c.deaths }

// Close kills outright, since the data is thrown away.
func (c *cluster) Close(context.Context) error {
	var err error
	c.closing.Do(func() {
		if c.nodes != nil {
			c.nodes.Stop()
		}
		c.killAll()
		if c.balancer != nil {
			err = c.balancer.Close()
		}
		if c.egress != nil {
			err = errors.Join(err, c.egress.Close())
		}
		if c.standIn != nil {
			err = errors.Join(err, c.standIn.Close())
		}
		if c.etcd != nil {
			_ = c.etcd.Close() // It reports its own cancellation.
		}
		if c.prober != nil {
			c.prober.CloseIdleConnections()
			c.etcdProber.CloseIdleConnections()
		}
		err = errors.Join(err, c.dir.Remove())
	})
	return err
}

func (c *cluster) members() []int {
	members := make([]int, c.spec.ControlPlanes)
	for i := range members {
		members[i] = i + 1
	}
	return members
}

// initial returns every member's instances of some components, as the cluster starts.
func (c *cluster) initial(components ...clusters.Component) []clusters.Instance {
	var instances []clusters.Instance
	for _, member := range c.members() {
		for _, component := range components {
			release := c.spec.Release
			if component == clusters.Etcd {
				release = c.spec.Etcd
			}
			instances = append(instances, clusters.Instance{Place: at(component, member), Release: release, Settings: c.spec.Settings})
		}
	}
	return instances
}

// file is the path of one of a place's private files.
func (c *cluster) file(place clusters.Place, name string) string {
	return c.dir.Join(fmt.Sprintf("%s-%d.%s", place.Component, place.Member, name))
}
