// Package component builds the configuration of Kubernetes components, the same on every backend.
package component

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/switchback-k8s/switchback/clusters"
)

// Flags are a command line, without the dashes.
type Flags map[string]string

// With overrides the flags by an instance's settings, and returns them. Encryption needs a file, and is left to the backend.
func (f Flags) With(instance clusters.Instance) Flags {
	component, settings := instance.Component, instance.Settings
	if component != clusters.Etcd && len(settings.FeatureGates) > 0 {
		f["feature-gates"] = pairs(settings.FeatureGates)
	}
	if component != clusters.Etcd && component != clusters.Kubelet && settings.EmulatedVersion != "" {
		f["emulated-version"] = settings.EmulatedVersion
	}
	if component == clusters.APIServer && len(settings.RuntimeConfig) > 0 {
		f["runtime-config"] = pairs(settings.RuntimeConfig)
	}
	maps.Copy(f, settings.ExtraArgs[component])
	return f
}

// List returns --name=value for each flag, in order of name.
func (f Flags) List() []string {
	var arguments []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		arguments = append(arguments, "--"+name+"="+f[name])
	}
	return arguments
}

// pairs formats a map as a=1,b=2.
func pairs[Value bool | string](values map[string]Value) string {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		items = append(items, fmt.Sprintf("%s=%v", key, values[key]))
	}
	return strings.Join(items, ",")
}

// unsafeFlag matches the flags that can give a component another way out, or undo a copy's isolation.
var unsafeFlag = regexp.MustCompile(
	`egress|^etcd-|webhook|oidc|config|cloud|master|peer|^controllers$|admission|signing-endpoint|plugin-dir`)

// CheckSealable refuses the settings under which a copy of a real cluster might reach the original.
func CheckSealable(settings clusters.Settings) error {
	for name, flags := range settings.ExtraArgs {
		for flag := range flags {
			// Kubernetes takes an underscore for a dash.
			if dashed := strings.ReplaceAll(flag, "_", "-"); unsafeFlag.MatchString(dashed) && dashed != "runtime-config" {
				return fmt.Errorf("with the %s's flag %s, a copy might reach the real cluster: remove it from extraArgs", name, flag)
			}
		}
	}
	return nil
}

// WriteKubeconfig saves a config's server and certificates in a file that only the user can read.
func WriteKubeconfig(path string, config *rest.Config) error {
	const entry = "switchback"
	cluster := &clientcmdapi.Cluster{Server: config.Host, TLSServerName: config.ServerName, CertificateAuthorityData: config.CAData}
	cluster.DisableCompression = config.DisableCompression
	err := clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{entry: cluster},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{entry: {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData}},
		Contexts:       map[string]*clientcmdapi.Context{entry: {Cluster: entry, AuthInfo: entry}},
		CurrentContext: entry,
	}, path)
	if err != nil {
		return fmt.Errorf("write a kubeconfig: %w", err)
	}
	return nil
}

// NodeOf returns the name and the labels of a group's node, counting from 0.
func NodeOf(group clusters.NodeGroup, index int) (name string, labels map[string]string) {
	labels = map[string]string{clusters.NodeGroupLabel: group.Name}
	if len(group.Zones) > 0 {
		labels[corev1.LabelTopologyZone] = group.Zones[index%len(group.Zones)]
	}
	maps.Copy(labels, group.Labels)
	return fmt.Sprintf("%s-%d", group.Name, index+1), labels
}
