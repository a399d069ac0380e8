// Package volume holds what an external provisioner must know of claims and volumes.
package volume

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

const (
	// Zonal names Switchback's own provisioner, on every backend.
	Zonal = "switchback.test/zonal"
	// SelectedNode is the annotation by which the scheduler names a claim's node.
	SelectedNode = "volume.kubernetes.io/selected-node"

	wantsProvisioner = "volume.kubernetes.io/storage-provisioner"
	isDefaultClass   = "storageclass.kubernetes.io/is-default-class"
	provisionedBy    = "pv.kubernetes.io/provisioned-by"
)

// Provisioner makes hostPath volumes.
type Provisioner struct {
	// Name is what a StorageClass calls it.
	Name string
	// Folder holds a folder for each volume.
	Folder string
}

// Awaited reports whether a claim is waiting for this provisioner.
func (p Provisioner) Awaited(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Spec.VolumeName == "" && claim.DeletionTimestamp == nil && claim.Annotations[wantsProvisioner] == p.Name
}

// Class returns the default StorageClass. Its volumes are made once the scheduler has chosen a node.
func (p Provisioner) Class() *storagev1.StorageClass {
	return &storagev1.StorageClass{
		ObjectMeta:  metav1.ObjectMeta{Name: "standard", Annotations: map[string]string{isDefaultClass: "true"}},
		Provisioner: p.Name, VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	}
}

// Volume returns a claim's volume. Like a cloud disk, it stays in its zone. Without a zone, any node can use it.
func (p Provisioner) Volume(claim *corev1.PersistentVolumeClaim, zone string) *corev1.PersistentVolume {
	name := "pvc-" + string(claim.UID)
	volume := &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{provisionedBy: p.Name}},
		Spec: corev1.PersistentVolumeSpec{
			Capacity:                      corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()},
			AccessModes:                   claim.Spec.AccessModes,
			VolumeMode:                    claim.Spec.VolumeMode,
			PersistentVolumeReclaimPolicy: corev1.PersistentVolumeReclaimDelete,
			StorageClassName:              ptr.Deref(claim.Spec.StorageClassName, ""),
		},
	}
	volume.Spec.HostPath = &corev1.HostPathVolumeSource{Path: p.Folder + "/" + name}
	volume.Spec.ClaimRef = &corev1.ObjectReference{
		APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID,
	}
	if zone != "" {
		pinned := corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{zone}}
		volume.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{pinned}}},
		}}
	}
	return volume
}

// Reclaimable reports whether a volume is this provisioner's, and is to be deleted now that its claim has gone.
func (p Provisioner) Reclaimable(volume *corev1.PersistentVolume) bool {
	return volume.Annotations[provisionedBy] == p.Name && volume.DeletionTimestamp == nil &&
		volume.Status.Phase == corev1.VolumeReleased && volume.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete
}
