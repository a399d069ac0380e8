package yamlfile

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Kind is the shape of a Node.
type Kind int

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
	Kind Kind
	// Text is a scalar as it was written, so that 1.30 is not 1.3.
	Text string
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

// Value converts to the types of an unstructured object: maps, lists, string, bool, int64, float64 and nil.
// Unquoted scalars are read as kubectl reads them, except that a minor such as 1.30 stays text.
func (n *Node) Value() any {
	switch n.Kind {
	case Scalar:
		return n.scalar()
	case List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Value()
		}
		return items
	case Map:
		entries := make(map[string]any, len(n.Entries))
		for _, entry := range n.Entries {
			entries[entry.Key.Text] = entry.Value.Value()
		}
		return entries
	default:
		return nil
	}
}

var (
	decimal    = regexp.MustCompile(`^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$`)
	roundMinor = regexp.MustCompile(`^1\.[1-9]0$`)
)

func (n *Node) scalar() any {
	if n.Quoted || n.Text == "" || n.Tag == "" && roundMinor.MatchString(n.Text) {
		return n.Text
	}
	if truth, ok := parseBool(n.Text); ok {
		return truth
	}
	if !strings.ContainsAny(n.Text[:1], "0123456789+-.") {
		return n.Text
	}
	digits := strings.ReplaceAll(n.Text, "_", "")
	if whole, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return whole
	}
	number, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil, !decimal.MatchString(digits):
		return n.Text
	case number == math.Trunc(number) && math.Abs(number) < 1<<53:
		// The apiserver gives 2.0 back as 2, and the two must compare equal.
		return int64(number)
	}
	return number
}

// parseBool knows the spellings of YAML 1.1, as kubectl does.
func parseBool(text string) (truth, ok bool) {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}
