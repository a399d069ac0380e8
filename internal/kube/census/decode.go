package census

import (
	"bytes"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	cbor "k8s.io/apimachinery/pkg/runtime/serializer/cbor/direct"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"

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
			Controller: owner.Controller != nil && *owner.Controller,
		})
	}
	return meta
}
