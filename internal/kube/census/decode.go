package census

import (
	"bytes"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	cbor "k8s.io/apimachinery/pkg/runtime/serializer/cbor/direct"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// describe tells what a value is from its bytes alone, and keeps nothing of them. An encrypted or unknown value gets no identity.
func describe(value []byte) evidence.Object {
	var head Head
	head.Read(value)
	texts := []*string{&head.APIVersion, &head.Kind, &head.Namespace, &head.Name, &head.UID, &head.GenerateName}
	for i := range head.Finalizers {
		texts = append(texts, &head.Finalizers[i])
	}
	for i := range head.Owners {
		owner := &head.Owners[i]
		texts = append(texts, &owner.APIVersion, &owner.Kind, &owner.Name, &owner.UID)
	}
	for _, text := range texts {
		*text = strings.Clone(*text)
	}
	gvk := schema.FromAPIVersionAndKind(head.APIVersion, head.Kind)
	return evidence.Object{
		ID:      evidence.ID{Group: gvk.Group, Kind: gvk.Kind, Namespace: head.Namespace, Name: head.Name},
		Version: gvk.Version, Encoding: head.Encoding, Encryption: head.Encryption, Meta: head.Meta,
	}
}

// Content decodes a whole value. It returns nil for one that is encrypted, or is the protobuf of a type that
// this program was not built with; of a type that it knows, it returns the fields that it knows.
func Content(value []byte) map[string]any {
	var content map[string]any
	var err error
	switch {
	case bytes.HasPrefix(value, protobufMagic):
		var typed runtime.Object
		if typed, _, err = scheme.Codecs.UniversalDeserializer().Decode(value, nil, nil); err == nil {
			content, err = runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
		}
	case bytes.HasPrefix(value, cborMagic):
		err = cbor.Unmarshal(value, &content)
	default:
		err = json.Unmarshal(value, &content)
	}
	if err != nil {
		return nil
	}
	return content
}

// MetaOf picks out the metadata that evidence keeps.
func MetaOf(object metav1.Object) evidence.Meta {
	meta := evidence.Meta{
		UID: string(object.GetUID()), GenerateName: object.GetGenerateName(),
		Generation: object.GetGeneration(), Finalizers: object.GetFinalizers(),
	}
	if deleting := object.GetDeletionTimestamp(); deleting != nil {
		meta.Deleting = deleting.UTC()
	}
	for _, owner := range object.GetOwnerReferences() {
		meta.Owners = append(meta.Owners, evidence.Owner{
			APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: string(owner.UID),
			Controller: ptr.Deref(owner.Controller, false),
		})
	}
	return meta
}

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
