package kind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kindconfig"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kubeadm"
	"github.com/switchback-k8s/switchback/internal/base/files"
)

func (b *backend) Create(ctx context.Context, spec clusters.Spec) (clusters.Cluster, error) {
	assets, err := b.prepare(ctx, spec)
	if err != nil {
		return nil, err
	}
	dir, err := files.NewWorkDir(engine.FolderPurpose)
	if err != nil {
		return nil, err
	}
	spec.ControlPlanes = max(spec.ControlPlanes, 1)
	spec.LogDir = cmp.Or(spec.LogDir, dir.Path)
	spec.StartDeadline = cmp.Or(spec.StartDeadline, 2*time.Minute)
	spec.DrainDeadline = cmp.Or(spec.DrainDeadline, 2*time.Minute)
	c := &cluster{
		assets: assets, spec: spec, report: reporter(spec), dir: dir,
		name: filepath.Base(dir.Path), configuredBy: spec.Release, leader: 1, checkedLogs: map[string]bool{},
	}
	if err = c.start(ctx); err == nil {
		return c, nil
	}
	_, refused := errors.AsType[*clusters.Refusal](err)
	_, failed := errors.AsType[*clusters.StartError](err)
	if (refused || failed) && c.client != nil {
		return c, err
	}
	uncancelled := context.WithoutCancel(ctx)
	if ctx.Err() == nil {
		err = errors.Join(err, c.ExportLogs(uncancelled))
	}
	return nil, errors.Join(err, c.Close(uncancelled))
}

func (c *cluster) start(ctx context.Context) error {
	if err := os.MkdirAll(c.spec.LogDir, 0o755); err != nil {
		return fmt.Errorf("make the log folder: %w", err)
	}
	if err := os.Mkdir(c.volumesOnHost(), 0o755); err != nil {
		return fmt.Errorf("make the folder for volumes: %w", err)
	}
	if err := c.saveUserImages(ctx); err != nil {
		return err
	}
	plans := c.planMembers()
	for _, group := range c.spec.NodeGroups {
		plans = append(plans, planGroup(group)...)
	}
	nodes, err := c.provision(ctx, plans)
	if err != nil {
		return err
	}
	members, workers := nodes[:c.spec.ControlPlanes], nodes[c.spec.ControlPlanes:]
	if err := c.initFirst(ctx, members); err != nil {
		return err
	}
	// etcd takes one new member at a time.
	for _, member := range members[1:] {
		if err := c.joinMember(ctx, members[0], member); err != nil {
			return err
		}
	}
	if err := c.joinWorkers(ctx, workers); err != nil {
		return err
	}
	if err := c.installAddOns(ctx, members[0]); err != nil {
		return err
	}
	if err := c.finishJoin(ctx, nodes); err != nil {
		return err
	}
	return c.awaitControlPlane(ctx)
}

func (c *cluster) planMembers() []nodePlan {
	plans := make([]nodePlan, c.spec.ControlPlanes)
	for i := range plans {
		plans[i] = nodePlan{
			Node:   kindconfig.Node{Name: fmt.Sprintf("control-plane-%d", i+1), Member: true},
			member: i + 1, release: c.spec.Release, settings: c.spec.Settings,
		}
		if len(c.spec.NodeGroups) == 0 {
			plans[i].Taints = []corev1.Taint{} // As in kind, pods then run on the control plane.
		}
	}
	return plans
}

func (c *cluster) saveUserImages(ctx context.Context) error {
	for i, image := range c.userImages {
		archive := image
		if !isArchive(image) {
			archive = c.dir.Join(fmt.Sprintf("image-%d.tar", i))
			if _, err := c.engine.Run(ctx, "save", "--output", archive, image); err != nil {
				return err
			}
		}
		c.userArchives = append(c.userArchives, archive)
	}
	return nil
}

// initFirst makes the cluster's keys before it starts anything, so that a first
// member that does not come up can still be reached and examined.
func (c *cluster) initFirst(ctx context.Context, members []*node) error {
	first := members[0]
	for _, command := range kubeadm.InitCredentials() {
		if err := c.kubeadm(ctx, first, command); err != nil {
			return err
		}
	}
	if err := c.connect(ctx, members); err != nil {
		return err
	}
	return c.kubeadm(ctx, first, kubeadm.Init(), memberComponents...)
}

// sharedKeys are the files under /etc/kubernetes/pki that all members have in common.
const sharedKeys = "ca.crt ca.key sa.pub sa.key front-proxy-ca.crt front-proxy-ca.key etcd/ca.crt etcd/ca.key"

func (c *cluster) joinMember(ctx context.Context, first, member *node) error {
	for file := range strings.FieldsSeq(sharedKeys) {
		content, err := first.ReadFile(ctx, pki+file)
		if err != nil {
			return err
		}
		if err := member.WriteFile(ctx, pki+file, content); err != nil {
			return err
		}
	}
	// A joining apiserver exits until its etcd has joined, so only the kubelet is watched.
	return c.kubeadm(ctx, member, kubeadm.Join(), clusters.Kubelet)
}
