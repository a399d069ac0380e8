package local

import (
	"crypto/tls"
	"errors"
	"fmt"
	"os"

	"k8s.io/client-go/rest"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/local/simulator"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/base/pki"
)

// The names of key pairs, each stored as NAME.crt and NAME.key. A component's client pair has the component's name.
const (
	clusterCA    = "ca"
	etcdCA       = "etcd-ca"
	proxyCA      = "front-proxy-ca"
	webhookCA    = "webhook-ca"
	servingPair  = "serving"
	etcdPair     = "etcd"
	etcdClient   = "etcd-client"
	proxyClient  = "front-proxy-client"
	tokenSigner  = "service-account"
	adminPair    = "admin"
	kubeletsPair = "simulator"
)

// credentials are a cluster's keys. etcd has an authority of its own, so no Kubernetes client can reach it.
type credentials struct {
	dir               *files.WorkDir
	pairs             map[string]pki.Pair
	adminTLS, etcdTLS *tls.Config
}

func newCredentials(dir *files.WorkDir, host string) (*credentials, error) {
	c := &credentials{dir: dir, pairs: map[string]pki.Pair{}}
	issued := map[string]map[string]pki.Identity{
		clusterCA: {
			servingPair:                        {User: "serving", Hosts: []string{host, "kubernetes.default.svc"}},
			adminPair:                          {User: "switchback:admin", Groups: []string{"system:masters"}},
			kubeletsPair:                       {User: simulator.User},
			string(clusters.ControllerManager): {User: "system:kube-controller-manager"},
			string(clusters.Scheduler):         {User: "system:kube-scheduler"},
		},
		// An etcd member checks a peer's source address against its certificate, and that address is 127.0.0.1.
		etcdCA:      {etcdPair: {User: "etcd", Hosts: []string{host, "127.0.0.1"}}, etcdClient: {User: "etcd-client"}},
		proxyCA:     {proxyClient: {User: proxyClient}},
		tokenSigner: nil,
	}
	for authorityName, identities := range issued {
		authority, err := pki.NewAuthority("switchback-" + authorityName)
		if err != nil {
			return nil, err
		}
		c.pairs[authorityName] = authority.Pair
		for name, identity := range identities {
			if c.pairs[name], err = authority.Issue(identity); err != nil {
				return nil, err
			}
		}
	}
	for name, pair := range c.pairs {
		if err := errors.Join(os.WriteFile(c.cert(name), pair.Cert, 0o600), os.WriteFile(c.key(name), pair.Key, 0o600)); err != nil {
			return nil, fmt.Errorf("save certificates: %w", err)
		}
	}
	var adminErr, etcdErr error
	c.adminTLS, adminErr = rest.TLSConfigFor(c.config(adminPair, ""))
	c.etcdTLS, etcdErr = rest.TLSConfigFor(&rest.Config{TLSClientConfig: c.clientTLS(etcdCA, etcdClient)})
	return c, errors.Join(adminErr, etcdErr)
}

func (c *credentials) cert(name string) string { return c.dir.Join(name + ".crt") }
func (c *credentials) key(name string) string  { return c.dir.Join(name + ".key") }

func (c *credentials) clientTLS(authority, name string) rest.TLSClientConfig {
	return rest.TLSClientConfig{CAData: c.pairs[authority].Cert, CertData: c.pairs[name].Cert, KeyData: c.pairs[name].Key}
}

func (c *credentials) config(name, server string) *rest.Config {
	return &rest.Config{
		Host:               server,
		TLSClientConfig:    c.clientTLS(clusterCA, name),
		UserAgent:          "switchback-" + name,
		QPS:                -1,
		DisableCompression: true,
		WarningHandler:     rest.NoWarnings{},
	}
}
