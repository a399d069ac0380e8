package scenario

import (
	"errors"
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
		if !wholeParamName.MatchString(param.Key.Text) {
			mistakes.Addf(param.Key.Position, "%s cannot name a param: use letters, digits and _, and start with a letter", param.Key.Describe())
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
	if err != nil {
		var mistakes yamlfile.Mistakes
		mistakes.Add(at, err)
		for i := range mistakes {
			mistakes[i].Position = at
		}
		return nil, mistakes
	}
	if len(documents) == 0 {
		return &yamlfile.Node{Position: at}, nil
	}
	walk(documents[0], func(node *yamlfile.Node) { node.Position = at })
	return documents[0], nil
}

func walk(node *yamlfile.Node, visit func(*yamlfile.Node)) {
	visit(node)
	for _, item := range node.Items {
		walk(item, visit)
	}
	for _, entry := range node.Entries {
		visit(entry.Key)
		walk(entry.Value, visit)
	}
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
