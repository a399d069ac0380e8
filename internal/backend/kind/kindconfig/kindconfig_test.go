package kindconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
)

const header = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n"

func load(t *testing.T, content string) (*v1alpha4.Cluster, error) {
	path := filepath.Join(t.TempDir(), "kind.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestLoadRejects(t *testing.T) {
	for content, want := range map[string]string{
		"":                                      "begin it with kind: Cluster",
		"kind: Pod":                             "begin it with kind: Cluster",
		header + "nodez: []":                    "line 3: field nodez not found",
		header + "nodes:\n\t- {}":               "kind.yaml:4: the line is indented with a tab",
		header + "---\n" + header:               "more than one document",
		header + "networking: {ipFamily: ipv6}": "only ipv4",
		header + "networking: {disableDefaultCNI: true}":          "remove networking.disableDefaultCNI",
		header + "networking: {kubeProxyMode: none}":              "remove networking.kubeProxyMode",
		header + "networking: {apiServerPort: 6443}":              "a free port",
		header + "nodes: [{role: wroker}]":                        "nodes[0].role",
		header + "nodes: [{}, {image: mine}]":                     "remove nodes[1].image",
		header + "nodes: [{extraPortMappings: [{hostPort: 80}]}]": "hostPort of nodes[0]",
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "kind.yaml") {
			t.Errorf("%q: got %v, want the file's name and %q", content, err, want)
		}
	}
}

func TestLoadTakesAFileAsAnEditorSavedIt(t *testing.T) {
	config, err := load(t, "\ufeff---\r\n# Mine.\r\n---\r\n"+header+"networking: {serviceSubnet: 10.97.0.0/16}\r\n---\r\n")
	if err != nil || config.Networking.ServiceSubnet != "10.97.0.0/16" {
		t.Errorf("got %+v, %v", config, err)
	}
}

func TestNodesFollowTheUsersPatternForTheirTrueRole(t *testing.T) {
	user, err := load(t, header+`
kubeadmConfigPatches: [everywhere]
nodes:
  - {role: worker, kubeadmConfigPatches: [for workers]}
  - {role: control-plane, kubeadmConfigPatches: [for members]}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, nodes := range [][]Node{
		{{Name: "control-plane-1", Member: true}, {Name: "control-plane-2", Member: true}, {Name: "workers-1"}},
		{{Name: "new-1"}, {Name: "new-2"}},
	} {
		config, err := Batch{Name: "c", Nodes: nodes, Assembled: true}.Config(user)
		if err != nil {
			t.Fatal(err)
		}
		last := len(config.KubeadmConfigPatches) - 1
		if config.KubeadmConfigPatches[last] != "everywhere" || len(user.KubeadmConfigPatches) != 1 {
			t.Errorf("the user's patch does not come last in a copy: %q", config.KubeadmConfigPatches)
		}
		for i, entry := range config.Nodes {
			member := nodes[i].Member
			joinsAsWorker := strings.Contains(strings.Join(entry.KubeadmConfigPatches, ""), `"controlPlane":null`)
			if (entry.Role == v1alpha4.ControlPlaneRole) != (i == 0) || (entry.KubeadmConfigPatches[0] == "for members") != member ||
				joinsAsWorker == member || slices.Contains(entry.ExtraPortMappings, loopback(EtcdPort)) != member {
				t.Errorf("%s: %+v", nodes[i].Name, entry)
			}
		}
	}
}
