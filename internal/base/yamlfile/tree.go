package yamlfile

import (
	"encoding/base64"
	"strings"

	"go.yaml.in/yaml/v3"
)

// treeBuilder turns the parser's nodes into ours, within the limits.
type treeBuilder struct {
	file      string
	mistakes  Mistakes
	overLimit bool
	// alias is the outermost alias being copied, and copies is the weight of all copies so far.
	alias  *yaml.Node
	copies int
	// anchors counts the anchored nodes around the current one.
	anchors int
}

func (b *treeBuilder) build(source *yaml.Node, depth int) *Node {
	node := &Node{Position: Position{b.file, source.Line}}
	if !b.withinLimits(source, depth) {
		return node
	}
	if source.Style&yaml.TaggedStyle != 0 {
		node.Tag = source.Tag
		if !strings.HasPrefix(node.Tag, "!!") {
			b.mistakes.Addf(node.Position, "unknown tag %q: quote a value that starts with !", node.Tag)
		}
	}
	if source.Anchor != "" {
		b.anchors++
		defer func() { b.anchors-- }()
	}
	switch source.Kind {
	case yaml.DocumentNode:
		return b.build(source.Content[0], depth)
	case yaml.AliasNode:
		if b.alias == nil {
			b.alias = source
			defer func() { b.alias = nil }()
		}
		return b.build(source.Alias, depth)
	case yaml.SequenceNode:
		node.Kind, node.Items = List, make([]*Node, len(source.Content))
		for i := range source.Content {
			node.Items[i] = b.take(source.Content, i, depth+1)
		}
	case yaml.MappingNode:
		node.Kind, node.Entries = Map, b.entries(source.Content, depth+1)
	case yaml.ScalarNode:
		if node.Blank = source.Tag == "!!null" && source.Value == ""; source.Tag != "!!null" {
			b.scalar(node, source)
		}
	}
	return node
}

// take builds one of a node's children. Unless an alias may need the parser's node again, it frees it, to save memory.
func (b *treeBuilder) take(content []*yaml.Node, i, depth int) *Node {
	source := content[i]
	if b.anchors == 0 {
		content[i] = nil
	}
	return b.build(source, depth)
}

func (b *treeBuilder) scalar(node *Node, source *yaml.Node) {
	node.Kind, node.Text = Scalar, source.Value
	switch node.Tag {
	case "":
		node.Quoted = source.Style != 0
	case "!!int", "!!float", "!!bool":
	case "!!binary":
		decoded, err := base64.StdEncoding.DecodeString(node.Text)
		if err != nil {
			b.mistakes.Addf(node.Position, "the value is tagged !!binary, but is not base64: encode it, or remove the tag")
		}
		node.Text, node.Quoted = string([]rune(string(decoded))), true // JSON replaces each byte that is not UTF-8.
	default:
		node.Quoted = true
	}
}

func (b *treeBuilder) withinLimits(source *yaml.Node, depth int) bool {
	if b.alias != nil {
		b.copies += textWeight(source.Value)
	}
	switch {
	case b.overLimit:
	case depth > maxDepth && b.alias != nil:
		at := Position{b.file, b.alias.Line}
		b.mistakes.Addf(at, "alias *%s contains itself, or nests deeper than the limit of %d levels", b.alias.Value, maxDepth)
	case depth > maxDepth:
		b.mistakes.Addf(Position{b.file, source.Line}, "values nest deeper than the limit of %d levels", maxDepth)
	case b.copies > MaxCopies:
		b.mistakes.Addf(Position{b.file, b.alias.Line}, "aliases expand beyond the limit of %d values", MaxCopies)
	default:
		return true
	}
	b.overLimit = true
	return false
}

// entries builds a map. Its own keys win over merged ones, and an earlier merge over a later.
func (b *treeBuilder) entries(content []*yaml.Node, depth int) []Entry {
	var merged []Entry
	own := make([]Entry, 0, len(content)/2)
	for i := 0; i+1 < len(content); i += 2 {
		merges := content[i].Tag == "!!merge"
		key, value := b.take(content, i, depth), b.take(content, i+1, depth)
		switch {
		case b.overLimit:
			return nil
		case merges:
			merged = append(merged, b.merge(key, value)...)
		case key.Kind != Scalar:
			b.mistakes.Addf(key.Position, "a key must be text, not %s: quote it, or render the template first", key.Describe())
		case strings.HasPrefix(key.Text, "\u00a0"):
			// To YAML this is a part of the key, which would quietly move it out of its map.
			b.mistakes.Addf(key.Position, "%s", noBreakIndent)
		default:
			own = append(own, Entry{key, value})
		}
	}
	if own = Unique(own, &b.mistakes); merged == nil {
		return own
	}
	return Unique(append(own, merged...), new(Mistakes))
}

func (b *treeBuilder) merge(key, value *Node) (entries []Entry) {
	sources := []*Node{value}
	if value.Kind == List {
		sources = value.Items
	}
	for _, source := range sources {
		if source.Kind != Map {
			b.mistakes.Addf(key.Position, "<< merges maps, not %s", source.Describe())
		}
		entries = append(entries, source.Entries...)
	}
	return entries
}

// Unique keeps the first entry for each key, in place, and records the others as mistakes.
func Unique(entries []Entry, mistakes *Mistakes) []Entry {
	lines := make(map[string]int, len(entries))
	unique := entries[:0]
	for _, entry := range entries {
		if line, repeated := lines[entry.Key.Text]; repeated {
			mistakes.Addf(entry.Key.Position, "duplicate key %q, first given on line %d: keep one of them", entry.Key.Text, line)
			continue
		}
		lines[entry.Key.Text] = entry.Key.Line
		unique = append(unique, entry)
	}
	return unique
}
