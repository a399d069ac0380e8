package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/reports"
)

// The apiVersion and kind of a scenario file.
const (
	apiVersion = reports.APIVersion
	kind       = "Scenario"
)

// errNotScenario marks a file that holds something else, as opposed to a scenario with mistakes in it.
var errNotScenario = errors.New("not a scenario")

// File is a scenario file that has been parsed, but not yet checked.
type File struct {
	source
	document *yamlfile.Node
	// mistakes are those found while parsing, which Load reports with the rest.
	mistakes yamlfile.Mistakes
}

func openFile(path string) (*File, error) {
	from, err := diskSource(path)
	if err != nil {
		return nil, fmt.Errorf("find scenario %s: %w", path, err)
	}
	return open(from)
}

// OpenFS parses a file in fsys, where the files that it names must be too.
func OpenFS(fsys fs.FS, path string) (*File, error) {
	return open(source{fsys: fsys, path: path, shown: path})
}

func open(from source) (*File, error) {
	data, err := yamlfile.Read(from.fsys, from.path)
	if err != nil {
		return nil, fmt.Errorf("read scenario %s: %w", from.shown, err)
	}
	f := &File{source: from}
	documents, err := yamlfile.Parse(from.shown, data)
	i := slices.IndexFunc(documents, looksLikeScenario)
	switch {
	case err != nil && documents == nil && mentionsScenario(data):
		return nil, err
	case err != nil && documents == nil:
		return nil, fmt.Errorf("%w\n%s is %w", err, from.shown, errNotScenario)
	case i < 0:
		return nil, fmt.Errorf("%s is %w: one starts with %q and %q", from.shown, errNotScenario, "apiVersion: "+apiVersion, "kind: "+kind)
	}
	f.document = documents[i]
	f.mistakes.Add(f.document.Position, err)
	for _, other := range slices.Delete(documents, i, i+1) {
		f.mistakes.Addf(other.Position, "a scenario file holds one document: move this one to a file of its own")
	}
	return f, nil
}

// looksLikeScenario errs towards yes, so that a typo in the first lines does not drop a scenario from its folder.
func looksLikeScenario(document *yamlfile.Node) bool {
	group, _, _ := strings.Cut(document.Get("apiVersion").String(), "/")
	written := document.Get("kind").String()
	_, ours := suggest.Nearest(group, []string{path.Dir(apiVersion)})
	_, alike := suggest.Nearest(written, []string{kind})
	hasSteps := document.Get("cluster") != nil && document.Get("steps") != nil
	return alike && (ours || group == "") || hasSteps && (alike || ours && written == "")
}

var scenarioLine = regexp.MustCompile(`(?i)kind["']?[\s\x{a0}]*:[\s\x{a0}]*["']?` + kind + `\b`)

// mentionsScenario is for a file that cannot be parsed. It ignores zero bytes, so that a UTF-16 scenario is reported, not skipped.
func mentionsScenario(data []byte) bool {
	return scenarioLine.MatchString(strings.ReplaceAll(string(data), "\x00", ""))
}

// String returns the path as it was given.
func (f *File) String() string { return f.shown }

// Name returns the scenario's name as it is written.
func (f *File) Name() string { return f.document.Get("name").String() }

// Variants returns the names of the variants, in the order of the file.
func (f *File) Variants() []string { return keys(f.document.Get("variants")) }

// Params returns the sorted names of the params that the file or any of its variants declares.
func (f *File) Params() []string {
	names := keys(f.document.Get("params"))
	for _, variant := range f.document.Get("variants").Pairs() {
		names = append(names, keys(variant.Value)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func keys(node *yamlfile.Node) []string {
	var names []string
	for _, entry := range node.Pairs() {
		names = append(names, entry.Key.Text)
	}
	return names
}
