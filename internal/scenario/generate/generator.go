package main

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

const referenceHead = `<!-- Generated from the types in internal/scenario by "make generate". Do not edit. -->

# Steps and keys

Every key of a scenario file. [Writing scenarios](scenarios.md) explains how they work together.
Keys in **bold** are required, and a param may stand for any value.

## Step

A step is exactly one verb, with any of the options.

`

var formatNames = map[string]string{
	"version":     "[version](scenarios.md#versions)",
	"etcdVersion": "etcd version",
	"minor":       "minor",
	"name":        "name",
	"label":       "lower-case name",
}

var stepType = reflect.TypeFor[scenario.Step]()

type schema = map[string]any

// generator writes the reference and builds the schema in one walk over the fields that the decoder reads, so all three agree.
type generator struct {
	docs        comments
	reference   bytes.Buffer
	definitions schema
	// types holds the structs in the order in which they are first referred to, and done counts those that have a section.
	types []reflect.Type
	done  int
}

// run returns the schema. It uses draft 7, which all editors support.
func (g *generator) run() schema {
	g.definitions["param"] = schema{
		"description": "$name or ${name} stands for the value of a param.", "type": "string", "pattern": `\$\{?` + scenario.ParamName,
	}
	g.reference.WriteString(referenceHead)
	g.step()
	g.sections()
	g.reference.WriteString("\n## File\n\n")
	root := g.object(reflect.TypeFor[scenario.Scenario]())
	g.sections()
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", "Switchback scenario", g.definitions
	return root
}

// step is object for Step, which has a table of verbs and a table of options.
func (g *generator) step() {
	options := yamlfile.Fields(stepType)
	var verbs []schema
	for _, verb := range scenario.Verbs() {
		verbs = append(verbs, schema{"required": []string{verb.Key}})
		options = slices.DeleteFunc(options, func(field yamlfile.Field) bool { return field.Key == verb.Key })
	}
	step := newObject()
	g.table("Verb", stepType, scenario.Verbs(), step)
	g.reference.WriteString("\n")
	g.table("Option", stepType, options, step)
	step["oneOf"], g.definitions["Step"], g.done = verbs, step, 1
}

// sections documents and defines the structs that are referred to, until none is left.
func (g *generator) sections() {
	for ; g.done < len(g.types); g.done++ {
		t := g.types[g.done]
		fmt.Fprintf(&g.reference, "\n### %s\n\n%s\n\n", t.Name(), withKeys(g.docs[t.Name()], t))
		g.definitions[t.Name()] = g.object(t)
	}
}

func newObject() schema {
	return schema{"type": "object", "properties": schema{}, "additionalProperties": false}
}

func (g *generator) object(t reflect.Type) schema {
	fields, object := yamlfile.Fields(t), newObject()
	if t == reflect.TypeFor[corev1.Taint]() { // The type is not ours to tag, and the server sets its time.
		fields = slices.DeleteFunc(fields, func(field yamlfile.Field) bool { return field.Key == "timeAdded" })
		fields[slices.IndexFunc(fields, func(field yamlfile.Field) bool { return field.Key == "effect" })].Format = "effect"
	}
	g.table("Key", t, fields, object)
	return object
}

// table writes a row for each field of owner, and adds it to the object's schema.
func (g *generator) table(heading string, owner reflect.Type, fields []yamlfile.Field, object schema) {
	fmt.Fprintf(&g.reference, "| %s | Value | Meaning |\n|---|---|---|\n", heading)
	properties, _ := object["properties"].(schema)
	var required []string
	for _, field := range fields {
		t, key := field.Type, "`"+field.Key+"`"
		if clearable, ok := reflect.New(t).Interface().(yamlfile.Clearable); ok {
			t = reflect.TypeOf(clearable.Give())
		}
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if field.Required {
			required, key = append(required, field.Key), "**"+key+"**"
			object["required"] = required
		}
		name, property := g.value(t, field, !field.Required)
		property["description"], properties[field.Key] = withKeys(g.docs[field.Owner.Name()+"."+field.Name], owner), property
		fmt.Fprintf(&g.reference, "| %s | %s | %s |\n", key, name, property["description"])
	}
}

// value returns a type's name in the reference, and a schema that accepts the type or a param.
func (g *generator) value(t reflect.Type, field yamlfile.Field, nullable bool) (string, schema) {
	if t.Kind() == reflect.Interface {
		return "anything", schema{}
	}
	name, literal := g.literal(t, field)
	forms := []schema{literal, {"$ref": "#/definitions/param"}}
	if nullable {
		forms = append(forms, schema{"type": "null"})
	}
	return name, schema{"anyOf": forms}
}

func (g *generator) literal(t reflect.Type, field yamlfile.Field) (string, schema) {
	switch kind, choices := t.Kind(), scenario.Choices[field.Format]; {
	case t == reflect.TypeFor[time.Duration]():
		return "duration", schema{"type": "string", "pattern": `^([0-9.]+(ns|us|µs|ms|s|m|h))+$`}
	case t == reflect.TypeFor[*unstructured.Unstructured]():
		return "Kubernetes object", schema{"type": "object", "required": []string{"apiVersion", "kind"}}
	case kind == reflect.Struct:
		if !slices.Contains(g.types, t) {
			g.types = append(g.types, t)
		}
		return fmt.Sprintf("[%s](#%s)", t.Name(), strings.ToLower(t.Name())), schema{"$ref": "#/definitions/" + t.Name()}
	case kind == reflect.Slice:
		name, items := g.value(t.Elem(), field, false)
		return "list of " + name, schema{"type": "array", "items": items}
	case kind == reflect.Map:
		name, values := g.value(t.Elem(), yamlfile.Field{}, t.Elem().Kind() != reflect.Bool)
		return "map of " + name, schema{"type": "object", "additionalProperties": values}
	case kind == reflect.Bool:
		return "boolean", schema{"type": "boolean"}
	case kind == reflect.Int && field.Max > 0:
		return fmt.Sprintf("1 to %d", field.Max), schema{"type": "integer", "minimum": 1, "maximum": field.Max}
	case kind == reflect.Int:
		return "number", schema{"type": "integer"}
	case choices != nil:
		return "`" + strings.Join(choices, "`, `") + "`", schema{"enum": choices}
	}
	// Text needs no quotes, so an editor may see a number in 1.30.
	return cmp.Or(formatNames[field.Format], "text"), schema{"type": []string{"string", "number", "boolean"}}
}
