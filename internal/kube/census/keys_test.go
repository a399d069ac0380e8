package census

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

func TestIdentify(t *testing.T) {
	resource := func(group, plural, kind string, namespaced bool) evidence.Resource {
		return evidence.Resource{
			Group: group, Plural: plural, Kind: kind, Namespaced: namespaced, Versions: []string{"v1"}, StorageHash: "some",
		}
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
		object := &evidence.Object{Key: "/other/" + path}
		if Prefix("/other").Identify(object, served); object.ID != want {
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
		if _, counted := Prefix("").counted("/registry/" + path); counted != want {
			t.Errorf("%s is counted: %t", path, !want)
		}
	}
}

func TestAKeyAloneNamesItsObject(t *testing.T) {
	for path, want := range map[string]string{
		"pods/shop/web": "pods shop web", "minions/n1.example.com": "nodes  n1.example.com", "services/specs/shop/web": "services shop web",
		"toys.test/cars/shop/red": "cars.toys.test shop red", "toys.test/cars/red": "cars.toys.test  red",
		"health": "health  ", "services/": "services  ", "a.b/c": "a.b  c", "": "  ",
	} {
		split := Split(path)
		if got := Resource(split.Folder, "") + " " + split.Namespace + " " + split.Name; got != want {
			t.Errorf("%q is %q, want %q", path, got, want)
		}
	}
}
