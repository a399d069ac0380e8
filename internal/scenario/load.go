package scenario

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

// The limits of a scenario, besides those of any file and those in max tags.
const (
	maxVariants = 100
	maxParams   = 1000
	maxSteps    = 1000
)

// Options are the choices that turn a file into runs.
type Options struct {
	// Set overrides params. Its values are YAML.
	Set map[string]string
	// Variant picks one variant. Empty means all.
	Variant string
	// Rules and Fixtures are the names that a scenario may use. Nil leaves them unchecked.
	Rules, Fixtures []string
	// Moved says where paths that are not relative to the scenario are to be found instead.
	Moved map[string]string
}

// Load opens a file on disk and calls File.Load.
func Load(path string, o Options) ([]*Scenario, error) {
	file, err := openFile(path)
	if err != nil {
		return nil, err
	}
	return file.Load(o)
}

// LoadFS is OpenFS and then File.Load.
func LoadFS(fsys fs.FS, path string, o Options) ([]*Scenario, error) {
	file, err := OpenFS(fsys, path)
	if err != nil {
		return nil, err
	}
	return file.Load(o)
}

// Load returns one Scenario for each variant, in the order of the file, with the manifests that it names read in.
// Its error is yamlfile.Mistakes, and holds all of them.
func (f *File) Load(o Options) ([]*Scenario, error) {
	mistakes := slices.Clone(f.mistakes)
	if count := len(f.Params()); count > maxParams {
		mistakes.Addf(f.document.Locate("params"), "%d params are beyond the limit of %d", count, maxParams)
		return nil, mistakes.Err()
	}
	f.checkParams(&mistakes)
	overrides := f.parseOverrides(o.Set, &mistakes)
	var scenarios []*Scenario
	for _, variant := range f.chooseVariants(o.Variant, &mistakes) {
		l := loader{file: f, options: o}
		s := l.load(variant, overrides)
		if mistakes = append(mistakes, l.Mistakes...); s == nil {
			break
		}
		scenarios = append(scenarios, s)
	}
	if err := mistakes.Err(); err != nil {
		return nil, err
	}
	return scenarios, nil
}

func (f *File) chooseVariants(wanted string, mistakes *yamlfile.Mistakes) []string {
	variants := f.Variants()
	switch {
	case len(variants) > maxVariants:
		mistakes.Addf(f.document.Locate("variants"), "%d variants are beyond the limit of %d", len(variants), maxVariants)
		return nil
	case slices.Contains(variants, wanted):
		return []string{wanted}
	case wanted != "":
		mistakes.Addf(yamlfile.Position{File: f.shown}, "the scenario has no variant %q%s", wanted, suggest.Try(wanted, variants))
	}
	if len(variants) == 0 {
		return []string{""}
	}
	return variants
}

// loader makes one Scenario.
type loader struct {
	yamlfile.Decoder
	file    *File
	options Options
	named   []Named
}

// load returns nil if params expand beyond the limit.
func (l *loader) load(variant string, overrides map[string]*yamlfile.Node) *Scenario {
	params := l.file.params(variant, overrides, &l.Mistakes)
	document := params.expandDocument(l.file.document)
	if params.overLimit {
		return nil
	}
	l.Formats, l.Check, l.Explain = l.formats(), l.runCheck, params.explain
	s := &Scenario{}
	l.Decode(document, s)
	s.Params = params.values()
	s.fillDefaults()

	s.Origin = Origin{Reference: s.Name, File: Location{l.file.fsys, l.file.path}, Named: l.named, Variant: variant, document: document}
	if l.file.onDisk {
		s.Origin.Reference, s.Origin.Dir = l.file.shown, l.file.dir()
	} else {
		var err error
		s.Origin.Files, err = fs.Sub(l.file.fsys, path.Dir(l.file.path))
		l.Mistakes.Add(document.Position, err)
	}

	defaults := l.file.params(variant, nil, new(yamlfile.Mistakes))
	for name := range overrides {
		if !sameValue(params.lookup(name), defaults.lookup(name)) {
			if s.Origin.Overrides == nil {
				s.Origin.Overrides = map[string]string{}
			}
			s.Origin.Overrides[name] = l.options.Set[name]
			s.Expect = Expect{}
		}
	}
	return s
}

// Bare returns a scenario with the default cluster and no steps.
func Bare(version string) *Scenario {
	s := &Scenario{Name: "cluster", Cluster: Cluster{Version: version}, Origin: Origin{Reference: "the cluster"}}
	s.fillDefaults()
	return s
}

func (s *Scenario) fillDefaults() {
	s.Cluster.ControlPlanes = cmp.Or(s.Cluster.ControlPlanes, 1)
	if s.Cluster.NodeGroups == nil && s.Cluster.Snapshot == "" {
		s.Cluster.NodeGroups = []NodeGroup{{Name: "workers", Count: 2}}
	}
	for field, value := range map[*time.Duration]time.Duration{
		&s.Budgets.APIOutage:      10 * time.Second,
		&s.Budgets.WorkloadOutage: 30 * time.Second,
		&s.Deadlines.Start:        2 * time.Minute,
		&s.Deadlines.Settle:       2 * time.Minute,
		&s.Deadlines.Canary:       75 * time.Second,
		&s.Deadlines.Deletion:     75 * time.Second,
		&s.Deadlines.Assert:       30 * time.Second,
		&s.Deadlines.Drain:        3 * time.Minute,
		&s.Deadlines.Exec:         5 * time.Minute,
	} {
		*field = cmp.Or(*field, value)
	}
}
