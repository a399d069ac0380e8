package kind

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"text/template"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/backend/kind/nodeimage"
)

// installAddOns gives the cluster a default StorageClass, and the pod network of kind's images, installed
// as kind would. The assembled image's network is addPodRoutes.
func (c *cluster) installAddOns(ctx context.Context, first *node) error {
	if err := c.startProvisioner(ctx, first); err != nil || c.image.Assembled {
		return err
	}
	return c.timed("installing kind's pod network", func() error {
		manifest, err := first.ReadFile(ctx, nodeimage.CNIManifest)
		if err != nil {
			return err
		}
		if manifest, err = fillManifest(manifest, c.config.Networking.PodSubnet); err != nil {
			return fmt.Errorf("fill in %s: %w", nodeimage.CNIManifest, err)
		}
		const apply = `printf %s "$1" | kubectl --kubeconfig=/etc/kubernetes/admin.conf apply -f -`
		if _, err := first.Run(ctx, apply, string(manifest)); err != nil {
			return fmt.Errorf("apply %s: %w", nodeimage.CNIManifest, err)
		}
		return nil
	})
}

// fillManifest expands a node image's manifest, if it carries the comment by which it asks for that.
func fillManifest(manifest []byte, podSubnet string) ([]byte, error) {
	if !bytes.Contains(manifest, []byte("would you kindly template this file")) {
		return manifest, nil
	}
	parsed, err := template.New("manifest").Option("missingkey=error").Parse(string(manifest))
	if err != nil {
		return nil, err
	}
	var filled bytes.Buffer
	err = parsed.Execute(&filled, map[string]string{"PodSubnet": podSubnet})
	return filled.Bytes(), err
}

// addPodRoutes is the assembled image's pod network. It needs no pod: each new node gets a CNI
// configuration for its range, and every node a route to every other's.
func (c *cluster) addPodRoutes(ctx context.Context, joined []*node) error {
	err := each(joined, func(n *node) error {
		return c.await(ctx, "the pod range of "+n.name, func(ctx context.Context) error {
			object, err := c.client.CoreV1().Nodes().Get(ctx, n.name, metav1.GetOptions{})
			if err != nil {
				return err
			}
			if n.podRange = object.Spec.PodCIDR; n.podRange == "" {
				return errors.New("the controller-manager has given it none")
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	routed := c.where(func(n *node) bool { return n.podRange != "" })
	err = each(routed, func(n *node) error {
		for _, other := range routed {
			if other == n {
				continue
			}
			if _, err := n.Run(ctx, `ip route replace "$1" via "$2"`, other.podRange, other.address); err != nil {
				return fmt.Errorf("route from %s to the pods of %s: %w", n.name, other.name, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return each(joined, func(n *node) error {
		const masquerade = `iptables -w -t nat -A POSTROUTING -s "$1" ! -d "$2" -j MASQUERADE`
		if _, err := n.Run(ctx, masquerade, n.podRange, c.config.Networking.PodSubnet); err != nil {
			return fmt.Errorf("let the pods of %s reach other networks: %w", n.name, err)
		}
		return n.WriteFile(ctx, "/etc/cni/net.d/10-switchback.conflist", fmt.Appendf(nil, cniConfig, n.podRange))
	})
}

const cniConfig = `{"cniVersion": "0.4.0", "name": "switchback", "plugins": [
  {"type": "ptp", "ipam": {"type": "host-local", "ranges": [[{"subnet": %q}]], "routes": [{"dst": "0.0.0.0/0"}]}},
  {"type": "portmap", "capabilities": {"portMappings": true}}]}`

// awaitAddOns waits until kube-proxy, CoreDNS and kind's pod network have rolled out.
// CoreDNS counts once it has one pod of its latest template, as all others may lack a node.
func (c *cluster) awaitAddOns(ctx context.Context) error {
	const notRolledOut = "%s has %d of %d pods updated and %d available"
	apps, system := c.client.AppsV1(), metav1.NamespaceSystem
	return c.await(ctx, "the add-ons", func(ctx context.Context) error {
		daemons, err := apps.DaemonSets(system).List(ctx, metav1.ListOptions{LabelSelector: "k8s-app in (kube-proxy, kindnet)"})
		if err != nil {
			return err
		}
		for _, set := range daemons.Items {
			s := set.Status
			if s.ObservedGeneration < set.Generation || min(s.UpdatedNumberScheduled, s.NumberAvailable) < s.DesiredNumberScheduled {
				return fmt.Errorf(notRolledOut, set.Name, s.UpdatedNumberScheduled, s.DesiredNumberScheduled, s.NumberAvailable)
			}
		}
		servers, err := apps.Deployments(system).List(ctx, metav1.ListOptions{LabelSelector: "k8s-app=kube-dns"})
		if err != nil {
			return err
		}
		for _, dns := range servers.Items {
			s := dns.Status
			updating := s.ObservedGeneration < dns.Generation || s.UpdatedReplicas < s.Replicas
			if updating || s.AvailableReplicas < min(1, *dns.Spec.Replicas) {
				return fmt.Errorf(notRolledOut, dns.Name, s.UpdatedReplicas, s.Replicas, s.AvailableReplicas)
			}
		}
		return nil
	})
}
