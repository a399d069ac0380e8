package census

import "google.golang.org/protobuf/encoding/protowire"

// ProtoField is one field of a protobuf message. It has Bytes or a Number, as its wire type says.
type ProtoField struct {
	Tag    protowire.Number
	Bytes  []byte
	Number int64
}

// EachProtoField visits a message's fields in order, and reports whether it is well-formed.
func EachProtoField(message []byte, visit func(ProtoField)) bool {
	for len(message) > 0 {
		field, length := FirstProtoField(message)
		if length < 0 {
			return false
		}
		visit(field)
		message = message[length:]
	}
	return true
}

// FirstProtoField returns the field that a message begins with and its length, which is negative if it is malformed.
func FirstProtoField(message []byte) (field ProtoField, length int) {
	// Most fields are short strings with a tag of one byte.
	if len(message) >= 2 && message[0] >= 8 && message[0]&0x87 == byte(protowire.BytesType) && message[1] < 0x80 {
		if length = 2 + int(message[1]); length <= len(message) {
			return ProtoField{Tag: protowire.Number(message[0] >> 3), Bytes: message[2:length]}, length
		}
	}
	tag, wireType, tagLength := protowire.ConsumeTag(message)
	if tagLength < 0 {
		return field, tagLength
	}
	switch rest := message[tagLength:]; wireType {
	case protowire.BytesType:
		field.Bytes, length = protowire.ConsumeBytes(rest)
	case protowire.VarintType:
		var number uint64
		number, length = protowire.ConsumeVarint(rest)
		field.Number = int64(number)
	default:
		length = protowire.ConsumeFieldValue(tag, wireType, rest)
	}
	if field.Tag = tag; length < 0 {
		return field, length
	}
	return field, tagLength + length
}
