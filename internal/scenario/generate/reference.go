package main

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"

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

// referenceWriter gives each struct a section, in the order in which they are first linked to.
type referenceWriter struct {
	bytes.Buffer
	docs   comments
	linked []reflect.Type
}

func writeReference(docs comments) []byte {
	w := referenceWriter{docs: docs, linked: []reflect.Type{stepType}}
	w.WriteString(referenceHead)
	var verbs, options []key
	for _, key := range docs.keys(stepType) {
		if slices.ContainsFunc(scenario.Verbs(), func(verb yamlfile.Field) bool { return verb.Key == key.Key }) {
			verbs = append(verbs, key)
		} else {
			options = append(options, key)
		}
	}
	w.table("Verb", verbs)
	w.WriteString("\n")
	w.table("Option", options)
	written := w.sections(1)

	w.WriteString("\n## File\n\n")
	w.table("Key", docs.keys(scenarioType))
	w.sections(written)
	return w.Bytes()
}

// sections writes the linked structs from the given one on, and those that they link to. It returns how many there are.
func (w *referenceWriter) sections(from int) int {
	for i := from; i < len(w.linked); i++ {
		structType := w.linked[i]
		fmt.Fprintf(w, "\n### %s\n\n%s\n\n", structType.Name(), withKeys(w.docs[structType.Name()], structType))
		w.table("Key", w.docs.keys(structType))
	}
	return len(w.linked)
}

func (w *referenceWriter) table(heading string, keys []key) {
	fmt.Fprintf(w, "| %s | Value | Meaning |\n|---|---|---|\n", heading)
	for _, key := range keys {
		name := "`" + key.Key + "`"
		if key.Required {
			name = "**" + name + "**"
		}
		fmt.Fprintf(w, "| %s | %s | %s |\n", name, w.typeName(key.valueType, key.Field), key.description)
	}
}

var formatNames = map[string]string{
	"version":     "[version](scenarios.md#versions)",
	"etcdVersion": "etcd version",
	"minor":       "minor",
	"name":        "name",
	"label":       "lower-case name",
}

func (w *referenceWriter) typeName(valueType reflect.Type, field yamlfile.Field) string {
	switch kind := valueType.Kind(); {
	case valueType == durationType:
		return "duration"
	case valueType == objectType:
		return "Kubernetes object"
	case kind == reflect.Struct:
		if !slices.Contains(w.linked, valueType) {
			w.linked = append(w.linked, valueType)
		}
		return fmt.Sprintf("[%s](#%s)", valueType.Name(), strings.ToLower(valueType.Name()))
	case kind == reflect.Slice:
		return "list of " + w.typeName(valueType.Elem(), field)
	case kind == reflect.Map:
		return "map of " + w.typeName(valueType.Elem(), yamlfile.Field{})
	case kind == reflect.Interface:
		return "anything"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Int && field.Max > 0:
		return fmt.Sprintf("1 to %d", field.Max)
	case kind == reflect.Int:
		return "number"
	case scenario.Choices[field.Format] != nil:
		return "`" + strings.Join(scenario.Choices[field.Format], "`, `") + "`"
	case formatNames[field.Format] != "":
		return formatNames[field.Format]
	}
	return "text"
}
