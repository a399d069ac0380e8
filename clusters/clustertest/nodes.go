package clustertest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/kube"
)

func wantReady(t *testing.T, node *corev1.Node, release clusters.Release) {
	t.Helper()
	ready := slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
	cordoned, version := node.Spec.Unschedulable, node.Status.NodeInfo.KubeletVersion
	if !ready || cordoned || version != "v"+release.Version {
		t.Errorf("%s: ready %t, cordoned %t, kubelet %s; want it schedulable on %s", node.Name, ready, cordoned, version, release.Version)
	}
}

func (c *contract) changesNodeGroups(t *testing.T) {
	api := c.api.CoreV1().Nodes()
	taint := corev1.Taint{Key: "contract", Value: "yes", Effect: corev1.TaintEffectNoSchedule}
	group := clusters.NodeGroup{
		Name: "old", Count: 2, Zones: []string{"a", "b"}, Release: older,
		Labels: map[string]string{"node-role.kubernetes.io/spare": "yes"}, Taints: []corev1.Taint{taint},
	}
	wantNodes := func(count int, release clusters.Release) {
		t.Helper()
		nodes := must(api.List(t.Context(), metav1.ListOptions{LabelSelector: clusters.NodeGroupLabel + "=old"}))(t).Items
		if len(nodes) != count {
			t.Fatalf("the group has %d nodes, want %d", len(nodes), count)
		}
		for i, node := range nodes {
			wantReady(t, &node, release)
			if node.Name != fmt.Sprint("old-", i+1) || node.Labels[corev1.LabelTopologyZone] != group.Zones[i] ||
				node.Labels["node-role.kubernetes.io/spare"] != "yes" || !slices.Contains(node.Spec.Taints, taint) {
				t.Errorf("node %d is %s, with labels %v and taints %v", i+1, node.Name, node.Labels, node.Spec.Taints)
			}
		}
	}
	kubelets := clusters.Instance{Place: clusters.Place{Component: clusters.Kubelet, NodeGroup: group.Name}, Release: older}

	check(t, c.AddNodeGroup(t.Context(), group))
	wantNodes(2, older)
	c.wantRunning(t, kubelets)

	kubelets.Release = current
	kubelets.Settings.ExtraArgs = map[clusters.Component]map[string]string{clusters.Kubelet: {"max-pods": "77"}}
	check(t, c.Change(t.Context(), []clusters.Instance{kubelets}))
	wantNodes(2, current)
	c.wantRunning(t, kubelets)
	node := must(api.Get(t.Context(), "old-2", metav1.GetOptions{}))(t)
	if c.traits.Containers && node.Status.Capacity.Pods().Value() != 77 {
		t.Errorf("old-2 takes %s pods, want the 77 of its flag", node.Status.Capacity.Pods())
	}

	check(t, c.RemoveNodeGroup(t.Context(), group.Name))
	wantNodes(0, current)
	c.wantRunning(t)
}

// runsPods has a pod on a member fetch a file from a volume on a worker, by the name of a Service.
func (c *contract) runsPods(t *testing.T) {
	if !c.traits.Containers {
		return
	}
	core, create := c.api.CoreV1(), metav1.CreateOptions{}
	name := metav1.ObjectMeta{Name: "server", Labels: map[string]string{"app": "server"}}
	claims := core.PersistentVolumeClaims("default")
	must(claims.Create(t.Context(), &corev1.PersistentVolumeClaim{ObjectMeta: name, Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Mi")}},
	}}, create))(t)
	service := must(core.Services("default").Create(t.Context(), &corev1.Service{ObjectMeta: name, Spec: corev1.ServiceSpec{
		Selector: name.Labels, Ports: []corev1.ServicePort{{Port: 8080}},
	}}, create))(t)

	server := shellPod(name, "echo hello >/data/index.html && exec httpd -f -p 8080 -h /data")
	server.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}
	server.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name.Name},
	}}}
	const visit = "until wget -qO- http://server.default.svc.cluster.local:8080 | grep hello; do sleep 1; done"
	visitor := shellPod(metav1.ObjectMeta{Name: "visitor"}, visit)
	visitor.Spec.NodeName = "control-plane-2"
	for _, pod := range []*corev1.Pod{server, visitor} {
		eventually(t, func(ctx context.Context) error { // The namespace's service account may be on its way.
			_, err := core.Pods("default").Create(ctx, pod, create)
			return err
		})
	}
	eventually(t, func(ctx context.Context) error {
		if pod := must(core.Pods("default").Get(ctx, visitor.Name, metav1.GetOptions{}))(t); pod.Status.Phase != corev1.PodSucceeded {
			return fmt.Errorf("the visitor is %s", pod.Status.Phase)
		}
		return nil
	})
	claim := must(claims.Get(t.Context(), name.Name, metav1.GetOptions{}))(t)
	volume := must(core.PersistentVolumes().Get(t.Context(), claim.Spec.VolumeName, metav1.GetOptions{}))(t)
	if !strings.Contains(volume.Spec.NodeAffinity.String(), "first-zone") {
		t.Errorf("the volume is not pinned to the zone of workers-1: %v", volume.Spec.NodeAffinity)
	}
	c.callsServices(t, service.Spec.ClusterIP)
	c.runsCommands(t)
}

func shellPod(meta metav1.ObjectMeta, script string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyOnFailure,
		Containers:    []corev1.Container{{Name: "main", Image: kube.IdleImage, Command: []string{"sh", "-c", script}}},
	}}
}

func (c *contract) callsServices(t *testing.T, address string) {
	caller, ok := c.Cluster.(clusters.ServiceCaller)
	if !ok {
		return
	}
	eventually(t, func(ctx context.Context) error { return caller.CallService(ctx, address+":8080") })
	if err := caller.CallService(t.Context(), "127.0.0.1:1"); err == nil {
		t.Error("a call to a closed port succeeded")
	}
}

func (c *contract) runsCommands(t *testing.T) {
	shell, ok := c.Cluster.(clusters.NodeShell)
	if !ok {
		return
	}
	if out := must(shell.Exec(t.Context(), "workers-1", []string{"hostname"}))(t); string(out) != "workers-1\n" {
		t.Errorf("hostname printed %q", out)
	}
	_, err := shell.Exec(t.Context(), "control-plane-3", []string{"sh", "-c", "echo 'no, thanks' >&2; exit 3"})
	if refusal, ok := errors.AsType[*clusters.Refusal](err); !ok || !strings.Contains(refusal.Words, "no, thanks") {
		t.Errorf("got %v, want a refusal in the command's words", err)
	}
}

func (c *contract) logsNoSecrets(t *testing.T) {
	if exporter, ok := c.Cluster.(clusters.LogExporter); ok {
		check(t, exporter.ExportLogs(t.Context()))
	}
	// The second pattern is a key in a kubeconfig, and the last a bootstrap token.
	secret := regexp.MustCompile(`PRIVATE KEY|key-data: LS0tLS1CRUdJTi|` + encryptionKey + `|\b[a-z0-9]{6}\.[a-z0-9]{16}\b`)
	logs, ofAPIServers := os.DirFS(c.spec.LogDir), 0
	check(t, fs.WalkDir(logs, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if strings.Contains(path, "apiserver") {
			ofAPIServers++
		}
		content, err := fs.ReadFile(logs, path)
		if found := secret.Find(content); found != nil {
			t.Errorf("%s holds %q", path, found)
		}
		return err
	}))
	if ofAPIServers < members {
		t.Errorf("found %d logs of apiservers, want at least %d", ofAPIServers, members)
	}
}
