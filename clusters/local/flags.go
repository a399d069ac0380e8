package local

import (
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/component"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

type flags = component.Flags

const serviceRange = "10.96.0.0/16"

// arguments writes the files that an instance needs, and returns its command line.
// Only flags that every release since 1.24 knows may stand here without a condition.
func (c *cluster) arguments(instance clusters.Instance) ([]string, error) {
	var set flags
	var err error
	switch instance.Component {
	case clusters.Etcd:
		set = c.etcdFlags(instance.Member)
	case clusters.APIServer:
		set, err = c.apiserverFlags(instance)
	default:
		set, err = c.electedFlags(instance)
	}
	if err == nil && c.spec.Seed != nil {
		err = c.isolate(instance, set)
	}
	if err != nil {
		return nil, err
	}
	return set.With(instance).List(), nil
}

// etcdIdentity holds the flags that etcd shares with the restore of a snapshot.
func (c *cluster) etcdIdentity(member int) flags {
	var peers []string
	for _, peer := range c.members() {
		peers = append(peers, fmt.Sprintf("member-%d=%s", peer, c.addresses.peerURL(peer)))
	}
	return flags{
		"name":                        fmt.Sprintf("member-%d", member),
		"data-dir":                    c.file(at(clusters.Etcd, member), "data"),
		"initial-cluster":             strings.Join(peers, ","),
		"initial-advertise-peer-urls": c.addresses.peerURL(member),
	}
}

// etcdSocket is how apiservers reach a member. It lies in their working folder, which is private. On its TLS port etcd serves gRPC
// through an HTTP server, at twice the cost. etcd wants a socket's name to look like a host and a port.
func etcdSocket(member int) string { return fmt.Sprintf("unix://etcd:%d", member) }

func (c *cluster) etcdFlags(member int) flags {
	set := c.etcdIdentity(member)
	set["listen-peer-urls"] = c.addresses.peerURL(member)
	set["advertise-client-urls"] = c.addresses.url(at(clusters.Etcd, member))
	set["listen-client-urls"] = set["advertise-client-urls"] + "," + etcdSocket(member)
	// The data need not survive the host, and a slow disk must not look like a fault of the cluster.
	set["unsafe-no-fsync"] = "true"
	if c.spec.ControlPlanes == 1 {
		// A lone member still waits for an election, which it cannot lose.
		set["heartbeat-interval"], set["election-timeout"] = "20", "100"
	}
	for _, side := range []string{"", "peer-"} {
		set[side+"cert-file"], set[side+"key-file"] = c.keys.cert(etcdPair), c.keys.key(etcdPair)
		set[side+"trusted-ca-file"], set[side+"client-cert-auth"] = c.keys.cert(etcdCA), "true"
	}
	return set
}

// servingFlags holds what all three Kubernetes components take.
func (c *cluster) servingFlags(instance clusters.Instance) flags {
	return flags{
		"bind-address":         c.addresses.host,
		"secure-port":          strconv.Itoa(c.addresses.port(instance.Place)),
		"tls-cert-file":        c.keys.cert(servingPair),
		"tls-private-key-file": c.keys.key(servingPair),
		"client-ca-file":       c.keys.cert(clusterCA),
	}
}

func (c *cluster) apiserverFlags(instance clusters.Instance) (flags, error) {
	var sockets []string
	for _, member := range c.members() {
		sockets = append(sockets, etcdSocket(member))
	}
	set := c.servingFlags(instance)
	maps.Copy(set, flags{
		"advertise-address": c.addresses.host,
		// Endpoints may not hold a loopback address.
		"endpoint-reconciler-type":           "none",
		"etcd-servers":                       strings.Join(sockets, ","),
		"authorization-mode":                 "Node,RBAC",
		"allow-privileged":                   "true",
		"service-cluster-ip-range":           serviceRange,
		"service-account-issuer":             "https://kubernetes.default.svc",
		"service-account-key-file":           c.keys.cert(tokenSigner),
		"service-account-signing-key-file":   c.keys.key(tokenSigner),
		"proxy-client-cert-file":             c.keys.cert(proxyClient),
		"proxy-client-key-file":              c.keys.key(proxyClient),
		"requestheader-client-ca-file":       c.keys.cert(proxyCA),
		"requestheader-allowed-names":        proxyClient,
		"requestheader-username-headers":     "X-Remote-User",
		"requestheader-group-headers":        "X-Remote-Group",
		"requestheader-extra-headers-prefix": "X-Remote-Extra-",
		// Without this, open watches hold up a shutdown for a minute.
		"shutdown-send-retry-after": "true",
	})
	if len(c.spec.AuditPolicy) > 0 {
		set["audit-log-path"] = c.file(instance.Place, "audit")
		set["audit-log-maxsize"] = "1000000" // In MB. It would be rotated at 100, and is read as one file.
	}
	files := map[string][]byte{
		"audit-policy-file":           c.spec.AuditPolicy,
		"egress-selector-config-file": c.egress.Config(c.spec.Seed != nil),
		"encryption-provider-config":  instance.Settings.EncryptionConfig,
	}
	for flag, content := range files {
		if len(content) == 0 {
			continue
		}
		set[flag] = c.file(instance.Place, flag)
		if err := os.WriteFile(set[flag], content, 0o600); err != nil {
			return nil, fmt.Errorf("configure %s: %w", instance.Place, err)
		}
	}
	return set, nil
}

// electedFlags is for a controller-manager or a scheduler, which talks to its own member's apiserver.
func (c *cluster) electedFlags(instance clusters.Instance) (flags, error) {
	set := c.servingFlags(instance)
	maps.Copy(set, flags{
		"kubeconfig":     c.file(instance.Place, "kubeconfig"),
		"kube-api-qps":   "500",
		"kube-api-burst": "1000",
		// A leader exits when it cannot renew its lease, and no kubelet is here to start it again. So the
		// lease outlasts any restart of its apiserver, and is released for it when it is stopped.
		"leader-elect-lease-duration": (3 * c.spec.StartDeadline).String(),
		"leader-elect-renew-deadline": (2 * c.spec.StartDeadline).String(),
		"leader-elect-retry-period":   "1s",
	})
	if instance.Component == clusters.ControllerManager {
		maps.Copy(set, flags{
			"use-service-account-credentials":  "true",
			"service-account-private-key-file": c.keys.key(tokenSigner),
			"root-ca-file":                     c.keys.cert(clusterCA),
			"cluster-signing-cert-file":        c.keys.cert(clusterCA),
			"cluster-signing-key-file":         c.keys.key(clusterCA),
			"service-cluster-ip-range":         serviceRange,
			// Simulated nodes never fail, and must not seem to while the only apiserver restarts.
			"node-monitor-grace-period": (2 * c.spec.StartDeadline).String(),
			// The default is under /usr, and is created if it is missing.
			"flex-volume-plugin-dir": c.file(instance.Place, "plugins"),
		})
	}
	server := c.addresses.url(at(clusters.APIServer, instance.Member))
	return set, component.WriteKubeconfig(set["kubeconfig"], c.keys.config(string(instance.Component), server))
}

// isolate changes the flags of a copy's component, so that it reaches nothing that the data names and misses nothing of it.
// An apiserver can dial only through the egress proxy. The other components dial only their apiserver, once the volume drivers are off.
func (c *cluster) isolate(instance clusters.Instance, set flags) error {
	if err := component.CheckSealable(instance.Settings); err != nil {
		return err
	}
	seed := c.spec.Seed
	if _, takes := set["service-cluster-ip-range"]; takes && seed.ServiceRange != "" {
		set["service-cluster-ip-range"] = seed.ServiceRange
	}
	v, err := version.Parse(instance.Release.Version)
	switch instance.Component {
	case clusters.Etcd:
		set["quota-backend-bytes"], set["max-request-bytes"] = "17179869184", "10485760"
	case clusters.APIServer:
		if seed.Prefix != "" {
			set["etcd-prefix"] = seed.Prefix
		}
		// This must be of the first range's family. It is only advertised, and lies in the discard prefix.
		if first, _, _ := strings.Cut(seed.ServiceRange, ","); strings.Contains(first, ":") {
			set["advertise-address"] = "100::1"
		}
		// The last would taint each new node until the node controller, which is off, has seen it.
		set["disable-admission-plugins"] = "MutatingAdmissionWebhook,ValidatingAdmissionWebhook,TaintNodesByCondition" +
			ifAtLeast(v, 26, ",ValidatingAdmissionPolicy") + ifAtLeast(v, 32, ",MutatingAdmissionPolicy")
	case clusters.ControllerManager:
		// No kubelet reports, so the node controller would evict. CronJobs and autoscalers would change the workloads by the clock.
		set["controllers"] = "*,-nodelifecycle,-cronjob,-horizontalpodautoscaling,-attachdetach,-persistentvolume-expander" +
			ifAtLeast(v, 29, ",-taint-eviction-controller")
		if !c.bindsVolumes {
			set["controllers"] += ",-persistentvolume-binder"
		}
		for _, idle := range seed.Idle {
			set["controllers"] += ",-" + idle
		}
	}
	return err
}

func ifAtLeast(v version.Version, minor int, text string) string {
	if v.AtLeast(1, minor) {
		return text
	}
	return ""
}
