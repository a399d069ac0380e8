package scenario

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

// ParamName is the pattern of a param's name.
const ParamName = `[A-Za-z_][A-Za-z0-9_]*`

var wholeParamName = regexp.MustCompile(`^` + ParamName + `$`)

// checkParams checks the names of params and variants. The decoder checks their shapes.
func (f *File) checkParams(mistakes *yamlfile.Mistakes) {
	declared := slices.Clone(f.document.Get("params").Pairs())
	for _, variant := range f.document.Get("variants").Pairs() {
		_, err := readName(variant.Key)
		mistakes.Add(variant.Key.Position, err)
		declared = append(declared, variant.Value.Pairs()...)
	}
	for _, param := range declared {
		if key := param.Key; !wholeParamName.MatchString(key.Text) {
			mistakes.Addf(key.Position, "%s cannot name a param: use letters, digits and _, and start with a letter", key.Describe())
		}
	}
}

// parseOverrides reads the values of --set. Their positions have no line, which is how they are told from the file's.
func (f *File) parseOverrides(set map[string]string, mistakes *yamlfile.Mistakes) map[string]*yamlfile.Node {
	declared := f.Params()
	overrides := map[string]*yamlfile.Node{}
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if !slices.Contains(declared, name) {
			mistakes.Addf(yamlfile.Position{File: f.shown}, "the scenario has no param %q to set%s", name, suggest.Try(name, declared))
			continue
		}
		at := yamlfile.Position{File: "--set " + name}
		if name == "from" || name == "to" {
			at.File = "--" + name
		}
		value, err := parseOverride(at, set[name])
		mistakes.Add(at, err)
		if err == nil {
			overrides[name] = value
		}
	}
	return overrides
}

func parseOverride(at yamlfile.Position, text string) (*yamlfile.Node, error) {
	// An unset shell variable must not turn an upgrade into a restart.
	if strings.TrimSpace(text) == "" {
		return nil, errors.New(`the value is empty: give one, or write null or '""' if that is meant`)
	}
	// A folder is taken as it is, whatever YAML would make of a # or a colon in it.
	if spec, _ := version.ParseSpec(text); spec.Folder != "" {
		return &yamlfile.Node{Position: at, Kind: yamlfile.Scalar, Text: text, Quoted: true}, nil
	}
	documents, err := yamlfile.Parse(at.File, []byte(text))
	if mistakes, ok := errors.AsType[yamlfile.Mistakes](err); ok {
		for i := range mistakes {
			mistakes[i].Position = at
		}
		return nil, mistakes
	}
	if len(documents) == 0 {
		return &yamlfile.Node{Position: at}, nil
	}
	documents[0].Walk(func(node *yamlfile.Node) { node.Position = at })
	return documents[0], nil
}

// params layers a variant over the file's params, and the overrides over both.
func (f *File) params(variant string, overrides map[string]*yamlfile.Node, mistakes *yamlfile.Mistakes) *params {
	p := &params{written: map[string]*yamlfile.Node{}, expanded: map[string]*yamlfile.Node{}, mistakes: mistakes}
	for _, entry := range slices.Concat(f.document.Get("params").Pairs(), f.document.Get("variants", variant).Pairs()) {
		p.written[entry.Key.Text] = entry.Value
	}
	maps.Copy(p.written, overrides)
	return p
}

// sameValue reports whether two values of a param mean the same. Either may be missing.
func sameValue(a, b *yamlfile.Node) bool {
	if a == nil || b == nil || a.Kind != b.Kind || len(a.Entries) != len(b.Entries) {
		return false
	}
	for _, entry := range a.Entries {
		if !sameValue(entry.Value, b.Get(entry.Key.Text)) {
			return false
		}
	}
	_, err := version.Parse(a.Text)
	sameText := a.Text == b.Text || err == nil && strings.TrimPrefix(a.Text, "v") == strings.TrimPrefix(b.Text, "v")
	return sameText && slices.EqualFunc(a.Items, b.Items, sameValue)
}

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

// values returns the params for the result, with decimals as they were written.
func (p *params) values() map[string]any {
	values := map[string]any{}
	for name := range p.written {
		value := *p.lookup(name)
		keepVersion(&value)
		values[name] = value.Value()
	}
	return values
}

// expandDocument expands all but the declarations of params, which each run expands for itself.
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
	// versionKeys take a version. opaqueKeys hold user data, in which versionKeys have no special meaning.
	versionKeys = []string{"version", "to", "emulatedVersion", "etcd", "whileNodesAt"}
	opaqueKeys  = []string{"objects", "absent", "merge", "values"}
)

// keepVersions quotes the versions in and below a node. All references to a param share its node,
// so a param that is a version in one place is 1.30 in a manifest too, and not 1.3.
func keepVersions(node *yamlfile.Node) {
	for _, item := range node.Items {
		keepVersions(item)
	}
	for _, entry := range node.Entries {
		if slices.Contains(versionKeys, entry.Key.Text) {
			keepVersion(entry.Value)
		}
		if !slices.Contains(opaqueKeys, entry.Key.Text) {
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

// explain returns a better message for a refused value that mentions an undeclared param.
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
