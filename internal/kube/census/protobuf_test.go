package census

import (
	"bytes"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

func FuzzFirstProtoFieldAgreesWithProtowire(f *testing.F) {
	for _, message := range []string{
		"", "\x0a", "\x0a\x00", "\x0a\x02ab!", "\x0a\x03ab", "\x02\x01a", "\x08\x96\x01", "\x8a\x01\x01a", "\x0d1234", "\x0c",
	} {
		f.Add([]byte(message))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		field, length := FirstProtoField(message)
		tag, wireType, want := protowire.ConsumeField(message)
		if length != want && (length >= 0 || want >= 0) {
			t.Fatalf("the length is %d, want %d", length, want)
		}
		if length >= 0 && (field.Tag != tag || wireType == protowire.BytesType && !bytes.HasSuffix(message[:length], field.Bytes)) {
			t.Errorf("the field is %+v, want the tag %d", field, tag)
		}
	})
}
