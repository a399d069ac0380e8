package simulator

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/backend/volume"
)

var provisioner = volume.Provisioner{Name: volume.Zonal, Folder: "/simulated"}

// provision makes a claim's volume in the zone of the node that the scheduler chose.
func (s *Simulator) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	if !provisioner.Awaited(claim) {
		return nil
	}
	var zone string
	if m, on := s.machine(claim.Annotations[volume.SelectedNode]); on {
		zone = m.node.Labels[corev1.LabelTopologyZone]
	}
	_, err := s.client.CoreV1().PersistentVolumes().Create(ctx, provisioner.Volume(claim, zone), metav1.CreateOptions{})
	return err
}

// reclaim deletes a volume of ours whose claim has gone.
func (s *Simulator) reclaim(ctx context.Context, released *corev1.PersistentVolume) error {
	if !provisioner.Reclaimable(released) {
		return nil
	}
	return s.client.CoreV1().PersistentVolumes().Delete(ctx, released.Name, metav1.DeleteOptions{})
}
