package census

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/cbor"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

var deletedAt = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// encodings returns one object as the apiserver's own serializers store it.
func encodings(t testing.TB, apiVersion string) map[string][]byte {
	t.Helper()
	object := &appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: apiVersion, Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "shop", Name: "web", GenerateName: "w", UID: "1", Generation: 2, Finalizers: []string{"hold"},
			DeletionTimestamp: &metav1.Time{Time: deletedAt},
			OwnerReferences:   []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: "n1", UID: "0", Controller: new(true)}},
		},
		Spec: appsv1.DeploymentSpec{MinReadySeconds: 7},
	}
	asJSON, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string][]byte{"json": asJSON}
	for name, encoder := range map[string]runtime.Encoder{
		"protobuf": protobuf.NewSerializer(scheme.Scheme, scheme.Scheme),
		"cbor":     cbor.NewSerializer(scheme.Scheme, scheme.Scheme),
	} {
		var value bytes.Buffer
		if err := encoder.Encode(object, &value); err != nil {
			t.Fatal(err)
		}
		values[name] = value.Bytes()
	}
	return values
}

func TestDescribeNeedsNoSchema(t *testing.T) {
	for encoding, value := range encodings(t, "toys.test/v9alpha1") {
		want := evidence.Object{
			ID:      evidence.ID{Group: "toys.test", Kind: "Deployment", Namespace: "shop", Name: "web"},
			Version: "v9alpha1", Encoding: encoding,
			Meta: evidence.Meta{
				UID: "1", GenerateName: "w", Generation: 2, Finalizers: []string{"hold"}, Deleting: deletedAt,
				Owners: []evidence.Owner{{APIVersion: "v1", Kind: "Node", Name: "n1", UID: "0", Controller: true}},
			},
		}
		if got := describe(value); !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestContent(t *testing.T) {
	for encoding, value := range encodings(t, "apps/v1") {
		if got, _, _ := unstructured.NestedInt64(Content(value), "spec", "minReadySeconds"); got != 7 {
			t.Errorf("%s gives %v", encoding, Content(value))
		}
	}
	if got := Content(encodings(t, "toys.test/v1")["protobuf"]); got != nil {
		t.Errorf("the protobuf of an unknown type gives %v", got)
	}
}

// speechless holds values that do not say what they are, and for the encrypted ones their key.
var speechless = map[string]string{
	"k8s:enc:aescbc:v1:first:\x00:\xff":               "aescbc:first",
	"k8s:enc:aescbc:v1:key-2030-01-01T10:20:30Z:\x00": "aescbc:key-2030-01-01T10:20:30Z",
	"k8s:enc:kms:v2:vault:\x0a":                       "kms:vault",
	"k8s:enc:aescbc:v1:\xff:":                         "aescbc:?",

	"": "", "k8s:enc:aescbc": "", "garbage": "", "null": "", "[]": "", "{}": "", `{"kind": "Pod", "metadata": 1}`: "",
	"k8s\x00": "", "k8s\x00\xff": "", "k8s\x00\x0a\x05\x12\x03Pod\x12\x02\x0a\x7f": "", "\xd9\xd9\xf7": "", "\xd9\xd9\xf7\x01": "",
}

func TestAValueThatSaysNothingGetsNoIdentity(t *testing.T) {
	for value, key := range speechless {
		want := evidence.Object{Encoding: evidence.Encrypted, Encryption: key}
		if key == "" {
			want.Encoding = evidence.Unrecognised
		}
		if got := describe([]byte(value)); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", value, got, want)
		}
	}
}

func FuzzDescribe(f *testing.F) {
	for _, value := range encodings(f, "apps/v1") {
		f.Add(value)
	}
	for value := range speechless {
		f.Add([]byte(value))
	}
	f.Fuzz(func(t *testing.T, value []byte) {
		object := describe(value)
		if object.ShowsVersion() != (object.Kind != "") {
			t.Errorf("the encoding is %q, and the kind %q", object.Encoding, object.Kind)
		}
		if _, err := json.Marshal(object); err != nil {
			t.Errorf("the object cannot be saved: %v", err)
		}
		if content := Content(value); object.Encoding == evidence.Encrypted && content != nil {
			t.Errorf("an encrypted value has the content %v", content)
		}
	})
}
