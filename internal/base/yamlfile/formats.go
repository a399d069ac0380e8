package yamlfile

import (
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
)

// OneOf returns a format that accepts the known words, or any word if known is nil.
func OneOf(what string, known []string) func(*Node) (any, error) {
	return func(node *Node) (any, error) {
		if node.Text == "" || known != nil && !slices.Contains(known, node.Text) {
			return nil, fmt.Errorf("unknown %s %s%s", what, node.Describe(), suggest.Try(node.Text, known))
		}
		return node.Text, nil
	}
}
