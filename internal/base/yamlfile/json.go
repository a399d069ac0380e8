package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// splitJSON returns the objects or arrays of a JSON stream, each with the space before it. Its error means that the text is not one.
func splitJSON(text []byte) (documents [][]byte, err error) {
	var value json.RawMessage
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		start := decoder.InputOffset()
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		} else if start == 0 && value[0] != '{' && value[0] != '[' {
			return nil, errors.ErrUnsupported
		}
		documents = append(documents, text[start:decoder.InputOffset()])
	}
}

// jsonParser is yamlParser for valid JSON. The YAML parser would refuse surrogate pairs, and objects with no --- between them.
func jsonParser(documents [][]byte) func() (*yaml.Node, error) {
	line := 1
	return func() (*yaml.Node, error) {
		if len(documents) == 0 {
			return nil, io.EOF
		}
		text, offset := string(documents[0]), 0
		lineAt := func(index int) int {
			line, offset = line+strings.Count(text[offset:index], "\n"), index
			return line
		}
		node := jsonNode(gjson.Parse(text), lineAt, 0)
		line, documents = lineAt(len(text)), documents[1:]
		return node, nil
	}
}

// jsonNode converts a value, down to the first level that treeBuilder refuses. It calls lineAt with increasing offsets.
func jsonNode(value gjson.Result, lineAt func(int) int, depth int) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw, Line: lineAt(value.Index)}
	switch {
	case value.Type == gjson.Null:
		node.Tag = "!!null"
	case value.Type == gjson.String:
		node.Style = yaml.DoubleQuotedStyle
		_ = json.Unmarshal([]byte(value.Raw), &node.Value) // It is valid.
	case value.Type == gjson.JSON && depth <= maxDepth:
		node.Kind, node.Value = yaml.SequenceNode, ""
		if value.IsObject() {
			node.Kind = yaml.MappingNode
		}
		for key, child := range value.ForEach {
			if value.IsObject() {
				node.Content = append(node.Content, jsonNode(key, lineAt, depth+1))
			}
			node.Content = append(node.Content, jsonNode(child, lineAt, depth+1))
		}
	}
	return node
}
