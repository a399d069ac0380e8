package binaries

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/version"
)

// project is a set of programs that share their versions.
type project string

const (
	kubernetes project = "kubernetes"
	etcd       project = "etcd"
	criTools   project = "cri-tools"
	coreDNS    project = "coredns"
	helm       project = "helm"
)

// program is one executable.
type program struct {
	name    string
	project project
	// condaPackage holds it on conda-forge. It is empty if there is none, or only builds that are too old.
	condaPackage string
}

var (
	apiServer = program{"kube-apiserver", kubernetes, "kubernetes-server"}

	programs = index(
		apiServer,
		program{"kube-controller-manager", kubernetes, "kubernetes-server"},
		program{"kube-scheduler", kubernetes, "kubernetes-server"},
		program{"kube-proxy", kubernetes, "kubernetes-node"},
		program{"kubelet", kubernetes, "kubernetes-node"},
		program{"kubeadm", kubernetes, "kubernetes-node"},
		program{"kubectl", kubernetes, "kubernetes-client"},
		program{"etcd", etcd, ""},
		program{"etcdutl", etcd, ""},
		program{"crictl", criTools, ""},
		program{"coredns", coreDNS, "coredns"},
		program{"helm", helm, "kubernetes-helm"},
	)
)

func index(list ...program) map[string]program {
	byName := map[string]program{}
	for _, p := range list {
		byName[p.name] = p
	}
	return byName
}

func programNamed(name string) (program, error) {
	p, known := programs[name]
	if !known {
		return program{}, fmt.Errorf("unknown program %q: there are %s", name, strings.Join(slices.Sorted(maps.Keys(programs)), ", "))
	}
	return p, nil
}

// String gives the name as the project spells it.
func (p project) String() string {
	if p == kubernetes {
		return "Kubernetes"
	}
	return string(p)
}

// checkSupported refuses a version that Switchback cannot drive.
func (p project) checkSupported(v version.Version) error {
	if p == kubernetes {
		return version.Drivable(v)
	}
	return nil
}
