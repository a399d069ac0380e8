package kind

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/component"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kubeadm"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/kube/drain"
)

// moveKubelet follows kubeadm's procedure: configure, drain, restart, uncordon.
// A kubelet that keeps its release is only restarted.
func (c *cluster) moveKubelet(ctx context.Context, n *node, instance clusters.Instance) error {
	if instance.Release == n.running[clusters.Kubelet].Release {
		return c.restartKubelet(ctx, n, instance)
	}
	if err := c.configureKubelet(ctx, n, instance.Release); err != nil {
		return err
	}
	cordoned, err := drain.Cordon(ctx, c.client, n.name, true)
	if err != nil {
		return err
	}
	if err := c.timed("draining "+n.name, func() error { return drain.Evict(ctx, c.client, n.name, c.spec.DrainDeadline) }); err != nil {
		return err
	}
	if err := c.restartKubelet(ctx, n, instance); err != nil || !cordoned {
		return err // A node that somebody else cordoned stays so.
	}
	_, err = drain.Cordon(ctx, c.client, n.name, false)
	return err
}

// configureKubelet has a release's kubeadm write the kubelet's configuration, unless it already has.
func (c *cluster) configureKubelet(ctx context.Context, n *node, release clusters.Release) error {
	if n.kubeletConfigBy == release {
		return nil
	}
	if err := n.link(ctx, c.assets, release, "kubeadm", "crictl"); err != nil {
		return err
	}
	command := kubeadm.UpgradeNode()
	if n.member > 0 {
		command = kubeadm.UpgradeKubeletConfig()
	}
	if err := c.kubeadm(ctx, n, command); err != nil {
		return err
	}
	n.kubeletConfigBy = release
	return nil
}

func (c *cluster) restartKubelet(ctx context.Context, n *node, instance clusters.Instance) error {
	if err := c.setKubelet(ctx, n, instance); err != nil {
		return err
	}
	return c.timed(fmt.Sprintf("starting kubelet %s on %s", instance.Release.Version, n.name), func() error {
		if _, err := n.Run(ctx, "systemctl stop kubelet; systemctl start kubelet"); err != nil {
			return fmt.Errorf("restart the kubelet of %s: %w", n.name, err)
		}
		if err := c.awaitNode(ctx, n); err != nil || n.member == 0 {
			return err
		}
		return c.awaitStaticPods(ctx, n)
	})
}

// awaitStaticPods waits out a restart that may not have begun yet. A kubelet knows a static pod by a hash
// that differs between releases, so a new one replaces the whole member, seconds after its node is ready.
func (c *cluster) awaitStaticPods(ctx context.Context, n *node) error {
	const hash = "kubernetes.io/config.hash"
	err := c.await(ctx, "the static pods of "+n.name, func(ctx context.Context) error {
		answer, err := n.get(ctx, clusters.Kubelet, "https://127.0.0.1:10250/pods", "")
		if err != nil {
			return err
		}
		var known corev1.PodList
		if err := json.Unmarshal([]byte(answer), &known); err != nil {
			return err
		}
		for _, component := range staticPods {
			mirror, err := c.client.CoreV1().Pods(metav1.NamespaceSystem).Get(ctx, program(component)+"-"+n.name, metav1.GetOptions{})
			if err != nil {
				return err
			}
			sameHash := func(pod corev1.Pod) bool { return pod.Annotations[hash] == mirror.Annotations[hash] }
			current := slices.ContainsFunc(known.Items, sameHash)
			if statuses := mirror.Status.ContainerStatuses; !current || len(statuses) == 0 || !statuses[0].Ready {
				return fmt.Errorf("%s is not yet ready under the new kubelet", mirror.Name)
			}
		}
		return nil
	})
	if ctx.Err() == nil {
		// A component that is down explains more than a pod that is late.
		return cmp.Or(c.awaitMember(ctx, n), err)
	}
	return err
}

// setKubelet puts the program and the flags in place for the kubelet's next start.
func (c *cluster) setKubelet(ctx context.Context, n *node, instance clusters.Instance) error {
	v, err := version.Parse(instance.Release.Version)
	if err != nil {
		return err
	}
	own := component.Flags{}
	if n.cgroupV1 && v.AtLeast(1, 35) {
		own["fail-cgroupv1"] = "false"
		c.note("kubelet %s runs with --fail-cgroupv1=false, because the host has cgroup v1", v)
	}
	if err := n.link(ctx, c.assets, instance.Release, "kubelet", "kubectl"); err != nil {
		return err
	}
	n.running[clusters.Kubelet] = instance
	return n.WriteFile(ctx, "/etc/default/kubelet", kubeletDefaults(n.kubeletFlags, own.With(instance).List()))
}

// kubeletDefaults quotes twice, since systemd unquotes when it reads the file and again when it splits the variable.
func kubeletDefaults(imageFlags string, flags []string) []byte {
	quote := func(text string) string { return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"` }
	words := strings.Fields(strings.Trim(imageFlags, `"`))
	for _, flag := range flags {
		words = append(words, quote(flag))
	}
	return []byte("KUBELET_EXTRA_ARGS=" + quote(strings.Join(words, " ")) + "\n")
}

// awaitNode waits until the kubelet is healthy, and its Node is ready and has its version.
func (c *cluster) awaitNode(ctx context.Context, n *node) error {
	return c.awaitComponent(ctx, n, clusters.Kubelet, nil, func(ctx context.Context) error {
		running, err := n.version(ctx, clusters.Kubelet)
		if err != nil {
			return err
		}
		object, err := c.client.CoreV1().Nodes().Get(ctx, n.name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if reported := strings.TrimPrefix(object.Status.NodeInfo.KubeletVersion, "v"); reported != running {
			return fmt.Errorf("node %s still reports %s", n.name, reported)
		}
		for _, condition := range object.Status.Conditions {
			if condition.Type == corev1.NodeReady && condition.Status != corev1.ConditionTrue {
				return fmt.Errorf("node %s is not ready: %s", n.name, condition.Message)
			}
		}
		return nil
	})
}
