package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

// comments holds the first paragraph of each doc comment, under "Type" or "Type.Field".
// Later paragraphs are for readers of the Go code.
type comments map[string]string

func readComments(dir string) (comments, error) {
	docs := comments{
		"Taint":        "Taint keeps pods off a node.",
		"Taint.Key":    "Key is such as example.com/gpu.",
		"Taint.Value":  "Value goes with the key.",
		"Taint.Effect": "Effect says what happens to pods that do not tolerate the taint.",
	}
	add := func(name string, comment *ast.CommentGroup) {
		paragraph, _, _ := strings.Cut(comment.Text(), "\n\n")
		docs[name] = strings.Join(strings.Fields(paragraph), " ")
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		var owner string
		var ownerComment *ast.CommentGroup
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.GenDecl:
				ownerComment = node.Doc
			case *ast.TypeSpec:
				owner = node.Name.Name
				add(owner, ownerComment)
			case *ast.Field:
				if node.Tag != nil && len(node.Names) == 1 {
					add(owner+"."+node.Names[0].Name, node.Doc)
				}
			}
		}
	}
	return docs, nil
}

// key is a field as a file has it.
type key struct {
	yamlfile.Field
	// valueType is the field's type without a pointer or a Setting around it.
	valueType   reflect.Type
	description string
}

func (c comments) keys(structType reflect.Type) []key {
	var keys []key
	for _, field := range yamlfile.Fields(structType) {
		if structType == reflect.TypeFor[corev1.Taint]() {
			// The type is not ours to tag, and its time is the server's to set.
			if field.Key == "timeAdded" {
				continue
			} else if field.Key == "effect" {
				field.Format = "effect"
			}
		}
		valueType := field.Type
		if clearable, ok := reflect.New(valueType).Interface().(yamlfile.Clearable); ok {
			valueType = reflect.TypeOf(clearable.Give())
		}
		if valueType.Kind() == reflect.Pointer {
			valueType = valueType.Elem()
		}
		keys = append(keys, key{field, valueType, withKeys(c[field.Owner.Name()+"."+field.Name], structType)})
	}
	return keys
}

var capitalised = regexp.MustCompile(`\b[A-Z]\w*`)

// withKeys replaces the Go names of a struct's fields by their keys.
func withKeys(text string, structType reflect.Type) string {
	return capitalised.ReplaceAllStringFunc(text, func(word string) string {
		for _, field := range yamlfile.Fields(structType) {
			if field.Name == word {
				return "`" + field.Key + "`"
			}
		}
		return word
	})
}
