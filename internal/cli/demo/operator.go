package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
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

const largestPool = 10

// sizeField is what each version of a Pool calls its size.
var sizeField = map[string]string{group + "/v1": "size", group + "/v2": "replicas"}

// request holds what the webhooks use of the request in an AdmissionReview or a ConversionReview.
type request struct {
	UID               string
	Object            *unstructured.Unstructured
	Objects           []*unstructured.Unstructured
	DesiredAPIVersion string
}

func serveWebhooks(host, port, certificates string) error {
	paths := http.NewServeMux()
	paths.Handle("POST /validate", review(validate))
	paths.Handle("POST /convert", review(convert))
	server := &http.Server{Addr: net.JoinHostPort(host, port), Handler: paths, ReadHeaderTimeout: time.Minute}
	return server.ListenAndServeTLS(filepath.Join(certificates, corev1.TLSCertKey), filepath.Join(certificates, corev1.TLSPrivateKeyKey))
}

func review(answer func(request) map[string]any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var asked struct {
			APIVersion, Kind string
			Request          request
		}
		if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		response := answer(asked.Request)
		response["uid"] = asked.Request.UID
		w.Header().Set("Content-Type", "application/json")
		// The apiserver reports a broken answer.
		_ = json.NewEncoder(w).Encode(map[string]any{"apiVersion": asked.APIVersion, "kind": asked.Kind, "response": response})
	}
}

func validate(r request) map[string]any {
	if r.Object != nil {
		if size, _, _ := unstructured.NestedInt64(r.Object.Object, "spec", sizeField[r.Object.GetAPIVersion()]); size > largestPool {
			message := fmt.Sprintf("a Pool holds at most %d", largestPool)
			return map[string]any{"allowed": false, "status": map[string]any{"message": message}}
		}
	}
	return map[string]any{"allowed": true}
}

func convert(r request) map[string]any {
	for _, pool := range r.Objects {
		spec, _ := pool.Object["spec"].(map[string]any)
		if size, set := spec[sizeField[pool.GetAPIVersion()]]; set {
			delete(spec, sizeField[pool.GetAPIVersion()])
			spec[sizeField[r.DesiredAPIVersion]] = size
		}
		pool.SetAPIVersion(r.DesiredAPIVersion)
	}
	return map[string]any{"convertedObjects": r.Objects, "result": map[string]any{"status": "Success"}}
}
