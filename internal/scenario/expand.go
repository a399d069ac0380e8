package scenario

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

// reference matches $name and ${name}. It takes $$ first, so that a name after it is no reference.
var reference = regexp.MustCompile(`\$\$(?:\{` + ParamName + `\})?|\$\{` + ParamName + `\}|\$` + ParamName)

func referencedName(match string) string { return strings.Trim(match[1:], "{}") }

// params expands the params of one run. A param's value may use other params.
type params struct {
	written map[string]*yamlfile.Node
	// expanded holds nil for a param whose expansion is under way.
	expanded  map[string]*yamlfile.Node
	mistakes  *yamlfile.Mistakes
	copies    int
	overLimit bool
}

func (p *params) names() []string { return slices.Sorted(maps.Keys(p.written)) }

// values is for the record, where a decimal stands as it was written.
func (p *params) values() map[string]any {
	values := map[string]any{}
	for name := range p.written {
		value := *p.lookup(name)
		keepVersion(&value)
		values[name] = value.Value()
	}
	return values
}

// expandDocument expands all but the declarations of params, which are each run's to expand.
func (p *params) expandDocument(document *yamlfile.Node) *yamlfile.Node {
	for _, name := range p.names() {
		p.lookup(name)
	}
	expanded := *document
	expanded.Entries = slices.Clone(document.Entries)
	for i, entry := range expanded.Entries {
		if entry.Key.Text != "params" && entry.Key.Text != "variants" {
			expanded.Entries[i].Value = p.expand(entry.Value)
			keepVersions(expanded.Entries[i].Value)
		}
	}
	keepVersion(p.lookup("from"))
	keepVersion(p.lookup("to"))
	return &expanded
}

var (
	// versionKeys are the scenario's own keys that take a version, and foreignKeys those under which no key is its own.
	versionKeys = []string{"version", "to", "emulatedVersion", "etcd", "whileNodesAt"}
	foreignKeys = []string{"objects", "absent", "merge", "values"}
)

// keepVersions makes text of the versions in and below a node. All references to a param share its node,
// so a param that is a version in one place is 1.30 in a manifest too, and not 1.3.
func keepVersions(node *yamlfile.Node) {
	for _, item := range node.Items {
		keepVersions(item)
	}
	for _, entry := range node.Entries {
		if slices.Contains(versionKeys, entry.Key.Text) {
			keepVersion(entry.Value)
		}
		if !slices.Contains(foreignKeys, entry.Key.Text) {
			keepVersions(entry.Value)
		}
	}
}

func keepVersion(node *yamlfile.Node) {
	if strings.Contains(node.String(), ".") && node.Tag == "" {
		node.Quoted = true
	}
}

// lookup returns a param's value, or nil if it is not declared.
func (p *params) lookup(name string) *yamlfile.Node {
	written := p.written[name]
	value, begun := p.expanded[name]
	switch {
	case written == nil || value != nil:
		return value
	case begun:
		p.mistakes.Addf(written.Position, "param %q is defined by itself: give it a value", name)
		return &yamlfile.Node{Position: written.Position}
	}
	p.expanded[name] = nil
	value = p.expand(written)
	p.expanded[name] = value
	return value
}

// use is lookup for a reference, which counts towards the limit.
func (p *params) use(match string, at yamlfile.Position) *yamlfile.Node {
	value := p.lookup(referencedName(match))
	if value == nil || p.overLimit {
		return nil
	}
	if p.copies += value.Weight(); p.copies > yamlfile.MaxCopies {
		p.mistakes.Addf(at, "params expand beyond the limit of %d values", yamlfile.MaxCopies)
		p.overLimit = true
	}
	return value
}

// expand returns a copy of node with its references replaced. A reference that is a whole value keeps the param's type.
func (p *params) expand(node *yamlfile.Node) *yamlfile.Node {
	if isReference(node) && node.Tag != "!!str" {
		if value := p.use(node.Text, node.Position); value != nil {
			return value
		}
	}
	expanded := p.interpolate(node)
	expanded.Items, expanded.Entries = nil, nil
	for _, item := range node.Items {
		expanded.Items = append(expanded.Items, p.expand(item))
	}
	for _, entry := range node.Entries {
		expanded.Entries = append(expanded.Entries, yamlfile.Entry{Key: p.interpolate(entry.Key), Value: p.expand(entry.Value)})
	}
	expanded.Entries = yamlfile.Unique(expanded.Entries, p.mistakes)
	return expanded
}

func isReference(node *yamlfile.Node) bool {
	return strings.HasPrefix(node.Text, "$") && !strings.HasPrefix(node.Text, "$$") && reference.FindString(node.Text) == node.Text
}

// interpolate returns a copy of node with the references in its text replaced by text.
func (p *params) interpolate(node *yamlfile.Node) *yamlfile.Node {
	expanded := *node
	if !strings.Contains(node.Text, "$") {
		return &expanded
	}
	expanded.Quoted = true
	expanded.Text = reference.ReplaceAllStringFunc(node.Text, func(match string) string {
		if strings.HasPrefix(match, "$${") {
			return match[1:]
		}
		value := p.use(match, node.Position)
		if value == nil {
			return match
		}
		if value.Kind == yamlfile.List || value.Kind == yamlfile.Map {
			p.mistakes.Addf(node.Position, "%s is %s, so it cannot be part of a text: make it the whole value", match, value.Describe())
		}
		return value.Text
	})
	return &expanded
}

// explain blames an undeclared param for a value that was refused, if the value mentions one.
func (p *params) explain(node *yamlfile.Node) string {
	for _, match := range reference.FindAllString(node.Text, -1) {
		name := referencedName(match)
		if strings.HasPrefix(match, "$$") || p.written[name] != nil {
			continue
		}
		if meant, ok := suggest.Nearest(name, p.names()); ok {
			return fmt.Sprintf("unknown param %q (try %q)", match, "$"+meant)
		}
		return fmt.Sprintf("unknown param %q: declare it under params", match)
	}
	return ""
}
