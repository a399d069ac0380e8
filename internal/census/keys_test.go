package census

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

func TestIdentify(t *testing.T) {
	resource := func(group, plural, kind string, namespaced bool) evidence.Resource {
		return evidence.Resource{Group: group, Plural: plural, Kind: kind, Namespaced: namespaced, Versions: []string{"v1"}, StorageHash: "some"}
	}
	served := []evidence.Resource{
		{Group: "metrics.k8s.io", Plural: "pods", Kind: "PodMetrics", Versions: []string{"v1beta1"}},
		resource("", "pods", "Pod", true), resource("", "nodes", "Node", false),
		resource("", "services", "Service", true), resource("", "endpoints", "Endpoints", true),
		resource("apps", "deployments", "Deployment", true), resource("toys.test", "services", "Service", true),
	}
	for path, want := range map[string]evidence.ID{
		"pods/shop/web":               {Kind: "Pod", Namespace: "shop", Name: "web"},
		"minions/n1":                  {Kind: "Node", Name: "n1"},
		"services/specs/shop/web":     {Kind: "Service", Namespace: "shop", Name: "web"},
		"services/endpoints/shop/web": {Kind: "Endpoints", Namespace: "shop", Name: "web"},
		"deployments/shop/web":        {Group: "apps", Kind: "Deployment", Namespace: "shop", Name: "web"},
		"toys.test/services/shop/web": {Group: "toys.test", Kind: "Service", Namespace: "shop", Name: "web"},
		"podtemplates/shop/web":       {Kind: "podtemplates", Name: "shop/web"},
	} {
		object := &evidence.Object{Key: root + path}
		if Identify(object, served); object.ID != want {
			t.Errorf("%s is %#v, want %#v", path, object.ID, want)
		}
	}
}

func TestBookkeepingAndProbesAreNotCounted(t *testing.T) {
	for path, want := range map[string]bool{
		"ranges/serviceips": false, "masterleases/10.0.0.1": false, "peerserverleases/a": false,
		"configmaps/switchback-probes/write-0-1": false, "namespaces/switchback-probes-abc": false,
		"limitranges/shop/a": true, "leases/kube-system/a": true, "configmaps/switchback/a": true,
	} {
		if counted(root+path) != want {
			t.Errorf("%s is counted: %t", path, !want)
		}
	}
}
