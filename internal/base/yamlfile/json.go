package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// splitJSON returns the objects or arrays of a JSON stream, each with the space before it, and reports whether the text is one.
// The YAML parser would refuse surrogate pairs, and objects that simply follow each other.
func splitJSON(text []byte) (documents [][]byte, ok bool) {
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return nil, false
	}
	var skipped json.RawMessage
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		start := decoder.InputOffset()
		if err := decoder.Decode(&skipped); err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		documents = append(documents, text[start:decoder.InputOffset()])
	}
}

// parseJSON reads one of those documents, which starts in the given line. It is known to be valid.
func parseJSON(text []byte, line int) *yaml.Node {
	open := []*yaml.Node{{}}
	for size := 1; len(text) > 0; text, size = text[size:], 1 {
		var node *yaml.Node
		switch text[0] {
		case '\n':
			line++
		case ' ', '\t', ',', ':':
		case '}', ']':
			open = open[:len(open)-1]
		default:
			node, size = jsonNode(text)
			parent := open[len(open)-1]
			if node.Line, parent.Content = line, append(parent.Content, node); node.Kind != yaml.ScalarNode {
				open = append(open, node)
			}
		}
	}
	return open[0].Content[0]
}

var (
	jsonStart     = regexp.MustCompile(`^\s*[\[{][\s\[{]*"`)
	yamlSeparator = regexp.MustCompile(`(?m)^---`)
)

// jsonFault returns the line and cause of the first error in a text that is meant as JSON, or else no error.
func jsonFault(text []byte) (line int, err error) {
	if !jsonStart.Match(text) || yamlSeparator.Match(text) {
		return 0, nil
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); err == nil; {
		err = decoder.Decode(new(json.RawMessage))
	}
	before := bytes.TrimRight(text, " \t\n")
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before = text[:syntax.Offset-1]
	} else if errors.Is(err, io.EOF) {
		return 0, nil
	}
	return 1 + bytes.Count(before, []byte("\n")), err
}

// jsonNode returns the value or the opening bracket that a text starts with, and its size.
func jsonNode(text []byte) (node *yaml.Node, size int) {
	switch text[0] {
	case '{':
		return &yaml.Node{Kind: yaml.MappingNode}, 1
	case '[':
		return &yaml.Node{Kind: yaml.SequenceNode}, 1
	case 'n':
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}, len("null")
	case '"':
		for size = 1; text[size] != '"'; size++ {
			if text[size] == '\\' {
				size++
			}
		}
		node = &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle}
		_ = json.Unmarshal(text[:size+1], &node.Value) // It is valid.
		return node, size + 1
	}
	if size = bytes.IndexAny(text, ",]} \t\n"); size < 0 {
		size = len(text)
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: string(text[:size])}, size
}
