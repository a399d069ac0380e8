package kind

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"slices"
	"strings"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/switchback-k8s/switchback/internal/backend/balancer"
	"github.com/switchback-k8s/switchback/internal/backend/component"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kindconfig"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// connect sets up the ways in from the host. All lead through ports published on loopback,
// since on macOS and with rootless engines the host cannot reach a container's own address.
func (c *cluster) connect(ctx context.Context, members []*node) error {
	admin, err := adminConfig(ctx, members[0])
	if err != nil {
		return err
	}
	if c.access.EtcdTLS, err = etcdTLS(ctx, members[0]); err != nil {
		return err
	}
	at := func(address string) *rest.Config {
		return &rest.Config{Host: "https://" + address, TLSClientConfig: admin.TLSClientConfig, QPS: -1}
	}
	for _, member := range members {
		api, err := c.engine.PublishedPort(ctx, member.container, kindconfig.APIPort)
		if err != nil {
			return err
		}
		etcd, err := c.engine.PublishedPort(ctx, member.container, kindconfig.EtcdPort)
		if err != nil {
			return err
		}
		c.access.Members = append(c.access.Members, at(api))
		c.access.EtcdEndpoints = append(c.access.EtcdEndpoints, "https://"+etcd)
	}
	c.access.API = c.access.Members[0]
	if len(members) > 1 {
		address, err := c.balance(ctx)
		if err != nil {
			return err
		}
		c.access.API = at(address)
	}
	c.access.Kubeconfig = c.dir.Join("kubeconfig")
	if err := component.WriteKubeconfig(c.access.Kubeconfig, c.access.API); err != nil {
		return err
	}
	if err := c.copyAdminCert(ctx, c.all()); err != nil {
		return err
	}
	c.client, err = kubernetes.NewForConfig(c.access.API)
	return err
}

// adminConfig takes the credentials that bypass RBAC, so that components answer even when
// no apiserver can vouch for the caller. Since 1.29 kubeadm keeps them in a file of their own.
func adminConfig(ctx context.Context, n *node) (*rest.Config, error) {
	kubeconfig, err := n.Run(ctx, "cd /etc/kubernetes; cat super-admin.conf 2>/dev/null || cat admin.conf")
	if err != nil {
		return nil, fmt.Errorf("read the kubeconfig of %s: %w", n, err)
	}
	return clientcmd.RESTConfigFromKubeConfig(kubeconfig)
}

// copyAdminCert lets scripts on the nodes ask the components there.
func (c *cluster) copyAdminCert(ctx context.Context, nodes []*node) error {
	return each(nodes, func(n *node) error {
		return n.WriteFile(ctx, adminPEM, slices.Concat(c.access.API.CertData, c.access.API.KeyData))
	})
}

func etcdTLS(ctx context.Context, n *node) (*tls.Config, error) {
	var files rest.TLSClientConfig
	for path, content := range map[string]*[]byte{pki + "etcd/ca.crt": &files.CAData, etcdCert: &files.CertData, etcdKey: &files.KeyData} {
		var err error
		if *content, err = n.ReadFile(ctx, path); err != nil {
			return nil, err
		}
	}
	return rest.TLSConfigFor(&rest.Config{TLSClientConfig: files})
}

func (c *cluster) balance(ctx context.Context) (address string, err error) {
	var servers []balancer.Server
	for _, member := range c.access.Members {
		client, err := kubernetes.NewForConfig(member)
		if err != nil {
			return "", err
		}
		servers = append(servers, balancer.Server{
			Address: strings.TrimPrefix(member.Host, "https://"),
			Ready:   func(ctx context.Context) error { return kube.Ready(ctx, client) },
		})
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("start the balancer: %w", err)
	}
	running := balancer.Serve(listener, servers)
	c.stops = append(c.stops, func() { _ = running.Close() })
	return listener.Addr().String(), nil
}

// awaitAccess waits until the host, too, finds the API ready.
func (c *cluster) awaitAccess(ctx context.Context) error {
	return c.await(ctx, "the API at "+c.access.API.Host, func(ctx context.Context) error { return kube.Ready(ctx, c.client) })
}
