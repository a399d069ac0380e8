package kind

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/switchback-k8s/switchback/internal/volume"
)

var provisioner = volume.Provisioner{Name: "switchback.test/node-folder", Folder: "/var/lib/switchback/volumes"}

// startProvisioner stands in for the provisioner of kind's images: each volume is a folder on
// the node that the scheduler chose. It polls, because a watch backs off for long after an apiserver's restart.
func (c *cluster) startProvisioner(ctx context.Context) error {
	class := &storagev1.StorageClass{
		ObjectMeta:  metav1.ObjectMeta{Name: "standard", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}},
		Provisioner: provisioner.Name, VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	}
	if _, err := c.client.StorageV1().StorageClasses().Create(ctx, class, metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("create the default StorageClass: %w", err)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() {
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			_ = errors.Join(c.provisionVolumes(ctx), c.reclaimVolumes(ctx)) // The next round tries again.
		}, time.Second)
	})
	c.stops = append(c.stops, func() { cancel(); running.Wait() })
	return nil
}

func (c *cluster) provisionVolumes(ctx context.Context) error {
	claims, err := c.client.CoreV1().PersistentVolumeClaims("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var errs []error
	for _, claim := range claims.Items {
		if provisioner.Awaited(&claim) {
			errs = append(errs, c.provisionVolume(ctx, &claim))
		}
	}
	return errors.Join(errs...)
}

func (c *cluster) provisionVolume(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	n, err := c.named(claim.Annotations[volume.SelectedNode])
	if err != nil {
		return err
	}
	made := provisioner.Volume(claim, corev1.LabelHostname, n.name)
	made.Annotations[volume.SelectedNode] = n.name
	if _, err := n.Run(ctx, `mkdir -p "$1"; chmod 777 "$1"`, made.Spec.HostPath.Path); err != nil {
		return err
	}
	_, err = c.client.CoreV1().PersistentVolumes().Create(ctx, made, metav1.CreateOptions{})
	return err
}

func (c *cluster) reclaimVolumes(ctx context.Context) error {
	api := c.client.CoreV1().PersistentVolumes()
	volumes, err := api.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var errs []error
	for _, released := range volumes.Items {
		if !provisioner.Reclaimable(&released) {
			continue
		}
		if n, removed := c.named(released.Annotations[volume.SelectedNode]); removed == nil {
			_, err := n.Run(ctx, `rm -rf "$1/$2"`, provisioner.Folder, released.Name)
			errs = append(errs, err)
		}
		errs = append(errs, api.Delete(ctx, released.Name, metav1.DeleteOptions{}))
	}
	return errors.Join(errs...)
}
