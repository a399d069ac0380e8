// Package kubeadm knows the files that kubeadm reads and writes, its command lines, and its output.
package kubeadm

import (
	"encoding/json"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/yaml"
)

// Folders on a node. The apiserver mounts SettingsDir and AuditDir.
const (
	PatchDir    = "/etc/switchback/patches"
	SettingsDir = "/etc/switchback/apiserver"
	AuditDir    = "/var/log/switchback"
)

// StaticPod is what Switchback adds to one of kubeadm's static pods.
//
// kubeadm puts its flags in the container's command, so ours go in its args, where they come
// later and win. They reach kubeadm as patches, since its ClusterConfiguration has only one
// set of flags for all members.
type StaticPod struct {
	// Program names the pod and its container, such as "kube-apiserver".
	Program string
	Args    []string
	// Start counts the pod's starts. It makes each manifest a new one, which the kubelet acts on.
	Start int
}

// PatchPath is where kubeadm looks for the pod's patch.
func (p StaticPod) PatchPath() string { return PatchDir + "/" + p.Program + "+strategic.json" }

// ManifestPath is where the kubelet looks for the pod.
func (p StaticPod) ManifestPath() string { return "/etc/kubernetes/manifests/" + p.Program + ".yaml" }

// Patch returns the additions as a strategic merge patch.
func (p StaticPod) Patch() ([]byte, error) {
	type object = map[string]any
	container := object{"name": p.Program, "args": p.Args}
	spec := object{"containers": []object{container}}
	if p.Program == "kube-apiserver" {
		container["volumeMounts"] = []corev1.VolumeMount{
			{Name: "switchback-settings", MountPath: SettingsDir, ReadOnly: true},
			{Name: "switchback-audit", MountPath: AuditDir},
		}
		spec["volumes"] = []corev1.Volume{hostFolder("switchback-settings", SettingsDir), hostFolder("switchback-audit", AuditDir)}
	}
	return json.Marshal(object{
		"metadata": object{"annotations": object{"switchback.test/start": strconv.Itoa(p.Start)}},
		"spec":     spec,
	})
}

// Rewrite returns a manifest with these additions in place of earlier ones, and with
// another image unless image is empty.
func (p StaticPod) Rewrite(manifest []byte, image string) ([]byte, error) {
	patch, err := p.Patch()
	if err != nil {
		return nil, err
	}
	if manifest, err = yaml.YAMLToJSON(manifest); err != nil {
		return nil, fmt.Errorf("read the manifest of %s: %w", p.Program, err)
	}
	patches := [][]byte{patch}
	if image != "" {
		patches = append(patches, fmt.Appendf(nil, `{"spec": {"containers": [{"name": %q, "image": %q}]}}`, p.Program, image))
	}
	for _, patch := range patches {
		if manifest, err = strategicpatch.StrategicMergePatch(manifest, patch, corev1.Pod{}); err != nil {
			return nil, fmt.Errorf("patch the manifest of %s: %w", p.Program, err)
		}
	}
	return yaml.JSONToYAML(manifest)
}

func hostFolder(name, path string) corev1.Volume {
	source := corev1.HostPathVolumeSource{Path: path, Type: new(corev1.HostPathDirectoryOrCreate)}
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{HostPath: &source}}
}
