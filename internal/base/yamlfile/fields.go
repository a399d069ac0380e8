package yamlfile

import (
	"reflect"
	"strconv"
	"strings"
)

// Field is a key of a struct, as its tags describe it.
type Field struct {
	reflect.StructField
	// Owner is the struct that declares the field, which may be an embedded one.
	Owner reflect.Type
	// Key is the name in the json tag.
	Key string
	// Required is whether the json tag has neither omitempty nor omitzero.
	Required bool
	// Format is the format tag, which names one of Decoder.Formats.
	Format string
	// Max is the max tag. It makes a number, or each of a list, count from 1 to Max.
	Max int
}

// Fields lists the keys of a struct in order, with those of the structs that it embeds.
func Fields(structType reflect.Type) []Field {
	var fields []Field
	for _, field := range reflect.VisibleFields(structType) {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "" || key == "-" {
			continue
		}
		owner := structType
		if outer := field.Index[:len(field.Index)-1]; len(outer) > 0 {
			owner = structType.FieldByIndex(outer).Type
		}
		most, _ := strconv.Atoi(field.Tag.Get("max"))
		fields = append(fields, Field{field, owner, key, !strings.Contains(options, "omit"), field.Tag.Get("format"), most})
	}
	return fields
}
