// Package clustertest checks that a backend keeps the promises of package clusters.
package clustertest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"testing"
	"time"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// kubeadm takes a member from current to newer and back without complaint, which not every pair of minors allows.
var (
	older   = clusters.Release{Version: "1.31.4"}
	current = clusters.Release{Version: "1.32.3"}
	newer   = clusters.Release{Version: "1.33.4"}
)

const (
	members = 3
	// timeout allows for a machine whose cores are all busy.
	timeout = 5 * time.Minute

	auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules: [{level: Metadata, verbs: [create], resources: [{resources: [secrets]}]}]`
	encryptionKey    = "c3dpdGNoYmFjayBjb250cmFjdCB0ZXN0IGtleSAwMDE="
	encryptionConfig = `
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources: [{resources: [secrets], providers: [{secretbox: {keys: [{name: contract, secret: ` + encryptionKey + `}]}}]}]`
)

// Run takes one cluster of three members through all that a backend must do, and through the
// optional abilities that it claims. Binaries come from the cache and sources that the environment names.
func Run(t *testing.T, backend clusters.Backend) {
	c := create(t, backend)
	// Each part leaves the cluster as it found it, so that -run can pick any.
	for _, part := range []struct {
		name string
		run  func(*contract, *testing.T)
	}{
		{"starts as specified", (*contract).starts},
		{"stores and audits through every member", (*contract).storesAndAudits},
		{"runs pods if it says so", (*contract).runsPods},
		{"moves one member up and back", (*contract).movesOneMember},
		{"moves one component up and back", (*contract).movesOneComponent},
		{"restarts with settings", (*contract).restartsWithSettings},
		{"chooses the leader", (*contract).choosesLeader},
		{"reports a component that cannot start", (*contract).reportsStartError},
		{"adds, moves and removes a node group", (*contract).changesNodeGroups},
		{"keeps secrets out of its logs", (*contract).logsNoSecrets},
		{"closes", (*contract).closes},
	} {
		if !t.Run(part.name, func(t *testing.T) { part.run(c, t) }) {
			return
		}
	}
}

type contract struct {
	clusters.Cluster
	traits clusters.Traits
	spec   clusters.Spec
	// access is asked for once, since it must stay valid.
	access clusters.Access
	api    kubernetes.Interface
}

func create(t *testing.T, backend clusters.Backend) *contract {
	store := must(binaries.New(must(binaries.FromEnv())(t)))(t)
	spec := clusters.Spec{
		Release: current, Later: []clusters.Release{newer, current, older}, ControlPlanes: members,
		Settings:    clusters.Settings{EncryptionConfig: []byte(encryptionConfig)},
		NodeGroups:  []clusters.NodeGroup{{Name: "workers", Count: 1, Zones: []string{"first-zone"}, Release: current}},
		Binaries:    store,
		AuditPolicy: []byte(auditPolicy), LogDir: t.ArtifactDir(), StartDeadline: timeout, DrainDeadline: timeout,
		Report: func(event clusters.Event) {
			if text := event.Doing + event.Note; text != "" {
				t.Log(time.Now().Format(time.TimeOnly), text)
			}
		},
	}
	check(t, backend.Prepare(t.Context(), spec))
	cluster, err := backend.Create(t.Context(), spec)
	if cluster != nil {
		t.Cleanup(func() {
			if exporter, ok := cluster.(clusters.LogExporter); ok && t.Failed() {
				t.Log("logs exported; go test -artifacts keeps them:", exporter.ExportLogs(context.Background()))
			}
			check(t, cluster.Close(context.Background()))
		})
	}
	check(t, err)
	return &contract{cluster, backend.Traits(), spec, cluster.Access(), client(t, cluster.Access().API)}
}

func (c *contract) closes(t *testing.T) {
	check(t, c.Close(t.Context()))
	check(t, c.Close(t.Context()))
	if _, err := os.Stat(c.access.Kubeconfig); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the kubeconfig is still there: %v", err)
	}
	for i, member := range c.access.Members {
		if _, err := client(t, member).Discovery().ServerVersion(); err == nil {
			t.Errorf("member %d still answers", i+1)
		}
	}
}

func (c *contract) member(t *testing.T, number int) kubernetes.Interface {
	return client(t, c.access.Members[number-1])
}

func client(t *testing.T, config *rest.Config) kubernetes.Interface {
	return must(kubernetes.NewForConfig(config))(t)
}

func check(t *testing.T, err error) {
	t.Helper()
	if failure, ok := errors.AsType[*clusters.StartError](err); ok {
		t.Log(failure.LogTail)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// must turns a call's two results into one, as in must(os.ReadFile(path))(t).
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

// eventually is for what Kubernetes does in its own time. What a backend promises on return is checked once.
func eventually(t *testing.T, condition func(context.Context) error) {
	t.Helper()
	check(t, kube.Await(t.Context(), timeout, func(context.Context) error { return condition(t.Context()) }))
}
