package census

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

var (
	protobufMagic  = []byte("k8s\x00")
	cborMagic      = []byte{0xd9, 0xd9, 0xf7}
	encryptedMagic = []byte("k8s:enc:")
)

// Head is what a stored value says of itself. It takes no schema to read, so it works for any release's types.
// Its strings share the value's memory and its lists are used again, so that a million can be read without garbage.
type Head struct {
	APIVersion, Kind, Namespace, Name string
	// Encoding and Encryption are as in evidence.Object. An encrypted or unknown value has nothing else.
	Encoding, Encryption string
	evidence.Meta
}

// Read replaces the head by that of a value.
func (h *Head) Read(value []byte) {
	h.reset()
	if sealed, ok := Sealed(value); ok {
		h.Encoding, h.Encryption = evidence.Encrypted, sealed.Name()
		return
	}
	var valid bool
	switch {
	case bytes.HasPrefix(value, protobufMagic):
		h.Encoding, valid = evidence.Protobuf, h.readProtobuf(value[len(protobufMagic):])
	case bytes.HasPrefix(value, cborMagic):
		text, _ := json.Marshal(Content(value)) // Without a text there is no kind.
		h.Encoding, valid = "cbor", h.readJSON(text)
	default:
		h.Encoding, valid = "json", h.readJSON(value)
	}
	if !valid || h.Kind == "" {
		h.reset()
		h.Encoding = evidence.Unrecognised
	}
}

func (h *Head) reset() {
	*h = Head{Meta: evidence.Meta{Owners: h.Owners[:0], Finalizers: h.Finalizers[:0]}}
}

func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// readProtobuf takes its field numbers from runtime.Unknown, ObjectMeta and OwnerReference in k8s.io/apimachinery.
func (h *Head) readProtobuf(envelope []byte) bool {
	var types, object []byte
	valid := EachProtoField(envelope, func(f ProtoField) {
		switch f.Tag {
		case 1:
			types = f.Bytes
		case 2:
			object = f.Bytes
		}
	}) && EachProtoField(types, func(f ProtoField) {
		switch f.Tag {
		case 1:
			h.APIVersion = view(f.Bytes)
		case 2:
			h.Kind = view(f.Bytes)
		}
	})
	// Every stored type has its ObjectMeta as field 1, which is written first.
	metadata, length := FirstProtoField(object)
	return valid && length > 0 && metadata.Tag == 1 && EachProtoField(metadata.Bytes, h.readMetadata)
}

func (h *Head) readMetadata(f ProtoField) {
	switch f.Tag {
	case 1:
		h.Name = view(f.Bytes)
	case 2:
		h.GenerateName = view(f.Bytes)
	case 3:
		h.Namespace = view(f.Bytes)
	case 5:
		h.UID = view(f.Bytes)
	case 7:
		h.Generation = f.Number
	case 9:
		const year10000 = 253402300800
		if seconds, length := FirstProtoField(f.Bytes); length > 0 {
			h.Deleting = time.Unix(min(max(seconds.Number, 0), year10000-1), 0).UTC()
		}
	case 13:
		h.Owners = append(h.Owners, ownerOf(f.Bytes))
	case 14:
		h.Finalizers = append(h.Finalizers, view(f.Bytes))
	}
}

func ownerOf(message []byte) (owner evidence.Owner) {
	EachProtoField(message, func(f ProtoField) {
		switch f.Tag {
		case 1:
			owner.Kind = view(f.Bytes)
		case 3:
			owner.Name = view(f.Bytes)
		case 4:
			owner.UID = view(f.Bytes)
		case 5:
			owner.APIVersion = view(f.Bytes)
		case 6:
			owner.Controller = f.Number != 0
		}
	})
	return owner
}

// readJSON stops once it has the three keys, which an apiserver writes before spec and status.
func (h *Head) readJSON(text []byte) bool {
	var metadata gjson.Result
	if !bytes.HasSuffix(bytes.TrimSpace(text), []byte("}")) {
		return false
	}
	gjson.Parse(view(text)).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "apiVersion":
			h.APIVersion = value.Str
		case "kind":
			h.Kind = value.Str
		case "metadata":
			metadata = value
		}
		return h.APIVersion == "" || h.Kind == "" || !metadata.Exists()
	})
	metadata.ForEach(h.readJSONMetadata)
	return metadata.IsObject()
}

func (h *Head) readJSONMetadata(key, value gjson.Result) bool {
	switch key.Str {
	case "name":
		h.Name = value.Str
	case "generateName":
		h.GenerateName = value.Str
	case "namespace":
		h.Namespace = value.Str
	case "uid":
		h.UID = value.Str
	case "generation":
		h.Generation = value.Int()
	case "deletionTimestamp":
		h.Deleting = value.Time().UTC()
	case "finalizers":
		for _, finalizer := range value.Array() {
			h.Finalizers = append(h.Finalizers, finalizer.Str)
		}
	case "ownerReferences":
		for _, owner := range value.Array() {
			h.Owners = append(h.Owners, evidence.Owner{
				APIVersion: owner.Get("apiVersion").Str, Kind: owner.Get("kind").Str, Name: owner.Get("name").Str,
				UID: owner.Get("uid").Str, Controller: owner.Get("controller").Bool(),
			})
		}
	}
	return true
}

// Ciphertext is a value that is encrypted at rest.
type Ciphertext struct {
	Provider, Key string
	Bytes         []byte
}

// Name is such as aescbc:first.
func (c Ciphertext) Name() string { return strings.ToValidUTF8(c.Provider+":"+c.Key, "?") }

// restOfTime follows the first colon of a key name that ends in a time, as those of k3s and RKE2 do.
var restOfTime = regexp.MustCompile(`^:\d\d:\d\d(Z|[+-]\d\d:\d\d):`)

// Sealed takes an encrypted value apart. It is k8s:enc:provider:version:key name:ciphertext.
func Sealed(value []byte) (Ciphertext, bool) {
	rest, ok := bytes.CutPrefix(value, encryptedMagic)
	if !ok {
		return Ciphertext{}, false
	}
	provider, rest, _ := bytes.Cut(rest, []byte(":"))
	_, rest, _ = bytes.Cut(rest, []byte(":"))
	end := bytes.IndexByte(rest, ':')
	if end < 0 {
		return Ciphertext{}, false
	}
	if tail := restOfTime.Find(rest[end:]); tail != nil {
		end += len(tail) - 1
	}
	return Ciphertext{view(provider), view(rest[:end]), rest[end+1:]}, true
}
