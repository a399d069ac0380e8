package kind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	kindcluster "sigs.k8s.io/kind/pkg/cluster"
	kindexec "sigs.k8s.io/kind/pkg/exec"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kindconfig"
	"github.com/switchback-k8s/switchback/internal/backend/kind/nodeimage"
)

// nodePlan describes a node before it exists.
type nodePlan struct {
	kindconfig.Node
	member   int
	group    string
	labels   map[string]string
	release  clusters.Release
	settings clusters.Settings
}

// provision makes nodes that lack only their run of kubeadm.
func (c *cluster) provision(ctx context.Context, plans []nodePlan) ([]*node, error) {
	batch := c.nextBatch(plans)
	nodes := make([]*node, len(plans))
	for i, plan := range plans {
		if plan.group == "control-plane" {
			return nil, errors.New(`a node group cannot be named "control-plane": its nodes would take the members' names`)
		}
		nodes[i] = c.newNode(plan, batch.Container(i))
	}
	err := c.timed("kind is starting "+names(nodes), func() error {
		if err := c.runKind(batch); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		c.mu.Lock()
		c.nodes = append(c.nodes, nodes...)
		c.mu.Unlock()
		return each(nodes, func(n *node) error { return n.boot(ctx, c) })
	})
	if err != nil {
		return nil, err
	}
	if err := each(nodes, func(n *node) error { return c.configureNode(ctx, n) }); err != nil {
		return nil, err
	}
	return nodes, c.timed("importing images into "+names(nodes), func() error {
		return each(nodes, func(n *node) error { return c.preloadImages(ctx, n) })
	})
}

// nextBatch names the first batch after the cluster, so that kind's own commands work on it.
func (c *cluster) nextBatch(plans []nodePlan) kindconfig.Batch {
	batch := kindconfig.Batch{
		Name: c.name, Image: c.image.Name, Assembled: c.image.Assembled,
		Mounts: []v1alpha4.Mount{
			{HostPath: c.store, ContainerPath: nodeimage.Mount, Readonly: true},
			{HostPath: c.bundles[c.configuredBy].VersionFile, ContainerPath: "/kind/version", Readonly: true},
			{HostPath: c.bundles[c.configuredBy].VersionFile, ContainerPath: engine.Mark(c.dir.Path), Readonly: true},
			{HostPath: c.volumesOnHost(), ContainerPath: provisioner.Folder},
		},
	}
	if c.batches++; c.batches > 1 {
		batch.Name += fmt.Sprintf("-%d", c.batches)
	}
	for _, plan := range plans {
		batch.Nodes = append(batch.Nodes, plan.Node)
	}
	return batch
}

func (c *cluster) newNode(plan nodePlan, container string) *node {
	n := &node{
		Shell: c.engine.Shell(container), name: plan.Name, container: container,
		member: plan.member, group: plan.group, labels: plan.labels,
		controlPlaneBy: c.configuredBy, kubeletConfigBy: c.configuredBy,
		running: map[clusters.Component]clusters.Instance{}, linked: map[string]clusters.Release{}, imported: map[string]string{},
	}
	for _, component := range n.components() {
		n.running[component] = clusters.Instance{Place: n.place(component), Release: plan.release, Settings: plan.settings}
	}
	return n
}

// runKind cannot be interrupted, but is short: the image is there, and kind stops before Kubernetes.
func (c *cluster) runKind(batch kindconfig.Batch) error {
	config, err := batch.Config(c.config)
	if err != nil {
		return err
	}
	provider := kindcluster.ProviderWithDocker()
	if c.engine == engine.Podman {
		provider = kindcluster.ProviderWithPodman()
	}
	err = kindcluster.NewProvider(provider).Create(batch.Name,
		kindcluster.CreateWithV1Alpha4Config(config),
		kindcluster.CreateWithStopBeforeSettingUpKubernetes(true),
		kindcluster.CreateWithKubeconfigPath(c.dir.Join("kind-kubeconfig")))
	if err == nil {
		return nil
	}
	if failed := kindexec.RunErrorForError(err); failed != nil {
		// The command line is left out: it can hold a proxy's password.
		err = errors.New(strings.TrimSpace(string(failed.Output)))
	}
	return fmt.Errorf(`kind could not start its nodes on %s (see "switchback doctor"): %w`, c.engine, err)
}

// configureNode gives a node its programs and settings. Its kubeadm is the one that last configured the
// cluster, as kubeadm's skew policy asks, whatever the release of its kubelet.
func (c *cluster) configureNode(ctx context.Context, n *node) error {
	if _, err := n.Run(ctx, `printf %s "$1" >>/etc/hosts`, c.hosts(n)); err != nil {
		return fmt.Errorf("write /etc/hosts on %s: %w", n.name, err)
	}
	if err := n.link(ctx, c.assets, c.configuredBy, "kubeadm", "crictl"); err != nil {
		return err
	}
	if err := c.setKubelet(ctx, n, n.running[clusters.Kubelet]); err != nil {
		return err
	}
	if n.member == 0 {
		return nil
	}
	for _, component := range controlPlane {
		if _, err := c.setStaticPod(ctx, n, n.running[component]); err != nil {
			return err
		}
	}
	return nil
}

// hosts lists every member under the control plane's one name, a member's own address first.
// Clients try each address in turn, so nodes need no balancer to outlive a member.
func (c *cluster) hosts(n *node) string {
	lines := []string{n.address + " " + n.name}
	for _, member := range c.members() {
		position := len(lines)
		if member == n {
			position = 0
		}
		lines = slices.Insert(lines, position, member.address+" "+kindconfig.Endpoint)
	}
	return "\n" + strings.Join(lines, "\n") + "\n"
}

// preloadImages imports the images of the whole path, so that no step waits for them.
// Those in use come last, in case two builds share a name.
func (c *cluster) preloadImages(ctx context.Context, n *node) error {
	for _, release := range slices.Concat(c.spec.Later, []clusters.Release{c.configuredBy}) {
		if err := n.importImages(ctx, c.assets, release); err != nil {
			return err
		}
	}
	for _, archive := range c.userArchives {
		if err := n.load(ctx, c.engine, archive); err != nil {
			return err
		}
	}
	return nil
}

func names(nodes []*node) string {
	list := make([]string, len(nodes))
	for i, n := range nodes {
		list[i] = n.name
	}
	return strings.Join(list, ", ")
}
