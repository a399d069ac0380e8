package clustertest

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/kube/census"
)

var controlPlane = []clusters.Component{clusters.APIServer, clusters.ControllerManager, clusters.Scheduler}

func instances(member int, release clusters.Release, settings clusters.Settings, components ...clusters.Component) []clusters.Instance {
	var list []clusters.Instance
	for _, component := range components {
		place := clusters.Place{Component: component, Member: member}
		list = append(list, clusters.Instance{Place: place, Release: release, Settings: settings})
	}
	return list
}

// wantRunning checks that every process answers, with the first release unless it is among moved.
func (c *contract) wantRunning(t *testing.T, moved ...clusters.Instance) {
	t.Helper()
	want := map[clusters.Place]string{{Component: clusters.Kubelet, NodeGroup: "workers"}: current.Version}
	for member := 1; member <= members; member++ {
		for _, component := range controlPlane {
			want[clusters.Place{Component: component, Member: member}] = current.Version
		}
		want[clusters.Place{Component: clusters.Etcd, Member: member}] = "3.5."
		if c.traits.Containers {
			want[clusters.Place{Component: clusters.Kubelet, Member: member}] = current.Version
		}
	}
	for _, instance := range moved {
		want[instance.Place] = instance.Release.Version
	}
	seen := map[clusters.Place]bool{}
	for _, process := range must(c.Running(t.Context()))(t) {
		seen[process.Place] = true
		if version, wanted := want[process.Place]; !wanted || !strings.HasPrefix(process.Version, version) {
			t.Errorf("%s runs %q, want %q; %s", process.Place, process.Version, version, process.Problem)
		}
	}
	if len(seen) != len(want) {
		t.Errorf("running in %v, want %v", seen, want)
	}
}

func (c *contract) starts(t *testing.T) {
	c.wantRunning(t)
	if len(c.access.Members) != members || len(c.access.EtcdEndpoints) != members {
		t.Fatalf("access to %d apiservers and %d etcd members, want %d", len(c.access.Members), len(c.access.EtcdEndpoints), members)
	}
	fromFile := client(t, must(clientcmd.BuildConfigFromFlags("", c.access.Kubeconfig))(t))
	wantReady(t, must(fromFile.CoreV1().Nodes().Get(t.Context(), "workers-1", metav1.GetOptions{}))(t), current)
}

func (c *contract) storesAndAudits(t *testing.T) {
	for member := 1; member <= members; member++ {
		c.wantStoredAndAudited(t, member)
	}
}

// wantStoredAndAudited writes a Secret through a member, and looks for it in that member's etcd and in the audit log.
func (c *contract) wantStoredAndAudited(t *testing.T, member int) {
	t.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: strings.ToLower(rand.Text())}}
	must(c.member(t, member).CoreV1().Secrets("default").Create(t.Context(), secret, metav1.CreateOptions{}))(t)

	access := c.access
	access.EtcdEndpoints = access.EtcdEndpoints[member-1 : member]
	etcd := must(census.Connect(access))(t)
	defer etcd.Close()
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	stored := must(etcd.Get(ctx, "/registry/secrets/default/"+secret.Name))(t).Kvs
	if len(stored) != 1 || !bytes.HasPrefix(stored[0].Value, []byte("k8s:enc:secretbox:v1:contract:")) {
		t.Errorf("etcd %d does not hold the Secret encrypted: %q", member, stored)
	}

	mentions := 0
	readAudit := func(ctx context.Context) error {
		for line := range bytes.Lines(must(c.Audit(ctx))(t)) {
			if !json.Valid(line) || !bytes.HasSuffix(line, []byte("\n")) {
				t.Fatalf("not a whole line: %q", line)
			}
			if bytes.Contains(line, []byte(secret.Name)) {
				mentions++
			}
		}
		if mentions == 0 {
			return errors.New("the audit log does not mention the Secret")
		}
		return nil
	}
	eventually(t, readAudit)
	if check(t, readAudit(t.Context())); mentions != 1 {
		t.Errorf("Audit returned one request %d times", mentions)
	}
}

func (c *contract) movesOneMember(t *testing.T) {
	settings := c.spec.Settings
	settings.EmulatedVersion = "1.32"
	up := instances(2, newer, settings, controlPlane...)
	check(t, c.Change(t.Context(), up))
	c.wantRunning(t, up...)
	if info := must(c.member(t, 2).Discovery().ServerVersion())(t); info.GitVersion != "v"+newer.Version || info.EmulationMinor != "32" {
		t.Errorf("member 2 is %s and emulates minor %q, want %s and 32", info.GitVersion, info.EmulationMinor, newer.Version)
	}
	c.wantStoredAndAudited(t, 2)

	down := instances(2, current, c.spec.Settings, controlPlane...)
	slices.Reverse(down)
	check(t, c.Change(t.Context(), down))
	c.wantRunning(t)
	c.wantStoredAndAudited(t, 2)
}

func (c *contract) movesOneComponent(t *testing.T) {
	up := instances(3, newer, c.spec.Settings, clusters.APIServer)
	check(t, c.Change(t.Context(), up))
	c.wantRunning(t, up...)
	check(t, c.Change(t.Context(), instances(3, current, c.spec.Settings, clusters.APIServer)))
	c.wantRunning(t)
}

func (c *contract) restartsWithSettings(t *testing.T) {
	const gateOff = `kubernetes_feature_enabled{name="ContextualLogging",stage="BETA"} 0`
	wantSettings := func(member int, want bool) {
		t.Helper()
		discovery := c.member(t, member).Discovery()
		metrics := must(discovery.RESTClient().Get().AbsPath("/metrics").DoRaw(t.Context()))(t)
		_, err := discovery.ServerResourcesForGroupVersion("autoscaling/v1")
		if gated := bytes.Contains(metrics, []byte(gateOff)); gated != want || apierrors.IsNotFound(err) != want {
			t.Errorf("member %d: gate off is %t, autoscaling/v1 gives error %v; want the settings applied: %t", member, gated, err, want)
		}
	}
	settings := c.spec.Settings
	settings.FeatureGates = map[string]bool{"ContextualLogging": false}
	settings.RuntimeConfig = map[string]string{"autoscaling/v1": "false"}
	check(t, c.Change(t.Context(), instances(1, current, settings, clusters.APIServer)))
	wantSettings(1, true)
	wantSettings(2, false)
	c.wantStoredAndAudited(t, 1)

	check(t, c.Change(t.Context(), instances(1, current, c.spec.Settings, clusters.APIServer)))
	wantSettings(1, false)
	check(t, c.Change(t.Context(), instances(1, clusters.Release{Version: "3.5"}, c.spec.Settings, clusters.Etcd)))
	c.wantRunning(t)
}

// choosesLeader knows member 3 by the lease duration that only it is given.
func (c *contract) choosesLeader(t *testing.T) {
	elector, ok := c.Cluster.(clusters.Elector)
	if !ok {
		return
	}
	const duration = 47
	flags := map[string]string{"leader-elect-lease-duration": fmt.Sprint(duration, "s"), "leader-elect-renew-deadline": "40s"}
	extraArgs := map[clusters.Component]map[string]string{clusters.ControllerManager: flags, clusters.Scheduler: flags}
	marked := clusters.Settings{ExtraArgs: extraArgs}
	restart := func(settings clusters.Settings) {
		check(t, c.Change(t.Context(), instances(3, current, settings, clusters.ControllerManager, clusters.Scheduler)))
	}
	wantThirdLeads := func(want bool) {
		t.Helper()
		for _, name := range []string{"kube-controller-manager", "kube-scheduler"} {
			lease := must(c.api.CoordinationV1().Leases("kube-system").Get(t.Context(), name, metav1.GetOptions{}))(t)
			if leads := *lease.Spec.LeaseDurationSeconds == duration; leads != want {
				t.Errorf("member 3 holds %s: %t, want %t", name, leads, want)
			}
		}
	}
	restart(marked)
	wantThirdLeads(false)
	check(t, elector.Lead(t.Context(), 3))
	wantThirdLeads(true)
	restart(marked)
	wantThirdLeads(true)
	check(t, elector.Lead(t.Context(), 1))
	wantThirdLeads(false)
	restart(c.spec.Settings)
	c.wantRunning(t)
}

func (c *contract) reportsStartError(t *testing.T) {
	broken := instances(2, current, clusters.Settings{FeatureGates: map[string]bool{"NoSuchGate": true}}, clusters.APIServer)
	err := c.Change(t.Context(), broken)
	failure, ok := errors.AsType[*clusters.StartError](err)
	if !ok || failure.Place != broken[0].Place || !strings.Contains(failure.LogTail, "NoSuchGate") {
		t.Fatalf("got %v (%#v), want a StartError of apiserver 2 whose log names the gate", err, failure)
	}
	for _, process := range must(c.Running(t.Context()))(t) {
		if process.Place == failure.Place && (process.Version != "" || process.Problem == "") {
			t.Errorf("the broken apiserver is reported as %+v", process)
		}
	}
	// A new connection for each request reaches each of the balancer's servers.
	for range 2 * members {
		config := rest.CopyConfig(c.access.API)
		config.Dial = new(net.Dialer).DialContext
		must(client(t, config).Discovery().ServerVersion())(t)
	}
	check(t, c.Change(t.Context(), instances(2, current, c.spec.Settings, clusters.APIServer)))
	c.wantRunning(t)
}
