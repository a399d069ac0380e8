package main

import (
	"encoding/json"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

type schema = map[string]any

var (
	durationType = reflect.TypeFor[time.Duration]()
	objectType   = reflect.TypeFor[*unstructured.Unstructured]()
	stepType     = reflect.TypeFor[scenario.Step]()
	scenarioType = reflect.TypeFor[scenario.Scenario]()
)

// schemaWriter walks the same fields as the decoder does, so the two agree on every key.
type schemaWriter struct {
	docs        comments
	definitions schema
}

// writeSchema uses draft 7, which all editors know.
func writeSchema(docs comments) ([]byte, error) {
	w := schemaWriter{docs, schema{"param": schema{
		"description": "$name or ${name} stands for the value of a param.",
		"type":        "string",
		"pattern":     `\$\{?` + scenario.ParamName,
	}}}
	root := w.object(scenarioType)
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", "Switchback scenario", w.definitions
	text, err := json.MarshalIndent(root, "", "  ")
	return append(text, '\n'), err
}

func definition(name string) schema { return schema{"$ref": "#/definitions/" + name} }

func (w schemaWriter) object(structType reflect.Type) schema {
	properties := schema{}
	object := schema{"type": "object", "properties": properties, "additionalProperties": false}
	var required []string
	for _, key := range w.docs.keys(structType) {
		property := w.value(key.valueType, key.Field, !key.Required)
		property["description"] = key.description
		properties[key.Key] = property
		if key.Required {
			required = append(required, key.Key)
		}
	}
	if required != nil {
		object["required"] = required
	}
	if structType == stepType {
		var verbs []schema
		for _, verb := range scenario.Verbs() {
			verbs = append(verbs, schema{"required": []string{verb.Key}})
		}
		object["oneOf"] = verbs
	}
	return object
}

// value accepts a type, or a param in its place.
func (w schemaWriter) value(valueType reflect.Type, field yamlfile.Field, nullable bool) schema {
	if valueType.Kind() == reflect.Interface {
		return schema{}
	}
	forms := []schema{w.literal(valueType, field), definition("param")}
	if nullable {
		forms = append(forms, schema{"type": "null"})
	}
	return schema{"anyOf": forms}
}

func (w schemaWriter) literal(valueType reflect.Type, field yamlfile.Field) schema {
	switch kind := valueType.Kind(); {
	case valueType == durationType:
		return schema{"type": "string", "pattern": `^([0-9.]+(ns|us|µs|ms|s|m|h))+$`}
	case valueType == objectType:
		return schema{"type": "object", "required": []string{"apiVersion", "kind"}}
	case kind == reflect.Struct:
		w.definitions[valueType.Name()] = w.object(valueType)
		return definition(valueType.Name())
	case kind == reflect.Slice:
		return schema{"type": "array", "items": w.value(valueType.Elem(), field, false)}
	case kind == reflect.Map:
		return schema{"type": "object", "additionalProperties": w.value(valueType.Elem(), yamlfile.Field{}, valueType.Elem().Kind() != reflect.Bool)}
	case kind == reflect.Bool:
		return schema{"type": "boolean"}
	case kind == reflect.Int && field.Max > 0:
		return schema{"type": "integer", "minimum": 1, "maximum": field.Max}
	case kind == reflect.Int:
		return schema{"type": "integer"}
	case scenario.Choices[field.Format] != nil:
		return schema{"enum": scenario.Choices[field.Format]}
	}
	// Text needs no quotes, so an editor may see a number in 1.30.
	return schema{"type": []string{"string", "number", "boolean"}}
}
