package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// parseJSON reads a stream of JSON objects or arrays, and reports whether the text is one.
// The YAML parser would refuse surrogate pairs, and objects that simply follow each other.
func parseJSON(text []byte) (documents []*yaml.Node, ok bool) {
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	top := &yaml.Node{}
	open := []*yaml.Node{top}
	for line, counted := 1, int64(0); len(open) <= 2*MaxDepth; {
		token, err := decoder.Token()
		if err != nil {
			return top.Content, errors.Is(err, io.EOF) && len(open) == 1
		}
		line += bytes.Count(text[counted:decoder.InputOffset()], []byte("\n"))
		counted = decoder.InputOffset()
		if token == json.Delim('}') || token == json.Delim(']') {
			open = open[:len(open)-1]
			continue
		}
		node, parent := jsonNode(token), open[len(open)-1]
		node.Line = line
		parent.Content = append(parent.Content, node)
		if node.Kind != yaml.ScalarNode {
			open = append(open, node)
		}
	}
	return nil, false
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

func jsonNode(token json.Token) *yaml.Node {
	switch token {
	case json.Delim('{'):
		return &yaml.Node{Kind: yaml.MappingNode}
	case json.Delim('['):
		return &yaml.Node{Kind: yaml.SequenceNode}
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"}
	}
	if text, ok := token.(string); ok {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: yaml.DoubleQuotedStyle}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}
}
