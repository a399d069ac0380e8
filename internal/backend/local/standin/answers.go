package standin

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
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

func answer(w http.ResponseWriter, request *http.Request) {
	var asked review
	var reply any
	switch path := strings.Split(strings.Trim(request.URL.Path, "/"), "/"); {
	case request.Method == http.MethodPost && json.NewDecoder(request.Body).Decode(&asked) == nil && asked.Request.UID != "":
		reply = review{APIVersion: asked.APIVersion, Kind: asked.Kind, Response: respond(asked)}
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

func respond(asked review) map[string]any {
	if asked.Kind == "AdmissionReview" {
		return map[string]any{"uid": asked.Request.UID, "allowed": true}
	}
	for _, object := range asked.Request.Objects {
		convert(object, asked.Request.DesiredAPIVersion)
	}
	return map[string]any{"uid": asked.Request.UID, "convertedObjects": asked.Request.Objects, "result": map[string]string{"status": "Success"}}
}

// keptPrefix begins the annotation that holds an object's content in the version that the rest names.
const keptPrefix = "stand-in.switchback.test/"

// convert changes only the apiVersion. The apiserver then prunes what that version's schema lacks, so the content also goes
// into an annotation, from which the way back restores it. A real conversion loses nothing on a round trip either.
func convert(object *unstructured.Unstructured, apiVersion string) {
	from, annotations := keptPrefix+object.GroupVersionKind().Version, map[string]string{}
	maps.Copy(annotations, object.GetAnnotations())
	object.SetAPIVersion(apiVersion)
	to := keptPrefix + object.GroupVersionKind().Version
	content := maps.Clone(object.Object)
	for _, field := range []string{"apiVersion", "kind", "metadata"} {
		delete(content, field)
	}
	var earlier map[string]any
	if kubejson.Unmarshal([]byte(annotations[to]), &earlier) == nil {
		restore(object.Object, earlier)
		delete(annotations, to)
	} else if text, err := json.Marshal(content); err == nil {
		annotations[from] = string(text)
	}
	object.SetAnnotations(annotations)
}

// restore adds the fields that an object has lost, and keeps the values that it has.
func restore(now, earlier any) {
	switch earlier := earlier.(type) {
	case map[string]any:
		fields, ok := now.(map[string]any)
		for key, value := range earlier {
			if ok && fields[key] == nil {
				fields[key] = value
			} else {
				restore(fields[key], value)
			}
		}
	case []any:
		items, _ := now.([]any)
		for i := range min(len(items), len(earlier)) {
			restore(items[i], earlier[i])
		}
	}
}
