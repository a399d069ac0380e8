package kind

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/component"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kubeadm"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

func (c *cluster) Change(ctx context.Context, instances []clusters.Instance) error {
	moves, err := c.moves(instances)
	if err != nil {
		return err
	}
	c.allUp = false
	// failed holds the controller-managers and schedulers that did not start. The rest of the control plane does without them.
	var failed error
	for _, m := range moves {
		switch instance := m.instances[0]; {
		case instance.Component == clusters.Kubelet && failed != nil:
		case len(m.instances) > 1:
			err = c.upgradeMember(ctx, m.node, m.instances)
		case instance.Component == clusters.Kubelet:
			err = c.moveKubelet(ctx, m.node, instance)
		default:
			err = c.moveStaticPod(ctx, m.node, instance)
		}
		if failure, ok := errors.AsType[*clusters.StartError](err); ok && slices.Contains(elected, failure.Component) {
			failed, err = errors.Join(failed, err), nil
		} else if err != nil {
			return errors.Join(failed, err)
		}
	}
	if failed != nil {
		return failed
	}
	return c.awaitControlPlane(ctx)
}

// move is a change to one node: of one component, or by kubeadm of a member's whole control plane.
type move struct {
	node      *node
	instances []clusters.Instance
}

// moves keeps the order of instances. A kubeadm upgrade takes the place of the first that it covers.
func (c *cluster) moves(instances []clusters.Instance) ([]move, error) {
	var moves []move
	upgraded := map[*node]bool{}
	for _, instance := range instances {
		nodes, err := c.at(instance.Place)
		if err != nil {
			return nil, err
		}
		for _, n := range nodes {
			batch := n.kubeadmUpgrade(instances)
			switch {
			case batch == nil || !slices.Contains(controlPlane, instance.Component):
				moves = append(moves, move{n, []clusters.Instance{instance}})
			case !upgraded[n]:
				upgraded[n] = true
				moves = append(moves, move{n, batch})
			}
		}
	}
	return moves, nil
}

// kubeadmUpgrade returns the member's three control-plane instances if kubeadm should move them:
// all go to one release, which kubeadm did not install here, and which not all of them run already.
func (n *node) kubeadmUpgrade(instances []clusters.Instance) []clusters.Instance {
	var batch []clusters.Instance
	moving := false
	for _, component := range controlPlane {
		i := slices.IndexFunc(instances, func(instance clusters.Instance) bool { return instance.Place == n.place(component) })
		if i < 0 {
			return nil
		}
		batch = append(batch, instances[i])
		to := instances[i].Release
		if to != batch[0].Release || to == n.controlPlaneBy {
			return nil
		}
		moving = moving || to != n.running[component].Release
	}
	if !moving {
		return nil
	}
	return batch
}

// upgradeMember runs the target's kubeadm: "upgrade apply" on the first member to go to a release,
// and "upgrade node" on the others. kubeadm moves etcd too, and the add-ons with the last member.
func (c *cluster) upgradeMember(ctx context.Context, n *node, instances []clusters.Instance) error {
	to := instances[0].Release
	if err := n.link(ctx, c.assets, to, "kubeadm", "crictl"); err != nil {
		return err
	}
	if err := n.importImages(ctx, c.assets, to); err != nil {
		return err
	}
	command := kubeadm.UpgradeNode()
	if c.configuredBy != to {
		target, err := version.Parse(to.Version)
		if err != nil {
			return err
		}
		command = kubeadm.UpgradeApply(target)
	}
	before := maps.Clone(n.running)
	for _, instance := range instances {
		if _, err := c.setStaticPod(ctx, n, instance); err != nil {
			return err
		}
	}
	if err := c.kubeadm(ctx, n, command, staticPods...); err != nil {
		if _, refused := errors.AsType[*clusters.Refusal](err); refused {
			n.running = before // A step may expect the refusal, and a later one try again.
		}
		return err
	}
	c.configuredBy, n.controlPlaneBy, n.kubeletConfigBy = to, to, to
	return c.timed(fmt.Sprintf("waiting for %s and the add-ons", n), func() error {
		if err := c.awaitMember(ctx, n); err != nil {
			return err
		}
		return c.awaitAddOns(ctx)
	})
}

// moveStaticPod changes one component by its manifest. etcd only restarts: its release is kubeadm's choice.
func (c *cluster) moveStaticPod(ctx context.Context, n *node, instance clusters.Instance) error {
	var image string
	if instance.Component != clusters.Etcd && instance.Release != n.running[instance.Component].Release {
		err := n.importImages(ctx, c.assets, instance.Release)
		if err != nil {
			return err
		}
		if image, err = imageOf(c.bundles[instance.Release], program(instance.Component)); err != nil {
			return err
		}
	}
	pod, err := c.setStaticPod(ctx, n, instance)
	if err != nil {
		return err
	}
	manifest, err := n.ReadFile(ctx, pod.ManifestPath())
	if err != nil {
		return err
	}
	if manifest, err = pod.Rewrite(manifest, image); err != nil {
		return err
	}
	return c.timed(fmt.Sprintf("starting %s", instance.Place), func() error {
		earlier, err := n.logFiles(ctx)
		if err != nil {
			return err
		}
		if err := n.WriteFile(ctx, pod.ManifestPath(), manifest); err != nil {
			return err
		}
		return c.awaitComponent(ctx, n, instance.Component, earlier, nil)
	})
}

const (
	auditLog    = kubeadm.AuditDir + "/audit.log"
	auditPolicy = kubeadm.SettingsDir + "/audit-policy.yaml"
)

// setStaticPod writes the files behind an instance's settings, and the patch by which kubeadm applies them.
func (c *cluster) setStaticPod(ctx context.Context, n *node, instance clusters.Instance) (kubeadm.StaticPod, error) {
	n.starts++
	n.running[instance.Component] = instance
	own, files := component.Flags{}, map[string][]byte{}
	if instance.Component == clusters.APIServer && len(c.spec.AuditPolicy) > 0 {
		files[auditPolicy] = c.spec.AuditPolicy
		// Audit counts bytes, so the log must never rotate.
		own["audit-policy-file"], own["audit-log-path"], own["audit-log-maxsize"] = auditPolicy, auditLog, "1000000"
	}
	if config := instance.Settings.EncryptionConfig; instance.Component == clusters.APIServer && len(config) > 0 {
		// Each start has a file of its own, so that the manifest that kubeadm may fall back to keeps its keys.
		path := fmt.Sprintf("%s/encryption-%d.yaml", kubeadm.SettingsDir, n.starts)
		files[path], own["encryption-provider-config"] = config, path
	}
	pod := kubeadm.StaticPod{Program: program(instance.Component), Args: own.With(instance).List(), Start: n.starts}
	patch, err := pod.Patch()
	if err != nil {
		return pod, err
	}
	files[pod.PatchPath()] = patch
	for path, content := range files {
		if err := n.WriteFile(ctx, path, content); err != nil {
			return pod, err
		}
	}
	return pod, nil
}
