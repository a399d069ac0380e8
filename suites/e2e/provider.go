package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/e2e-framework/klient"
	"sigs.k8s.io/e2e-framework/support"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/report/progress"
	"github.com/switchback-k8s/switchback/internal/run/runner"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

var errNoCluster = errors.New("there is no cluster: call Create first")

// Provider makes one cluster with a backend, for envfuncs.CreateCluster and the like.
// The SWITCHBACK_ variables of the environment say where its binaries come from.
type Provider struct {
	backend       clusters.Backend
	version, path string

	cluster clusters.Cluster
	logs    *files.WorkDir
}

var _ support.E2EClusterProvider = (*Provider)(nil)

// NewProvider takes a backend, such as local.New() or kind.New(kind.Options{}).
func NewProvider(backend clusters.Backend) *Provider { return &Provider{backend: backend} }

// WithName changes nothing, since each cluster gets a name that no other has.
func (p *Provider) WithName(string) support.E2EClusterProvider { return p }

// WithVersion chooses the version of Kubernetes, such as "1.34". The default is stable.
func (p *Provider) WithVersion(version string) support.E2EClusterProvider {
	p.version = version
	return p
}

// WithPath chooses a folder with your own build of Kubernetes, in place of a version.
func (p *Provider) WithPath(path string) support.E2EClusterProvider {
	p.path = path
	return p
}

// WithOpts applies each option to the provider.
func (p *Provider) WithOpts(options ...support.ClusterOpts) support.E2EClusterProvider {
	for _, option := range options {
		option(p)
	}
	return p
}

// SetDefaults changes nothing, since Create fills them in.
func (p *Provider) SetDefaults() support.E2EClusterProvider { return p }

// Create starts one control plane and two workers, and returns the path of their kubeconfig. It takes no arguments.
func (p *Provider) Create(ctx context.Context, args ...string) (string, error) {
	if len(args) > 0 {
		return "", fmt.Errorf("cannot use the arguments %q: describe the cluster in a scenario, for CreateWithConfig", args)
	}
	return p.create(ctx, scenario.Bare("stable"))
}

// CreateWithConfig starts the cluster that a scenario begins with, and takes none of its steps.
// A version or a path that was chosen comes before the scenario's.
func (p *Provider) CreateWithConfig(ctx context.Context, scenarioFile string) (string, error) {
	found, err := scenario.Find(scenarioFile, batch.Vocabulary())
	if err != nil {
		return "", err
	}
	found[0].Steps, found[0].Expect = nil, scenario.Expect{}
	return p.create(ctx, found[0])
}

func (p *Provider) create(ctx context.Context, sc *scenario.Scenario) (string, error) {
	if p.cluster != nil {
		return p.GetKubeconfig(), nil
	}
	spec, err := p.specOf(ctx, sc)
	if err != nil {
		return "", err
	}
	if p.logs, err = files.NewWorkDir("logs"); err != nil {
		return "", err
	}
	spec.LogDir = p.logs.Join("logs")
	if err = p.backend.Prepare(ctx, spec); err == nil {
		p.cluster, err = p.backend.Create(ctx, spec)
	}
	if err != nil {
		return "", errors.Join(err, p.Destroy(ctx))
	}
	return p.GetKubeconfig(), nil
}

func (p *Provider) specOf(ctx context.Context, sc *scenario.Scenario) (spec clusters.Spec, err error) {
	if sc.Cluster.Version = cmp.Or(p.version, sc.Cluster.Version); p.path != "" {
		if sc.Cluster.Version, err = filepath.Abs(p.path); err != nil {
			return spec, err
		}
	}
	store, err := batch.Store(progress.Plain(io.Discard))
	if err != nil {
		return spec, err
	}
	planned, err := runner.Plan(ctx, sc, runner.Options{Backend: p.backend, Binaries: store})
	if err != nil {
		return spec, err
	}
	planned.Spec.Binaries = store
	return planned.Spec, nil
}

// Cluster returns the running cluster, or nil. Through it a test can reach etcd, or change components and nodes.
func (p *Provider) Cluster() clusters.Cluster { return p.cluster }

// GetKubeconfig returns the path of a private file, or nothing if there is no cluster.
func (p *Provider) GetKubeconfig() string {
	path, _ := p.GenerateKubeconfig() // The interface has no room for the error.
	return path
}

// GenerateKubeconfig returns the same path.
func (p *Provider) GenerateKubeconfig(...string) (string, error) {
	if p.cluster == nil {
		return "", errNoCluster
	}
	return p.cluster.Access().Kubeconfig, nil
}

// GetKubectlContext names that file's only context.
func (p *Provider) GetKubectlContext() string {
	config, err := clientcmd.LoadFromFile(p.GetKubeconfig())
	if err != nil {
		return ""
	}
	return config.CurrentContext
}

// KubernetesRestConfig is nil if there is no cluster.
func (p *Provider) KubernetesRestConfig() *rest.Config {
	if p.cluster == nil {
		return nil
	}
	return rest.CopyConfig(p.cluster.Access().API)
}

// WaitForControlPlane only confirms that the client reaches it, since Create has waited.
func (p *Provider) WaitForControlPlane(ctx context.Context, client klient.Client) error {
	api, err := kubernetes.NewForConfig(client.RESTConfig())
	if err != nil {
		return err
	}
	return kube.Ready(ctx, api)
}

// ExportLogs copies every component's log into a folder, which must not hold them yet.
func (p *Provider) ExportLogs(ctx context.Context, folder string) error {
	if p.cluster == nil {
		return errNoCluster
	}
	if exporter, ok := p.cluster.(clusters.LogExporter); ok {
		if err := exporter.ExportLogs(ctx); err != nil {
			return err
		}
	}
	return os.CopyFS(folder, os.DirFS(p.logs.Join("logs")))
}

// Destroy removes the cluster and its logs, even if ctx has ended. It may be called twice.
func (p *Provider) Destroy(ctx context.Context) (err error) {
	if p.cluster != nil {
		err = p.cluster.Close(context.WithoutCancel(ctx))
	}
	if p.logs != nil {
		err = errors.Join(err, p.logs.Remove())
	}
	p.cluster, p.logs = nil, nil
	return err
}
