package kind

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/internal/backend/volume"
)

// All nodes mount one folder of the host at the provisioner's Folder, so that a volume's data outlives
// its node and is there for the next one. Only the volume's affinity keeps it in its zone.
var provisioner = volume.Provisioner{Name: volume.Zonal, Folder: "/var/lib/switchback/volumes"}

func (c *cluster) volumesOnHost() string { return c.dir.Join("volumes") }

// startProvisioner stands in for the provisioner of kind's images, whose volumes cannot leave their nodes.
// It polls, because a watch backs off for long after an apiserver's restart.
func (c *cluster) startProvisioner(ctx context.Context, first *node) error {
	if _, err := c.client.StorageV1().StorageClasses().Create(ctx, provisioner.Class(), metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("create the default StorageClass: %w", err)
	}
	uncancelled := context.WithoutCancel(ctx)
	ctx, cancel := context.WithCancel(uncancelled)
	var running sync.WaitGroup
	running.Go(func() {
		wait.UntilWithContext(ctx, func(ctx context.Context) { c.syncVolumes(ctx, first) }, time.Second)
	})
	c.stops = append(c.stops, func() { cancel(); running.Wait(); chmodVolumes(uncancelled, first) })
	return nil
}

// chmodVolumes lets a user other than root delete what pods have written. If it fails, so will that deletion.
func chmodVolumes(ctx context.Context, n *node) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	_, _ = n.Run(ctx, `chmod -R a+rwX,o-t "$1"`, provisioner.Folder)
}

// syncVolumes provisions and reclaims volumes. It ignores errors, since the next round tries again.
func (c *cluster) syncVolumes(ctx context.Context, first *node) {
	if claims, err := c.client.CoreV1().PersistentVolumeClaims("").List(ctx, metav1.ListOptions{}); err == nil {
		for _, claim := range claims.Items {
			if provisioner.Awaited(&claim) {
				c.provisionVolume(ctx, first, &claim)
			}
		}
	}
	api := c.client.CoreV1().PersistentVolumes()
	if volumes, err := api.List(ctx, metav1.ListOptions{}); err == nil {
		for _, released := range volumes.Items {
			if provisioner.Reclaimable(&released) {
				_, _ = first.Run(ctx, `rm -rf "$1/$2"`, provisioner.Folder, released.Name)
				_ = api.Delete(ctx, released.Name, metav1.DeleteOptions{})
			}
		}
	}
}

func (c *cluster) provisionVolume(ctx context.Context, first *node, claim *corev1.PersistentVolumeClaim) {
	var zone string
	if n, err := c.named(claim.Annotations[volume.SelectedNode]); err == nil {
		zone = n.labels[corev1.LabelTopologyZone]
	}
	made := provisioner.Volume(claim, zone)
	if _, err := first.Run(ctx, `mkdir -p "$1"; chmod 777 "$1"`, made.Spec.HostPath.Path); err == nil {
		_, _ = c.client.CoreV1().PersistentVolumes().Create(ctx, made, metav1.CreateOptions{})
	}
}
