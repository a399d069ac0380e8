package census

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	cbor "k8s.io/apimachinery/pkg/runtime/serializer/cbor/direct"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

var (
	protobufMagic  = []byte("k8s\x00")
	cborMagic      = []byte{0xd9, 0xd9, 0xf7}
	encryptedMagic = []byte("k8s:enc:")
)

// describe tells what a value is from its bytes alone. It needs no schema, so it works for any release's types.
// An encrypted or unknown value gets no identity.
func describe(value []byte) evidence.Object {
	if rest, ok := bytes.CutPrefix(value, encryptedMagic); ok {
		// What follows is provider:version:key name:ciphertext.
		if parts := bytes.SplitN(rest, []byte(":"), 4); len(parts) == 4 {
			return evidence.Object{Encoding: evidence.Encrypted, Encryption: strings.ToValidUTF8(fmt.Sprintf("%s:%s", parts[0], parts[2]), "?")}
		}
	}
	head, encoding, err := header(value)
	if err != nil || head.Kind == "" {
		return evidence.Object{Encoding: evidence.Unrecognised}
	}
	gvk := head.GroupVersionKind()
	return evidence.Object{
		ID:      evidence.ID{Group: gvk.Group, Kind: gvk.Kind, Namespace: head.Namespace, Name: head.Name},
		Version: gvk.Version, Encoding: encoding, Meta: MetaOf(head),
	}
}

func header(value []byte) (*metav1.PartialObjectMetadata, string, error) {
	head := &metav1.PartialObjectMetadata{}
	switch {
	case bytes.HasPrefix(value, protobufMagic):
		var envelope runtime.Unknown
		if err := envelope.Unmarshal(value[len(protobufMagic):]); err != nil {
			return nil, "", err
		}
		head.APIVersion, head.Kind = envelope.APIVersion, envelope.Kind
		// Every stored type has its ObjectMeta as field 1, which is written first.
		number, wireType, tagLength := protowire.ConsumeTag(envelope.Raw)
		if number != 1 || wireType != protowire.BytesType {
			return nil, "", errors.New("no metadata")
		}
		metadata, length := protowire.ConsumeBytes(envelope.Raw[tagLength:])
		if length < 0 {
			return nil, "", protowire.ParseError(length)
		}
		return head, "protobuf", head.ObjectMeta.Unmarshal(metadata)
	case bytes.HasPrefix(value, cborMagic):
		content := Content(value)
		known := map[string]any{"apiVersion": content["apiVersion"], "kind": content["kind"], "metadata": content["metadata"]}
		return head, "cbor", runtime.DefaultUnstructuredConverter.FromUnstructured(known, head)
	}
	return head, "json", json.Unmarshal(value, head)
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
