// Package probe tests a cluster with short-lived objects of Switchback's own.
package probe

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/kube"
)

// CreateNamespace makes a namespace for probes.
func CreateNamespace(ctx context.Context, api *kube.Client, name string) error {
	// The label keeps a cluster-wide pod security default from refusing the probes.
	labels := map[string]string{"pod-security.kubernetes.io/enforce": "privileged"}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}
	if _, err := create(ctx, api.CoreV1().Namespaces(), namespace); err != nil {
		return fmt.Errorf("create namespace %s: %w", name, err)
	}
	return nil
}

// store is the part of a typed client that probes use.
type store[Object metav1.Object] interface {
	Create(context.Context, Object, metav1.CreateOptions) (Object, error)
	Get(context.Context, string, metav1.GetOptions) (Object, error)
	Delete(context.Context, string, metav1.DeleteOptions) error
}

// create makes an object of ours, or finds the one that an attempt with an unknown outcome made.
func create[Object metav1.Object](ctx context.Context, s store[Object], object Object) (made Object, err error) {
	err = kube.Retry(ctx, func(ctx context.Context) error {
		if made, err = s.Create(ctx, object, metav1.CreateOptions{}); apierrors.IsAlreadyExists(err) {
			made, err = s.Get(ctx, object.GetName(), metav1.GetOptions{})
		}
		return err
	})
	return made, err
}

// remove deletes an object of ours at once, and leaves its dependents to the garbage collector.
func remove[Object metav1.Object](ctx context.Context, s store[Object], name string) error {
	options := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), PropagationPolicy: new(metav1.DeletePropagationBackground)}
	return kube.Retry(ctx, func(ctx context.Context) error {
		if err := s.Delete(ctx, name, options); !apierrors.IsNotFound(err) {
			return err
		}
		return nil
	})
}
