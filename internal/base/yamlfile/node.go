package yamlfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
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
	return [...]string{Null: "nothing", Scalar: fmt.Sprintf("%.60q", n.Text), List: "a list", Map: "a map"}[n.Kind]
}

// Walk visits the node, and every key and value below it.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, item := range n.Items {
		item.Walk(visit)
	}
	for _, entry := range n.Entries {
		visit(entry.Key)
		entry.Value.Walk(visit)
	}
}

// Weight measures what a copy of the value costs, in the units of MaxCopies.
func (n *Node) Weight() (weight int) {
	n.Walk(func(node *Node) { weight += textWeight(node.Text) })
	return weight
}

func textWeight(text string) int { return 1 + len(text)/32 }

// Value is what kubectl would send, in the types of an unstructured object: maps, lists, string, bool, int64, float64 and nil.
func (n *Node) Value() any {
	switch n.Kind {
	case Scalar:
		value := n.scalar()
		if number, ok := value.(float64); ok {
			// JSON has no way to tell 2.0 from 2, so the apiserver gives back 2, and the two must compare equal.
			if whole, err := strconv.ParseInt(strconv.FormatFloat(number, 'f', -1, 64), 10, 64); err == nil {
				return whole
			}
		}
		return value
	case List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Value()
		}
		return items
	case Map:
		entries := make(map[string]any, len(n.Entries))
		for _, entry := range n.Entries {
			entries[entry.Name()] = entry.Value.Value()
		}
		return entries
	default:
		return nil
	}
}

// Name is the entry's key in Value. kubectl reads a key like any scalar and formats it again, so y is "true" and 010 is "8".
func (e Entry) Name() string {
	switch key := e.Key.scalar().(type) {
	case string:
		return key
	case float64:
		return strconv.FormatFloat(key, 'g', -1, 32)
	default:
		return fmt.Sprint(key)
	}
}

var decimal = regexp.MustCompile(`^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$`)

// scalar follows resolve in go.yaml.in/yaml/v2, which kubectl and Helm read with. What JSON cannot hold, such as .inf, stays text.
func (n *Node) scalar() any {
	if n.Quoted || n.Text == "" {
		return n.Text
	}
	if value, ok := parseBool(n.Text); ok {
		return value
	}
	if n.Text[0] == '.' {
		if number, err := strconv.ParseFloat(n.Text, 64); err == nil {
			return number
		}
	}
	if strings.IndexByte("0123456789+-", n.Text[0]) < 0 {
		return n.Text
	}
	digits := strings.ReplaceAll(n.Text, "_", "")
	if whole, err := strconv.ParseInt(digits, 0, 64); err == nil && n.Tag == "!!float" {
		return float64(whole)
	} else if err == nil {
		return whole
	}
	if whole, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return float64(whole)
	}
	if number, err := strconv.ParseFloat(digits, 64); err == nil && decimal.MatchString(digits) {
		return number
	}
	return n.Text
}

// parseBool knows the spellings of YAML 1.1, as kubectl does.
func parseBool(text string) (value, ok bool) {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}
