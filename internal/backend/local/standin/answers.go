package standin

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// review is an AdmissionReview or a ConversionReview, in any of their versions.
type review struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Request    struct {
		UID               string                       `json:"uid"`
		DesiredAPIVersion string                       `json:"desiredAPIVersion"`
		Objects           []*unstructured.Unstructured `json:"objects"`
	} `json:"request,omitzero"`
	Response map[string]any `json:"response,omitempty"`
}

func (s *Server) answer(w http.ResponseWriter, request *http.Request) {
	var asked review
	var reply any
	switch path := strings.Split(strings.Trim(request.URL.Path, "/"), "/"); {
	case request.Method == http.MethodPost && json.NewDecoder(request.Body).Decode(&asked) == nil && asked.Request.UID != "":
		reply = review{APIVersion: asked.APIVersion, Kind: asked.Kind, Response: s.respond(request.Context(), asked)}
	case len(path) == 3 && path[0] == "apis":
		// Clients take a version with no resources for one that failed.
		reply = metav1.APIResourceList{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"}, GroupVersion: path[1] + "/" + path[2],
			APIResources: []metav1.APIResource{{Name: "standins", SingularName: "standin", Kind: "StandIn", Verbs: []string{"get"}}},
		}
	default:
		http.NotFound(w, request)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // The caller has gone.
}

func (s *Server) respond(ctx context.Context, asked review) map[string]any {
	if asked.Kind == "AdmissionReview" {
		return map[string]any{"uid": asked.Request.UID, "allowed": true}
	}
	var target map[string]any
	for i, object := range asked.Request.Objects {
		if i == 0 {
			target = s.schemaOf(ctx, schema.FromAPIVersionAndKind(asked.Request.DesiredAPIVersion, object.GetKind()))
		}
		convert(object, asked.Request.DesiredAPIVersion, target)
	}
	return map[string]any{
		"uid": asked.Request.UID, "convertedObjects": asked.Request.Objects, "result": map[string]string{"status": "Success"},
	}
}
