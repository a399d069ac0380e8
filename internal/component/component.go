// Package component spells the configuration of Kubernetes components, the same on every backend.
package component

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/switchback-k8s/switchback/clusters"
)

// Flags are a command line, without the dashes.
type Flags map[string]string

// FlagsFor returns the flags by which settings reach a component. Encryption needs a file, and is left to the backend.
func FlagsFor(component clusters.Component, settings clusters.Settings) Flags {
	flags := Flags{}
	if component != clusters.Etcd && len(settings.FeatureGates) > 0 {
		flags["feature-gates"] = pairs(settings.FeatureGates)
	}
	if component != clusters.Etcd && component != clusters.Kubelet && settings.EmulatedVersion != "" {
		flags["emulated-version"] = settings.EmulatedVersion
	}
	if component == clusters.APIServer && len(settings.RuntimeConfig) > 0 {
		flags["runtime-config"] = pairs(settings.RuntimeConfig)
	}
	maps.Copy(flags, settings.ExtraArgs[component])
	return flags
}

// List returns --name=value for each flag, in order of name.
func (f Flags) List() []string {
	var arguments []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		arguments = append(arguments, "--"+name+"="+f[name])
	}
	return arguments
}

// pairs spells a map as a=1,b=2.
func pairs[Value bool | string](values map[string]Value) string {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		items = append(items, fmt.Sprintf("%s=%v", key, values[key]))
	}
	return strings.Join(items, ",")
}

// WriteKubeconfig saves a config's server and certificates in a file that only the user can read.
func WriteKubeconfig(path string, config *rest.Config) error {
	const entry = "switchback"
	err := clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{entry: {Server: config.Host, TLSServerName: config.ServerName, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{entry: {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData}},
		Contexts:       map[string]*clientcmdapi.Context{entry: {Cluster: entry, AuthInfo: entry}},
		CurrentContext: entry,
	}, path)
	if err != nil {
		return fmt.Errorf("write a kubeconfig: %w", err)
	}
	return nil
}
