package demo

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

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
