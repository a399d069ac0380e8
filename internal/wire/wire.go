// Package wire walks protobuf messages without a schema, and without copying them.
package wire

import "google.golang.org/protobuf/encoding/protowire"

// Field is one field of a message. It has Bytes or a Number, as its wire type says.
type Field struct {
	Tag    protowire.Number
	Bytes  []byte
	Number int64
}

// Each visits a message's fields in order, and reports whether it is well-formed.
func Each(message []byte, visit func(Field)) bool {
	for len(message) > 0 {
		field, length := First(message)
		if length < 0 {
			return false
		}
		visit(field)
		message = message[length:]
	}
	return true
}

// First returns the field that a message begins with and its length, which is negative if it is malformed.
func First(message []byte) (field Field, length int) {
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
