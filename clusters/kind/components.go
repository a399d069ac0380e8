package kind

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/switchback-k8s/switchback/clusters"
)

var (
	elected          = []clusters.Component{clusters.ControllerManager, clusters.Scheduler}
	controlPlane     = []clusters.Component{clusters.APIServer, clusters.ControllerManager, clusters.Scheduler}
	staticPods       = slices.Concat([]clusters.Component{clusters.Etcd}, controlPlane)
	memberComponents = slices.Concat(staticPods, []clusters.Component{clusters.Kubelet})
)

const (
	pki               = "/etc/kubernetes/pki/"
	etcdCert, etcdKey = pki + "etcd/healthcheck-client.crt", pki + "etcd/healthcheck-client.key"
	// adminPEM is the administrator's certificate and key on every node.
	adminPEM = "/etc/switchback/admin.pem"
)

// endpoints says where each component, on its own node, serves its health and its version.
var endpoints = map[clusters.Component]struct{ health, version string }{
	clusters.Etcd:              {"https://127.0.0.1:2379/health", "https://127.0.0.1:2379/version"},
	clusters.APIServer:         {"https://127.0.0.1:6443/readyz", "https://127.0.0.1:6443/version"},
	clusters.ControllerManager: {"https://127.0.0.1:10257/healthz", "https://127.0.0.1:10257/metrics"},
	clusters.Scheduler:         {"https://127.0.0.1:10259/healthz", "https://127.0.0.1:10259/metrics"},
	clusters.Kubelet:           {"http://127.0.0.1:10248/healthz", "https://127.0.0.1:10250/metrics"},
}

// reportedVersion finds the version in any of those answers.
var reportedVersion = regexp.MustCompile(`(?:"etcdserver":|"gitVersion":|kubernetes_build_info\{.*git_version=) ?"v?([^"]+)"`)

func program(component clusters.Component) string {
	if slices.Contains(controlPlane, component) {
		return "kube-" + string(component)
	}
	return string(component)
}

func (n *node) components() []clusters.Component {
	if n.member > 0 {
		return memberComponents
	}
	return []clusters.Component{clusters.Kubelet}
}

// get asks a component from inside its node, and returns the lines of the answer that match a pattern.
// The server is not verified: it is on the node's loopback, and several sign their own certificates.
// The answer is searched as text whatever it holds, since a controller-manager's metrics label zones with a zero byte.
func (n *node) get(ctx context.Context, component clusters.Component, url, pattern string) (string, error) {
	cert, key := adminPEM, adminPEM
	if component == clusters.Etcd {
		cert, key = etcdCert, etcdKey
	}
	const script = `
		answer=$(mktemp); trap 'rm "$answer"' EXIT
		status=$(curl --silent --show-error --insecure --noproxy '*' --max-time 10 \
			--cert "$1" --key "$2" --output "$answer" --write-out '%{http_code}' "$3")
		if [ "$status" != 200 ]; then echo "$3 answered $status:"; grep -v '^\[+\]' "$answer"; exit 1; fi
		grep --text -E "$4" "$answer" || true`
	out, err := n.Run(ctx, script, cert, key, url, pattern)
	if err != nil && len(out) > 0 {
		err = errors.New(strings.Join(strings.Fields(string(out)), " "))
	}
	return string(out), err
}

func (n *node) healthy(ctx context.Context, component clusters.Component) error {
	_, err := n.get(ctx, component, endpoints[component].health, "^ok")
	return err
}

func (n *node) version(ctx context.Context, component clusters.Component) (string, error) {
	url := endpoints[component].version
	answer, err := n.get(ctx, component, url, "etcdserver|gitVersion|^kubernetes_build_info")
	if err != nil {
		return "", err
	}
	match := reportedVersion.FindStringSubmatch(answer)
	if match == nil {
		return "", fmt.Errorf("%s names no version", url)
	}
	return match[1], nil
}

// askVersion waits for a controller-manager or scheduler that was up after the last change. On a busy
// host one may miss the renewal of its lease; it then exits by design, and its kubelet starts it again.
func (c *cluster) askVersion(ctx context.Context, n *node, component clusters.Component) (version string, err error) {
	version, err = n.version(ctx, component)
	if err == nil || !c.allUp || !slices.Contains(elected, component) {
		return version, err
	}
	err = c.poll(ctx, func(ctx context.Context) (err error) {
		version, err = n.version(ctx, component)
		return err
	})
	return version, err
}

func (c *cluster) Running(ctx context.Context) ([]clusters.Process, error) {
	var processes []clusters.Process
	var nodes []*node
	for _, n := range c.all() {
		for _, component := range n.components() {
			process := clusters.Process{Place: n.place(component)}
			if component == clusters.Kubelet {
				process.Node = n.name
			}
			processes, nodes = append(processes, process), append(nodes, n)
		}
	}
	var requests sync.WaitGroup
	for i := range processes {
		requests.Go(func() {
			var err error
			if processes[i].Version, err = c.askVersion(ctx, nodes[i], processes[i].Component); err != nil {
				processes[i].Problem = err.Error()
			}
		})
	}
	requests.Wait()
	return processes, ctx.Err()
}
