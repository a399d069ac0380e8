//go:build !unit

package local_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/clusters/local"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/testing/etcdtest"
)

// production counts the connections to something that the data names.
type production struct {
	*httptest.Server
	calls atomic.Int32
}

func listen(t *testing.T) *production {
	p := &production{Server: httptest.NewUnstartedServer(nil)}
	p.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			p.calls.Add(1)
		}
	}
	p.Start()
	t.Cleanup(p.Close)
	return p
}

func (p *production) port() int { return p.Listener.Addr().(*net.TCPAddr).Port }

type server struct {
	*testing.T
	clusters.Cluster
	kubernetes.Interface
}

func (s server) post(path, manifest string, args ...any) error {
	request := s.Discovery().RESTClient().Post().AbsPath(path).SetHeader("Content-Type", "application/yaml")
	return request.Body(fmt.Appendf(nil, manifest, args...)).Do(s.Context()).Error()
}

func (s server) get(path string) string {
	request := s.Discovery().RESTClient().Get().AbsPath(path).SetHeader("Accept", "application/json")
	body, _ := request.Timeout(time.Second).MaxRetries(0).DoRaw(s.Context())
	return string(body)
}

func (s server) await(what string, holds func() bool) {
	s.Helper()
	etcdtest.Check(s, kube.Await(s.Context(), time.Minute, func(context.Context) error {
		if !holds() {
			return errors.New("waited in vain for " + what)
		}
		return nil
	}))
}

func TestACopyReachesNothingThatItsDataNames(t *testing.T) {
	spec := clusters.Spec{Release: clusters.Release{Version: "1.34.3"}, Binaries: etcdtest.Binaries(t)}
	started := func(cluster clusters.Cluster, err error) server {
		t.Helper()
		if cluster != nil {
			t.Cleanup(func() { etcdtest.Check(t, cluster.Close(context.Background())) })
		}
		etcdtest.Check(t, err)
		return server{t, cluster, kubernetes.NewForConfigOrDie(cluster.Access().API)}
	}
	admission, conversion, extension := listen(t), listen(t), listen(t)
	reached := func() [3]int32 {
		return [3]int32{admission.calls.Swap(0), conversion.calls.Swap(0), extension.calls.Swap(0)}
	}
	const apiService = "/apis/apiregistration.k8s.io/v1/apiservices/v1.far.test"
	const cars, configMaps = "/apis/toys.test/v2/cars", "/api/v1/namespaces/default/configmaps"

	// The original has no controllers, so that it keeps what a copy's must leave alone. Its own egress proxy keeps it quiet too.
	isolated := spec
	isolated.Seed = &clusters.Seed{}
	original := started(local.New().Replay(t.Context(), isolated, nil))
	for _, object := range [][2]string{
		{"/api/v1/nodes", `{metadata: {name: absent}, spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]}}`},
		{"/api/v1/namespaces/default/serviceaccounts", `{metadata: {name: default}}`},
		{"/api/v1/namespaces/default/pods", `{metadata: {name: stays}, spec: {nodeName: absent, containers: [{name: a, image: a}],
  tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]}}`},
		{"/apis/storage.k8s.io/v1/storageclasses", `{metadata: {name: built-in}, provisioner: kubernetes.io/portworx-volume}`},
		{"/api/v1/namespaces/default/services", `{metadata: {name: far}, spec: {type: ExternalName, externalName: localhost}}`},
		{"/apis/apiregistration.k8s.io/v1/apiservices", fmt.Sprintf(`{metadata: {name: v1.far.test},
  spec: {group: far.test, version: v1, groupPriorityMinimum: 1,
  versionPriority: 1, insecureSkipTLSVerify: true, service: {namespace: default, name: far, port: %d}}}`, extension.port())},
		{"/apis/apiextensions.k8s.io/v1/customresourcedefinitions", fmt.Sprintf(`{metadata: {name: cars.toys.test},
  spec: {group: toys.test, scope: Cluster, names: {plural: cars, kind: Car},
  versions: [{name: v1, served: true, storage: true, schema: &any {openAPIV3Schema: {type: object}}},
  {name: v2, served: true, storage: false, schema: *any}],
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1],
  clientConfig: {url: "https://127.0.0.1:%d"}}}}}`, conversion.port())},
		{"/apis/toys.test/v1/cars", `{apiVersion: toys.test/v1, kind: Car, metadata: {name: red}}`},
		{"/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", fmt.Sprintf(`{metadata: {name: guard},
  webhooks: [{name: guard.far.test, sideEffects: None,
  admissionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1:%d"},
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [configmaps]}]}]}`, admission.port())},
	} {
		post := func(context.Context) error { return original.post(object[0], "%s", object[1]) }
		etcdtest.Check(t, kube.Await(t.Context(), time.Minute, post))
	}
	for _, path := range []string{apiService, cars + "/red"} {
		original.await("the proxy to refuse "+path, func() bool { return strings.Contains(original.get(path), kube.SimulatedTarget) })
	}
	etcd, err := census.Connect(original.Access())
	etcdtest.Check(t, err)
	defer etcd.Close()
	data, err := census.Read(t.Context(), etcd, "")
	etcdtest.Check(t, errors.Join(err, original.Close(t.Context())))

	isolated.Seed = &clusters.Seed{Data: data.Values}
	copied := started(local.New().Create(t.Context(), isolated))
	etcdtest.Check(t, copied.post(configMaps, `{metadata: {name: admitted}}`))
	copied.await("the converted object", func() bool { return strings.Contains(copied.get(cars), `"name":"red"`) })
	copied.await("the controllers", func() bool { return strings.Contains(copied.get(configMaps), "kube-root-ca.crt") })
	pod, err := copied.CoreV1().Pods("default").Get(t.Context(), "stays", metav1.GetOptions{})
	if err != nil || pod.DeletionTimestamp != nil {
		t.Errorf("the pod of an absent kubelet was evicted (%v)", err)
	}
	omitted := fmt.Sprint(copied.Cluster.(clusters.Copy).Omissions())
	for _, want := range []string{
		"APIService v1.far.test", "webhook of cars.toys.test", "ValidatingWebhookConfiguration guard", "built-in volume driver",
	} {
		if !strings.Contains(omitted, want) {
			t.Errorf("%q is not among the omissions %s", want, omitted)
		}
	}
	etcdtest.Check(t, copied.Close(t.Context()))
	if calls := reached(); calls != [3]int32{} {
		t.Fatalf("the admission webhook, the conversion webhook and the extension server had %v connections", calls)
	}

	spec.Settings.ExtraArgs = map[clusters.Component]map[string]string{clusters.APIServer: {"egress-selector-config-file": ""}}
	isolated.Settings = spec.Settings
	if _, err := local.New().Create(t.Context(), isolated); !kube.ErrorContains(err, "might reach the real cluster") {
		t.Errorf("a copy without its egress proxy gives %v", err)
	}
	exposed := started(local.New().Replay(t.Context(), spec, data.Values))
	exposed.await("a connection to each, with the isolation off", func() bool {
		_ = exposed.post(configMaps, `{metadata: {generateName: asked}}`)
		exposed.get(cars + "/red")
		return admission.calls.Load() > 0 && conversion.calls.Load() > 0 && extension.calls.Load() > 0
	})
}
