package yamlfile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
)

// Decoder fills structs from nodes, by the tags that Field describes. It goes on after a mistake.
// The zero value is ready to use.
type Decoder struct {
	// Formats read the fields that name them in a format tag; in a list of strings, each item.
	// They return the field's own type, and are not called for null.
	Formats map[string]func(*Node) (any, error)
	// Check is called with a pointer to each struct once it is filled, embedded ones first.
	Check func(target any, node *Node)
	// Explain may give a better message for a scalar that was refused.
	Explain func(*Node) string
	// Mistakes collects what is wrong.
	Mistakes Mistakes
}

// Clearable is a field that tells null from a key that is not there.
type Clearable interface {
	// Give records that the key is there, and returns a pointer to the value.
	Give() any
}

// Decode fills what target points to.
func (d *Decoder) Decode(node *Node, target any) {
	d.decode(node, reflect.ValueOf(target).Elem(), Field{Key: "the document"})
}

func (d *Decoder) decode(node *Node, target reflect.Value, field Field) {
	if clearable, ok := target.Addr().Interface().(Clearable); ok {
		if target = reflect.ValueOf(clearable.Give()).Elem(); !node.Given() {
			return
		}
	}
	kind := target.Kind()
	switch {
	case kind == reflect.Pointer && (node.Given() || target.Type().Elem().Kind() == reflect.Struct):
		target.Set(reflect.New(target.Type().Elem()))
		d.decode(node, target.Elem(), field)
	case kind == reflect.Struct:
		d.decodeStruct(node, target, field)
	case !node.Given():
	case kind == reflect.Interface:
		target.Set(reflect.ValueOf(node.Value()))
	case kind == reflect.Map:
		d.decodeMap(node, target, field)
	case kind == reflect.Slice && (field.Format == "" || target.Type().Elem().Kind() == reflect.String):
		d.decodeList(node, target, field)
	case kind != reflect.Slice && node.Kind != Scalar:
		d.Refuse(node, fmt.Errorf("%s takes a single value, not %s", field.Key, node.Describe()))
	default:
		value, err := d.convert(node, target.Type(), field)
		if err != nil {
			d.Refuse(node, err)
			return
		}
		target.Set(reflect.ValueOf(value).Convert(target.Type()))
	}
}

// Refuse records why a value cannot be used, with the message from Explain if there is one. It ignores a nil error.
func (d *Decoder) Refuse(node *Node, err error) {
	if err != nil && d.Explain != nil && node.Kind == Scalar {
		if message := d.Explain(node); message != "" {
			err = errors.New(message)
		}
	}
	d.Mistakes.Add(node.Position, err)
}

func (d *Decoder) decodeStruct(node *Node, target reflect.Value, outer Field) {
	fields := Fields(target.Type())
	var keys []string
	for _, field := range fields {
		keys = append(keys, field.Key)
	}
	if node.Given() && node.Kind != Map {
		examples := strings.Join(keys[:min(len(keys), 4)], ", ")
		d.Refuse(node, fmt.Errorf("%s takes a map with keys such as %s, not %s", outer.Key, examples, node.Describe()))
		return
	}
	misspelt := map[string]bool{}
	for _, entry := range node.Entries {
		if i := slices.Index(keys, entry.Key.Text); i >= 0 {
			d.decode(entry.Value, target.FieldByIndex(fields[i].Index), fields[i])
			continue
		}
		meant, _ := suggest.Nearest(entry.Key.Text, keys)
		misspelt[meant] = true
		d.Mistakes.Addf(entry.Key.Position, "unknown key %s%s", entry.Key.Describe(), suggest.Try(entry.Key.Text, keys))
	}
	for _, field := range fields {
		if field.Required && !misspelt[field.Key] && isBlank(node.Get(field.Key), field) {
			d.Mistakes.Addf(node.Locate(field.Key), "%s needs a value for %q", outer.Key, field.Key)
		}
	}
	d.check(target, node)
}

// isBlank reports whether a required key lacks a value. A struct given as null names its own missing keys.
func isBlank(node *Node, field Field) bool {
	if !node.Given() {
		return node == nil || field.Type.Kind() != reflect.Struct
	}
	return node.Kind == Scalar && node.Text == "" && field.Format == ""
}

func (d *Decoder) check(target reflect.Value, node *Node) {
	if d.Check == nil {
		return
	}
	for field, value := range target.Fields() {
		if field.Anonymous && field.IsExported() {
			d.Check(value.Addr().Interface(), node)
		}
	}
	d.Check(target.Addr().Interface(), node)
}

func (d *Decoder) decodeMap(node *Node, target reflect.Value, field Field) {
	if node.Kind != Map {
		d.Refuse(node, fmt.Errorf("%s takes a map such as {key: value}, not %s", field.Key, node.Describe()))
		return
	}
	if target.Type().Elem().Kind() == reflect.Interface {
		target.Set(reflect.ValueOf(node.Value()))
		return
	}
	target.Set(reflect.MakeMap(target.Type()))
	for _, entry := range node.Entries {
		value := reflect.New(target.Type().Elem()).Elem()
		if value.Kind() == reflect.Bool && !entry.Value.Given() {
			d.Mistakes.Addf(entry.Key.Position, "%s needs a value: true or false", entry.Key.Text)
		}
		d.decode(entry.Value, value, Field{Key: entry.Key.Text})
		target.SetMapIndex(reflect.ValueOf(entry.Key.Text).Convert(target.Type().Key()), value)
	}
}

func (d *Decoder) decodeList(node *Node, target reflect.Value, field Field) {
	switch {
	case node.Kind == Scalar && target.Type().Elem().Kind() != reflect.Struct:
		items := node.Text
		if field.Key == "command" || field.Key == "args" {
			items = strings.Join(strings.Fields(items), ", ")
		}
		d.Refuse(node, fmt.Errorf("%s takes a list (try %.60q)", field.Key, "["+items+"]"))
		return
	case node.Kind != List:
		d.Refuse(node, fmt.Errorf(`%s takes a list, not %s: start each item with "- "`, field.Key, node.Describe()))
		return
	}
	target.Set(reflect.MakeSlice(target.Type(), len(node.Items), len(node.Items)))
	field.Key = "an item of " + field.Key
	for i, item := range node.Items {
		if !item.Given() {
			d.Mistakes.Addf(item.Position, "%s is empty: fill it in or remove it", field.Key)
			continue
		}
		d.decode(item, target.Index(i), field)
	}
}

func (d *Decoder) convert(node *Node, to reflect.Type, field Field) (any, error) {
	switch {
	case field.Format != "":
		return d.Formats[field.Format](node)
	case to == reflect.TypeFor[time.Duration]():
		return parseDuration(node, field)
	case to.Kind() == reflect.Bool:
		if value, ok := parseBool(node.Text); ok {
			return value, nil
		}
		return nil, fmt.Errorf("%s is true or false, not %s", field.Key, node.Describe())
	case to.Kind() == reflect.Int:
		return parseInt(node, field)
	}
	return node.Text, nil
}

func parseInt(node *Node, field Field) (int, error) {
	number, err := strconv.Atoi(node.Text)
	if field.Max > 0 && (err != nil || number < 1 || number > field.Max) {
		return 0, fmt.Errorf("%s takes a number from 1 to %d, not %s", field.Key, field.Max, node.Describe())
	}
	if err != nil {
		return 0, fmt.Errorf("%s takes a whole number, not %s", field.Key, node.Describe())
	}
	return number, nil
}

func parseDuration(node *Node, field Field) (time.Duration, error) {
	if duration, err := time.ParseDuration(node.Text); err == nil && duration > 0 {
		return duration, nil
	}
	if seconds, err := strconv.Atoi(node.Text); err == nil && seconds > 0 {
		return 0, fmt.Errorf("%s needs a unit (try %q)", field.Key, node.Text+"s")
	}
	return 0, fmt.Errorf("%s takes a time above zero, such as 90s or 2m30s, not %s", field.Key, node.Describe())
}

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
		limit, _ := strconv.Atoi(field.Tag.Get("max"))
		fields = append(fields, Field{field, owner, key, !strings.Contains(options, "omit"), field.Tag.Get("format"), limit})
	}
	return fields
}

// OneOf returns a format that accepts the known words, or any word if known is nil.
func OneOf(what string, known []string) func(*Node) (any, error) {
	return func(node *Node) (any, error) {
		if node.Text == "" || known != nil && !slices.Contains(known, node.Text) {
			return nil, fmt.Errorf("unknown %s %s%s", what, node.Describe(), suggest.Try(node.Text, known))
		}
		return node.Text, nil
	}
}
