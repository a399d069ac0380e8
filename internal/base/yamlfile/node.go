package yamlfile

import (
	"fmt"
	"strconv"
)

// Kind is the shape of a Node.
type Kind uint8

// The shapes of YAML and JSON.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a value and its position, with aliases and merge keys already resolved.
// Methods that only read accept a nil Node, which stands for a key that is not there.
type Node struct {
	Position
	// Text is a scalar as it was written, so that 1.30 is not 1.3.
	Text string
	Kind Kind
	// Quoted marks a scalar that is text whatever it looks like.
	Quoted bool
	// Blank marks a null for which nothing at all was written.
	Blank bool
	// Tag is the tag that the author gave, such as "!!str".
	Tag     string
	Items   []*Node
	Entries []Entry
}

// Entry is a scalar key of a map, and its value.
type Entry struct{ Key, Value *Node }

// Get follows keys through maps. It returns nil if one is not there.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.entry(key).Value
	}
	return n
}

func (n *Node) entry(key string) Entry {
	for _, entry := range n.Pairs() {
		if entry.Key.Text == key {
			return entry
		}
	}
	return Entry{}
}

// Pairs returns a map's entries in the order of the file.
func (n *Node) Pairs() []Entry {
	if n == nil {
		return nil
	}
	return n.Entries
}

// String returns a scalar's text. It is empty for anything else.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Given reports whether there is a value other than null.
func (n *Node) Given() bool { return n != nil && n.Kind != Null }

// Locate follows keys and list indexes as far as they exist, and returns the position of the last.
func (n *Node) Locate(path ...string) Position {
	at := n.Position
	for _, part := range path {
		if entry := n.entry(part); entry.Key != nil {
			n, at = entry.Value, entry.Key.Position
		} else if i, err := strconv.Atoi(part); err == nil && i >= 0 && i < len(n.Items) {
			n, at = n.Items[i], n.Items[i].Position
		} else {
			break
		}
	}
	return at
}

// Describe names the value in a message.
func (n *Node) Describe() string {
	switch n.Kind {
	case Scalar:
		return fmt.Sprintf("%.60q", n.Text)
	case List:
		return "a list"
	case Map:
		return "a map"
	default:
		return "nothing"
	}
}

// Weight measures what a copy of the value costs, in the units of MaxCopies.
func (n *Node) Weight() int {
	weight := textWeight(n.Text)
	for _, item := range n.Items {
		weight += item.Weight()
	}
	for _, entry := range n.Entries {
		weight += entry.Key.Weight() + entry.Value.Weight()
	}
	return weight
}

func textWeight(text string) int { return 1 + len(text)/32 }
