package census

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// Field returns the zero value for a field that is missing or has another type.
func Field[Value any](content any, path ...string) Value {
	fields, _ := content.(map[string]any)
	found, _, _ := unstructured.NestedFieldNoCopy(fields, path...)
	value, _ := found.(Value)
	return value
}

// Conditions joins the messages of the chosen conditions that are true.
func Conditions(content map[string]any, chosen func(kind string) bool) string {
	var messages []string
	for _, condition := range Field[[]any](content, "status", "conditions") {
		if Field[string](condition, "status") == "True" && chosen(Field[string](condition, "type")) {
			messages = append(messages, Field[string](condition, "message"))
		}
	}
	return strings.Join(messages, "; ")
}

// DefinitionOf reads a CRD in v1, or in the v1beta1 that it is stored in.
func DefinitionOf(content map[string]any) *evidence.Definition {
	d := &evidence.Definition{Group: Field[string](content, "spec", "group"), Kind: Field[string](content, "spec", "names", "kind")}
	established := Conditions(content, func(kind string) bool { return kind == "Established" }) != ""
	for _, version := range Field[[]any](content, "spec", "versions") {
		d.Versions = append(d.Versions, Field[string](version, "name"))
		d.Served = d.Served || established && Field[bool](version, "served")
	}
	for _, version := range Field[[]any](content, "status", "storedVersions") {
		d.StoredVersions = append(d.StoredVersions, fmt.Sprint(version))
	}
	return d
}
