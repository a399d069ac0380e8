// Command generate writes the JSON schema and the reference of the scenario format from its Go types.
// It runs in the folder of package scenario.
package main

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

func main() {
	files, err := generate(".")
	for path, content := range files {
		err = errors.Join(err, os.WriteFile(path, content, 0o644))
	}
	if err != nil {
		log.Fatal("generate: ", err)
	}
}

// generate returns what each generated file should hold, given the folder of package scenario.
func generate(dir string) (map[string][]byte, error) {
	docs, err := readComments(dir)
	if err != nil {
		return nil, err
	}
	g := generator{docs: docs, types: []reflect.Type{stepType}, definitions: schema{}}
	text, err := json.MarshalIndent(g.run(), "", "  ")
	if err != nil {
		return nil, err
	}
	return map[string][]byte{
		filepath.Join(dir, "../../scenarios/schema.json"): append(text, '\n'),
		filepath.Join(dir, "../../docs/steps.md"):         g.reference.Bytes(),
	}, nil
}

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
