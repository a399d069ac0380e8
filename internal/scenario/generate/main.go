// Command generate writes the JSON schema and the reference of the scenario format from its Go types.
// It runs in the folder of package scenario.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run() error {
	files, err := generate(".")
	if err != nil {
		return err
	}
	for path, content := range files {
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generate returns what each generated file should hold, given the folder of package scenario.
func generate(dir string) (map[string][]byte, error) {
	docs, err := readComments(dir)
	if err != nil {
		return nil, err
	}
	schema, err := writeSchema(docs)
	return map[string][]byte{
		filepath.Join(dir, "../../scenarios/schema.json"): schema,
		filepath.Join(dir, "../../docs/steps.md"):         writeReference(docs),
	}, err
}
