package demo

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
)

const (
	group     = "demo.switchback.test"
	finalizer = group + "/drain"
)

var (
	pools      = schema.GroupVersionResource{Group: group, Version: "v1", Resource: "pools"}
	configMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
)

// operator looks after Pools. Its flags stand for what differs between the releases of a real one.
type operator struct {
	version                         string
	addsFinalizer, removesFinalizer bool
	namespace                       string
	api                             dynamic.Interface
}

func operatorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "operator",
		Short:   "Look after Pools, serve their webhooks, and tell the running version in ConfigMap operator-status",
		Example: "  switchback demo operator --as v1",
		Args:    cobra.NoArgs,
	}
	var o operator
	command.Flags().StringVar(&o.version, "as", os.Getenv("SWITCHBACK_RELEASE_VERSION"), "the version to report")
	command.Flags().BoolVar(&o.addsFinalizer, "add-finalizer", false, "put a finalizer on every Pool")
	command.Flags().BoolVar(&o.removesFinalizer, "remove-finalizer", false, "take the finalizer off a Pool that is deleted")
	command.RunE = func(command *cobra.Command, _ []string) error {
		config, namespace, err := connect("operator/" + o.version)
		if err != nil {
			return err
		}
		o.api, o.namespace = dynamic.NewForConfigOrDie(config), namespace
		return o.run(command.Context())
	}
	return command
}

// run writes the status before it listens, so that it has done so by the time that it counts as ready.
func (o *operator) run(ctx context.Context) error {
	if err := o.writeStatus(ctx); err != nil {
		return err
	}
	if o.addsFinalizer || o.removesFinalizer {
		go wait.UntilWithContext(ctx, func(ctx context.Context) {
			if err := o.reconcile(ctx); err != nil && ctx.Err() == nil {
				log.Print(err)
			}
		}, 100*time.Millisecond)
	}
	failed := make(chan error, 1)
	if port := os.Getenv("SWITCHBACK_WEBHOOK_PORT"); port != "" {
		go func() {
			failed <- serveWebhooks(os.Getenv("SWITCHBACK_WEBHOOK_HOST"), port, os.Getenv("SWITCHBACK_CERT_DIR"))
		}()
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return fmt.Errorf("serve webhooks: %w", err)
	}
}

func (o *operator) writeStatus(ctx context.Context) error {
	const name = "operator-status"
	status := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": name}, "data": map[string]any{"version": o.version},
	}}
	options := metav1.ApplyOptions{FieldManager: "operator", Force: true}
	if _, err := o.api.Resource(configMaps).Namespace(o.namespace).Apply(ctx, name, status, options); err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	return nil
}

func (o *operator) reconcile(ctx context.Context) error {
	list, err := o.api.Resource(pools).List(ctx, metav1.ListOptions{})
	if err != nil {
		return fmt.Errorf("list Pools: %w", err)
	}
	for _, pool := range list.Items {
		finalizers, deleted := pool.GetFinalizers(), pool.GetDeletionTimestamp() != nil
		switch at := slices.Index(finalizers, finalizer); {
		case at < 0 && !deleted && o.addsFinalizer:
			pool.SetFinalizers(append(finalizers, finalizer))
		case at >= 0 && deleted && o.removesFinalizer:
			pool.SetFinalizers(slices.Delete(finalizers, at, at+1))
		default:
			continue
		}
		_, failure := o.api.Resource(pools).Namespace(pool.GetNamespace()).Update(ctx, &pool, metav1.UpdateOptions{})
		err = errors.Join(err, failure)
	}
	return err
}
