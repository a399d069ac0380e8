// Package kindconfig reads a user's kind configuration, and fits Switchback's nodes into it.
package kindconfig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"

	"github.com/switchback-k8s/switchback/internal/backend/kind/kubeadm"
	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

const (
	// Endpoint is the name by which nodes reach the members. It ends in .svc, which kind exempts from HTTP proxies.
	Endpoint = "control-plane.switchback.svc"
	// APIPort is published on the host's loopback for every member.
	APIPort = 6443
	// EtcdPort is published likewise.
	EtcdPort = 2379

	apiVersion = "kind.x-k8s.io/v1alpha4"
)

// Load reads a kind Cluster configuration strictly, and fills in kind's defaults. Without a path it gives only those.
func Load(path string) (*v1alpha4.Cluster, error) {
	config := &v1alpha4.Cluster{}
	if path != "" {
		content, err := yamlfile.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("read the kind configuration %s: %w", path, err)
		}
		if err = decode(path, content, config); err == nil {
			err = check(config)
		}
		if err != nil {
			return nil, fmt.Errorf("%s is not a kind configuration that Switchback can use: %w", path, err)
		}
	}
	v1alpha4.SetDefaultsCluster(config)
	return config, nil
}

// goType is how the decoder ends its error for an unknown key.
var goType = regexp.MustCompile(` in type \S+`)

// decode leaves the fields to kind's own tags, once the file has parsed.
func decode(path string, content []byte, config *v1alpha4.Cluster) error {
	documents, err := yamlfile.Parse(path, content)
	if err != nil {
		return err
	}
	if len(documents) > 1 {
		return fmt.Errorf("it holds more than one document: remove the one on line %d", documents[1].Line)
	}
	text, err := yamlfile.Text(path, content)
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	for err == nil { // An empty document changes nothing.
		err = decoder.Decode(config)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return errors.New(goType.ReplaceAllString(strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:"), ": check its spelling"))
}

// check rejects what would keep a cluster from starting, or a second one from running beside it.
func check(config *v1alpha4.Cluster) error {
	var errs []error
	reject := func(wrong bool, remedy string) {
		if wrong {
			errs = append(errs, errors.New(remedy))
		}
	}
	network := config.Networking
	reject(config.Kind != "Cluster" || config.APIVersion != apiVersion, "begin it with kind: Cluster and apiVersion: "+apiVersion)
	reject(cmp.Or(network.IPFamily, v1alpha4.IPv4Family) != v1alpha4.IPv4Family, "remove networking.ipFamily: only ipv4 is supported")
	reject(network.DisableDefaultCNI, "remove networking.disableDefaultCNI: nodes must be ready before the first step")
	reject(network.KubeProxyMode == "none", "remove networking.kubeProxyMode: the traffic check needs Services")
	reject(network.APIServerPort != 0 || network.APIServerAddress != "",
		"remove networking.apiServerAddress and apiServerPort: each member gets a free port on loopback")
	for i, node := range config.Nodes {
		reject(!slices.Contains([]v1alpha4.NodeRole{"", v1alpha4.ControlPlaneRole, v1alpha4.WorkerRole}, node.Role),
			fmt.Sprintf("make nodes[%d].role control-plane or worker", i))
		reject(node.Image != "", fmt.Sprintf("remove nodes[%d].image: give the node image as an option", i))
		reject(slices.ContainsFunc(node.ExtraPortMappings, func(m v1alpha4.PortMapping) bool { return m.HostPort > 0 }),
			fmt.Sprintf("remove each hostPort of nodes[%d]: several nodes would claim it", i))
	}
	return errors.Join(errs...)
}

// Node is one node that kind is to make.
type Node struct {
	// Name is that of its Node object.
	Name   string
	Member bool
	// Taints replace kubeadm's, unless nil.
	Taints []corev1.Taint
}

// Batch is a set of nodes that kind makes in one call, as a cluster of its own.
type Batch struct {
	// Name is kind's name for the cluster.
	Name  string
	Nodes []Node
	Image string
	// Assembled is whether the image is Switchback's own.
	Assembled bool
	Mounts    []v1alpha4.Mount
}

// Container returns the name that kind gives the container of Nodes[i].
func (b Batch) Container(i int) string {
	switch i {
	case 0:
		return b.Name + "-control-plane"
	case 1:
		return b.Name + "-worker"
	}
	return fmt.Sprintf("%s-worker%d", b.Name, i)
}

// Config returns the user's configuration with the batch's nodes in it.
//
// kind is told that the first node is a control plane and all others are workers, whatever they are:
// it insists on one control plane, and for more it would start a balancer from another image.
func (b Batch) Config(user *v1alpha4.Cluster) (*v1alpha4.Cluster, error) {
	config := user.DeepCopy()
	config.Name, config.Nodes = b.Name, nil
	if b.Assembled {
		config.KubeadmConfigPatches = append([]string{assembledKubelet, assembledProxy}, config.KubeadmConfigPatches...)
	}
	for i, node := range b.Nodes {
		entry := pattern(user, node.Member)
		entry.Image, entry.Role = b.Image, v1alpha4.WorkerRole
		if i == 0 {
			entry.Role = v1alpha4.ControlPlaneRole
		}
		entry.ExtraMounts = append(entry.ExtraMounts, b.Mounts...)
		if node.Member {
			entry.ExtraPortMappings = append(entry.ExtraPortMappings, loopback(EtcdPort))
		}
		if node.Member && i > 0 {
			entry.ExtraPortMappings = append(entry.ExtraPortMappings, loopback(APIPort))
		}
		for _, patch := range node.patches() {
			text, err := json.Marshal(patch)
			if err != nil {
				return nil, err
			}
			entry.KubeadmConfigPatches = append(entry.KubeadmConfigPatches, string(text))
		}
		config.Nodes = append(config.Nodes, entry)
	}
	return config, nil
}

// These fit the assembled image, and hosts that do not grant CAP_SYS_RESOURCE.
const (
	assembledKubelet = `{kind: KubeletConfiguration, cgroupDriver: cgroupfs, cgroupRoot: /, resolvConf: /etc/pod-resolv.conf,
  featureGates: {KubeletInUserNamespace: true}}`
	assembledProxy = `{kind: KubeProxyConfiguration, oomScoreAdj: 0, conntrack: {tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}}`
)

type object = map[string]any

// patches make a node what it is. They also bring back the preflight checks, which kind skips.
func (n Node) patches() []object {
	endpoint := fmt.Sprintf("%s:%d", Endpoint, APIPort)
	registration := object{"name": n.Name}
	if n.Taints != nil {
		registration["taints"] = n.Taints
	}
	patches := object{"directory": kubeadm.PatchDir}
	join := object{
		"kind": "JoinConfiguration", "nodeRegistration": registration, "skipPhases": nil, "patches": patches,
		"discovery": object{"bootstrapToken": object{"apiServerEndpoint": endpoint}}, "controlPlane": nil,
	}
	if n.Member {
		join["controlPlane"] = object{"localAPIEndpoint": object{"bindPort": APIPort}}
	}
	return []object{
		{"kind": "ClusterConfiguration", "controlPlaneEndpoint": endpoint},
		{"kind": "InitConfiguration", "nodeRegistration": registration, "skipPhases": nil, "patches": patches},
		join,
	}
}

// pattern returns a copy of the user's first node of a role.
func pattern(user *v1alpha4.Cluster, member bool) v1alpha4.Node {
	for _, node := range user.Nodes {
		if (node.Role == v1alpha4.ControlPlaneRole) == member {
			return *node.DeepCopy()
		}
	}
	return v1alpha4.Node{}
}

func loopback(port int32) v1alpha4.PortMapping {
	return v1alpha4.PortMapping{ContainerPort: port, ListenAddress: "127.0.0.1"}
}
