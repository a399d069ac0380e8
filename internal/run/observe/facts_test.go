package observe

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/reports"
)

// factsIn takes an object's type, as "apps/v1 Deployment", and the other fields of its YAML flow map.
func factsIn(t *testing.T, salt evidence.Salt, typeName, fields string) evidence.Facts {
	t.Helper()
	apiVersion, kind, _ := strings.Cut(typeName, " ")
	body := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(fmt.Appendf(nil, "{apiVersion: %s, kind: %s, %s}", apiVersion, kind, fields), &body.Object); err != nil {
		t.Fatal(err)
	}
	return factsOf(kube.IDOf(body), body, salt)
}

func TestFacts(t *testing.T) {
	const rbac, admission = "rbac.authorization.k8s.io", "admissionregistration.k8s.io"
	inShop := func(kindsAndNames ...string) (ids []evidence.ID) {
		for _, text := range kindsAndNames {
			kind, name, _ := strings.Cut(text, " ")
			ids = append(ids, evidence.ID{Kind: kind, Namespace: "shop", Name: name})
		}
		return ids
	}
	const service = "{namespace: shop, name: a}"
	for _, test := range []struct {
		typeName, fields string
		want             evidence.Facts
	}{
		{"v1 Pod", `metadata: {namespace: shop}, status: {containerStatuses: [{restartCount: 1}, {restartCount: 2}]},
			spec: {nodeName: n1, serviceAccountName: a,
			volumes: [{configMap: {name: b}}, {secret: {secretName: c}}, {secret: {secretName: spare, optional: true}},
				{persistentVolumeClaim: {claimName: d}},
				{projected: {sources: [{configMap: {name: e}}, {secret: {name: f}}, {serviceAccountToken: {path: token}}]}}],
			initContainers: [{envFrom: [{configMapRef: {name: b}}, {secretRef: {name: g}}]}],
			containers: [{env: [{value: plain}, {valueFrom: {configMapKeyRef: {name: h}}}, {valueFrom: {secretKeyRef: {name: i}}}]}]}`,
			evidence.Facts{Node: "n1", Restarts: 3, HasToken: true, References: inShop(
				"ServiceAccount a", "ConfigMap b", "Secret c", "PersistentVolumeClaim d", "ConfigMap e", "Secret f", "Secret g",
				"ConfigMap h", "Secret i")}},
		{"v1 Pod", "spec: {serviceAccountName: a}, status: {phase: Succeeded}", evidence.Facts{Finished: true}},
		{"toys.test/v1 Pod", "spec: {nodeName: n1, template: text}", evidence.Facts{}},
		{"v1 Node", "spec: {unschedulable: true}", evidence.Facts{Cordoned: true}},
		{"v1 Namespace", `status: {conditions: [{type: NamespaceContentRemaining, status: "True", message: left},
			{type: NamespaceOther, status: "False", message: fine}]}`,
			evidence.Facts{Blocked: "left"}},
		{rbac + "/v1 Role", `rules: [{apiGroups: ["", apps], resources: [a], verbs: [list, get]},
			{apiGroups: [""], resources: [a], verbs: [get]},
			{apiGroups: [""], resources: [b], resourceNames: [c], verbs: [get]}, {nonResourceURLs: [/version], verbs: [get]}]`,
			evidence.Facts{Grants: []string{"get /version", "get a", "get a.apps", "get b named c", "list a", "list a.apps"}}},
		{rbac + "/v1 ClusterRole", "aggregationRule: {}, rules: [{nonResourceURLs: [/version], verbs: [get]}]", evidence.Facts{}},
		{rbac + "/v1 RoleBinding", "metadata: {namespace: shop}, roleRef: {kind: Role, name: r}, subjects: [{kind: " +
			"ServiceAccount, name: a}, {kind: Group, name: g}]",
			evidence.Facts{Grants: []string{"bind ServiceAccount shop/a", "bind Group g"},
				References: append([]evidence.ID{
					{Group: rbac, Kind: "Role", Namespace: "shop", Name: "r"},
				}, inShop("ServiceAccount a")...)}},
		{rbac + "/v1 RoleBinding", "metadata: {namespace: shop}, roleRef: {kind: ClusterRole, name: r}",
			evidence.Facts{References: []evidence.ID{{Group: rbac, Kind: "ClusterRole", Name: "r"}}}},
		{"apiextensions.k8s.io/v1 CustomResourceDefinition",
			`spec: {group: toys.test, names: {kind: Gadget}, versions: [{name: v1}, {name: v2, served: true}],
			conversion: {webhook: {clientConfig: {service: ` + service + `}}}}, status: {storedVersions: [v1],
			conditions: [{type: Established, status: "True", message: accepted}]}`,
			evidence.Facts{References: inShop("Service a"),
				Defines: &evidence.Definition{
					Group: "toys.test", Kind: "Gadget", Versions: []string{"v1", "v2"}, StoredVersions: []string{"v1"}, Served: true,
				}}},
		{"apiregistration.k8s.io/v1 APIService", "spec: {service: " + service + "}", evidence.Facts{References: inShop("Service a")}},
		{"apiregistration.k8s.io/v1 APIService", "spec: {service: null}", evidence.Facts{}},
		{admission + "/v1 MutatingWebhookConfiguration",
			"webhooks: [{clientConfig: {url: somewhere}}, {clientConfig: {service: " + service + "}}]",
			evidence.Facts{References: inShop("Service a")}},
		{admission + "/v1 ValidatingAdmissionPolicyBinding", "spec: {policyName: p}",
			evidence.Facts{References: []evidence.ID{{Group: admission, Kind: "ValidatingAdmissionPolicy", Name: "p"}}}},
	} {
		if got := factsIn(t, nil, test.typeName, test.fields); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", test.typeName, got, test.want)
		}
	}
}

func TestATemplatesDigestFollowsOnlyTheTemplateAndTheSalt(t *testing.T) {
	digest := func(salt, spec string) string {
		return factsIn(t, evidence.Salt(salt), "apps/v1 Deployment", "spec: "+spec).PodTemplate
	}
	const spec = "{replicas: 1, template: {a: 1}}"
	first := digest("s", spec)
	if first != digest("s", "{replicas: 2, template: {a: 1}}") || first == digest("s", "{template: {a: 2}}") || first == digest("t", spec) {
		t.Errorf("the digest %q depends on the wrong things", first)
	}
}

// helmRecord returns the fields of the Secret or ConfigMap in which Helm stores a release.
func helmRecord(t *testing.T, kind, status, manifest string) string {
	t.Helper()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	release := map[string]any{"manifest": manifest, "config": map[string]string{"password": "sesame"}}
	if err := errors.Join(json.NewEncoder(writer).Encode(release), writer.Close()); err != nil {
		t.Fatal(err)
	}
	text := base64.StdEncoding.EncodeToString(packed.Bytes())
	if kind == "Secret" {
		text = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return fmt.Sprintf("metadata: {labels: {owner: helm, status: %s}}, data: {release: %q}", status, text)
}

func TestOfAHelmReleaseOnlyIdentitiesAreKept(t *testing.T) {
	const manifest = `---
# Source: a template that gave nothing
---
{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: shop}, stringData: {password: sesame}}
---
apiVersion: v1
kind: List
items: [{apiVersion: toys.test/v1, kind: AllowList, metadata: {name: b}, items: 3}]
`
	want := evidence.Facts{
		Manifest: []reports.Object{
			{APIVersion: "v1", Kind: "Secret", Namespace: "shop", Name: "a"}, {APIVersion: "toys.test/v1", Kind: "AllowList", Name: "b"},
		},
	}
	for _, kind := range []string{"Secret", "ConfigMap"} {
		if got := factsIn(t, nil, "v1 "+kind, helmRecord(t, kind, "deployed", manifest)); !reflect.DeepEqual(got, want) {
			t.Errorf("a %s gives %+v", kind, got)
		}
	}
	for _, fields := range []string{
		helmRecord(t, "Secret", "superseded", manifest),
		"metadata: {labels: {owner: helm, status: deployed}}, data: {release: c2VzYW1l}",
		"data: {password: c2VzYW1l}",
	} {
		if got := factsIn(t, nil, "v1 Secret", fields); !reflect.DeepEqual(got, evidence.Facts{}) {
			t.Errorf("%s gives %+v", fields, got)
		}
	}
}

func TestQuotedBytesStayOutOfEvidence(t *testing.T) {
	if got := withoutContent(`Object 'Kind' is missing in '{"data": {"password": "sesame"}}'`); got != "Object 'Kind' is missing in '…" {
		t.Errorf("a decoder's error becomes %s", got)
	}
}
