package seed

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// object writes one as kubectl would. Its UID is its name.
func object(apiVersion, kind, name, metadata, rest string) string {
	namespace, name, _ := strings.Cut(name, "/")
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {namespace: %q, name: %s, uid: %[4]s, %s}, %s}\n",
		apiVersion, kind, namespace, name, metadata, rest)
}

func ownedBy(apiVersion, kind, name string) string {
	return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %[3]s, controller: true}]", apiVersion, kind, name)
}

func exportOf(listed string, objects ...string) string {
	const header = `{apiVersion: switchback/v1, kind: Export, taken: "2026-01-01T12:00:00Z", version: v1.33.4, count: %d, listed: [%s]}`
	return fmt.Sprintf(header, len(objects), listed) + "\n" + strings.Join(objects, "")
}

func loadText(t *testing.T, text string) (*Seed, error) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "dump")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(t.Context(), Options{Snapshot: name})
}

func TestWhatACopyTakesOver(t *testing.T) {
	shop := object("v1", "Namespace", "/shop", "", "")
	pod := func(metadata, spec string) string {
		return object("v1", "Pod", "shop/p", metadata, "spec: {containers: [{name: c}], "+spec+"}")
	}
	ofSet := ownedBy("apps/v1", "ReplicaSet", "set")
	crd := object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "/geese.a.test", "",
		"spec: {group: a.test, names: {kind: Goose, plural: geese}}")
	deleted := func(at string) string { return `deletionTimestamp: "2026-01-01T` + at + `:00Z"` }
	for name, c := range map[string]struct{ text, want string }{
		"keys": {
			shop + crd + object("a.test/v1", "Goose", "shop/g", "", "") + object("v1", "Endpoints", "shop/e", "", "") +
				object("networking.k8s.io/v1", "NetworkPolicy", "shop/np", "", "") + object("v1", "Event", "shop/x", "", "") +
				object("b.test/v1", "Undefined", "shop/u", "", "") + object("v1", "ConfigMap", evidence.ProbeNamespace+"/write", "", ""),
			"a.test/geese/shop/g apiextensions.k8s.io/customresourcedefinitions/geese.a.test namespaces/shop networkpolicies/shop/np " +
				"services/endpoints/shop/e",
		},
		"what a dump leaves out": {
			pod("", "nodeName: n1, serviceAccountName: sa, priorityClassName: high, volumes: [{secret: {secretName: s}}]"),
			"minions/n1 namespaces/shop pods/shop/p priorityclasses/high secrets/shop/s serviceaccounts/shop/sa",
		},
		"what is really missing": {exportOf("ServiceAccount", shop, pod("", "serviceAccountName: sa")), "namespaces/shop pods/shop/p"},
		"an owner that went":     {exportOf("ReplicaSet.apps", shop, pod(ofSet, "")), "namespaces/shop"},
		"an owner not read":      {exportOf("", shop, pod(ofSet, "")), "namespaces/shop pods/shop/p"},
		"an owner that is going": {shop + object("apps/v1", "ReplicaSet", "shop/set", deleted("11:59"), "") + pod(ofSet, ""),
			"namespaces/shop"},
		"a node that went":      {exportOf("Node", shop, pod("", "nodeName: n1")), "namespaces/shop"},
		"a namespace that went": {exportOf("Namespace", object("v1", "Namespace", "/a", "", ""), pod("", "")), "namespaces/a"},
		"a deletion under way":  {exportOf("", shop, pod(deleted("11:56"), "")), "namespaces/shop"},
		"a stuck deletion":      {exportOf("", shop, pod(deleted("11:54"), "")), "namespaces/shop pods/shop/p"},
	} {
		s, err := loadText(t, c.text)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(s.Data)), " "), "/registry/", ""); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
		var pod corev1.Pod
		_, _, _ = scheme.Codecs.UniversalDeserializer().Decode(s.Data["/registry/pods/shop/p"], nil, &pod) // It may have been left out.
		if slices.ContainsFunc(pod.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == "set" }) {
			t.Errorf("%s: the pod would be collected: %v", name, pod.OwnerReferences)
		}
	}
}

func TestASecretIsCopiedWithoutItsContent(t *testing.T) {
	const helm = "labels: {owner: helm, status: deployed}"
	s, err := loadText(t, object("v1", "Secret", "shop/s", "annotations: {kapp.k14s.io/original: private}", "data: {a: private}")+
		object("v1", "ConfigMap", "shop/sh.helm.release.v1.b.v1", "labels: {owner: helm, status: superseded}", "data: {release: private}")+
		object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "/works.a.test", "",
			"spec: {group: a.test, names: {kind: Work, plural: works}}")+
		object("a.test/v1", "Work", "shop/w", "annotations: {kubectl.kubernetes.io/last-applied-configuration: private}",
			"spec: {manifests: [{apiVersion: v1, kind: Secret, stringData: {a: private}}]}")+
		object("v1", "Secret", "shop/not-helms", helm, "stringData: {release: private}")+
		object("v1", "Secret", "shop/sh.helm.release.v1.a.v1", helm, "data: {release: record}")+
		object("v1", "Pod", "shop/p", "", "spec: {containers: [{env: [{valueFrom: {secretKeyRef: {name: s, key: b}}}]}]}"))
	if err != nil {
		t.Fatal(err)
	}
	var secret corev1.Secret
	if _, _, err := scheme.Codecs.UniversalDeserializer().Decode(s.Data["/registry/secrets/shop/s"], nil, &secret); err != nil ||
		!slices.Equal(slices.Collect(maps.Keys(secret.Data)), []string{"b"}) || len(secret.Data["b"]) > 0 {
		t.Errorf("the Secret has %v (%v), and not just the key that a pod names", secret.Data, err)
	}
	if all := fmt.Sprintf("%s", s.Data); strings.Contains(all, "private") || !strings.Contains(all, "record") {
		t.Errorf("the copy holds %s", all)
	}
}

func TestTheServiceRangeCoversEveryAddress(t *testing.T) {
	service := func(name string, addresses ...string) string {
		return object("v1", "Service", "default/"+name, "", fmt.Sprintf(`spec: {clusterIP: %q, clusterIPs: ["%s"]}`, addresses[0],
			strings.Join(addresses, `","`)))
	}
	for text, want := range map[string]string{
		service("kubernetes", "172.20.0.1") + service("a", "None", "fe80::1%eth0"): "172.20.0.0/16",
		service("kubernetes", "10.96.0.1") + service("a", "10.111.3.4"):            "10.96.0.0/12",
		service("kubernetes", "fd00::1") + service("a", "10.0.0.9", "fd00::f"):     "fd00::/112,10.0.0.0/16",
	} {
		if s, err := loadText(t, text); err != nil || s.ServiceRange != want {
			t.Errorf("got %+v and %v, want %s", s, err, want)
		}
	}
}

func TestOnlyAPodThatWasLongUnreadyStaysSo(t *testing.T) {
	pod := func(name, status, since string) string {
		const ready = `status: {conditions: [{type: Ready, status: %q, lastTransitionTime: "2026-01-01T%s:00Z"}]}`
		return object("v1", "Pod", "shop/"+name, "", fmt.Sprintf(ready, status, since))
	}
	s, err := loadText(t, exportOf("", pod("broken", "False", "11:54"), pod("starting", "False", "11:56"), pod("fine", "True", "11:00")))
	if err != nil || fmt.Sprint(s.Unready) != "[broken]" {
		t.Errorf("got %+v and %v", s, err)
	}
}

func TestObjectsThatAreRefused(t *testing.T) {
	shop := object("v1", "Namespace", "/shop", "", "")
	for text, want := range map[string]string{
		"private": "dump:1: this is not an object", "data: {a: *private}": "dump:1: this is not an object",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}":                 "dump:1: ConfigMap a has no metadata.uid",
		"apiVersion: v1\nitems: []\nkind: List\napiVersion: v1\n":                "dump:4",
		"{apiVersion: v1, kind: List, items: []}":                                "holds no object of a cluster",
		object("a.test/v1", "Goose", "shop/g", "", ""):                           "kubectl get crds",
		strings.TrimSuffix(exportOf("", shop, shop), shop):                       "1 of its 2 objects",
		exportOf("", shop) + shop:                                                "other objects besides",
		strings.Replace(exportOf("", shop), "switchback/v1", "switchback/v9", 1): "reads exports of switchback/v1",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "private") {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}
