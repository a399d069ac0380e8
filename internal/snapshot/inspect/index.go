// Package inspect says what is in a snapshot or a live etcd, and what is wrong with it, from the bytes alone.
package inspect

import (
	"context"
	"hash/maphash"
	"slices"
	"strings"
	"time"
	"unsafe"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/snapshot"
	"github.com/switchback-k8s/switchback/reports"
)

// Options are the choices of an inspection.
type Options struct {
	// Prefix is the apiserver's --etcd-prefix. Empty means detect it.
	Prefix string
	// Latest is when the data was taken, unless a Lease tells.
	Latest time.Time
}

// Run reads the source once.
func Run(ctx context.Context, source snapshot.Source, o Options) (*reports.Inspection, error) {
	prefix, err := snapshot.FindPrefix(ctx, source, o.Prefix)
	if err != nil {
		return nil, err
	}
	s := newIndex(prefix)
	revision, err := source.Scan(ctx, s.root, s.add)
	if err != nil {
		return nil, err
	}
	if s.renewed.IsZero() {
		s.renewed = o.Latest
	}
	inspection := &reports.Inspection{
		APIVersion: reports.APIVersion, Kind: "Inspection", Source: source.String(), Prefix: string(prefix), Revision: revision,
		Taken: s.renewed.UTC().Truncate(time.Second), Objects: len(s.entries),
	}
	s.report(inspection)
	return inspection, nil
}

// index holds the minimum about each object until all have been seen. It is mostly free of pointers, to save garbage collection.
type index struct {
	root string
	head census.Head
	seed maphash.Seed

	folders      map[string][]int32
	forms        []form
	namespaceIDs map[string]int32
	namespaces   []namespace
	entries      []entry
	references   []reference
	owners       []owner
	// text holds the names.
	text []byte
	// existing holds a hash of each object's namespace and UID, or of its namespace and name if its bytes do not show the UID.
	existing []uint64

	deletions   []deletion
	definitions map[string]*evidence.Definition
	aggregated  map[string]bool
	renewed     time.Time
}

// form is the objects of one folder that are stored alike.
type form struct {
	folder, apiVersion, kind, encoding, encryption string
	objects                                        int
}

type namespace struct {
	name   string
	exists bool
}

type span struct{ at, length uint32 }

type entry struct {
	form, namespace int32
	name            span
	expires         bool
}

type reference struct{ entry, owner int32 }

type owner struct {
	uid                    uint64
	apiVersion, kind, name span
}

type deletion struct {
	entry      int32
	since      time.Time
	finalizers string
}

func newIndex(prefix census.Prefix) *index {
	s := &index{
		root: prefix.Root(), seed: maphash.MakeSeed(), folders: map[string][]int32{}, namespaceIDs: map[string]int32{},
		definitions: map[string]*evidence.Definition{}, aggregated: map[string]bool{},
	}
	s.namespaces[s.namespace("")].exists = true
	return s
}

func (s *index) add(pair snapshot.Pair) {
	path := census.Split(unsafe.String(unsafe.SliceData(pair.Key), len(pair.Key))[len(s.root):])
	if path.Name == "" || path.IsBookkeeping() {
		return
	}
	head, id := &s.head, int32(len(s.entries))
	head.Read(pair.Value)
	s.entries, s.existing, s.references, s.text = grow(s.entries), grow(s.existing), grow(s.references), grow(s.text)
	e := entry{form: s.form(path.Folder), namespace: s.namespace(path.Namespace), name: s.store(path.Name), expires: pair.Expires}
	s.entries = append(s.entries, e)
	identity := head.UID
	if head.Kind == "" {
		identity = path.Name
	}
	s.existing = append(s.existing, inNamespace(e.namespace, maphash.String(s.seed, identity)))
	if !head.Deleting.IsZero() {
		s.deletions = append(s.deletions, deletion{id, head.Deleting, strings.Clone(strings.Join(head.Finalizers, ", "))})
	} else {
		for _, named := range head.Owners {
			s.references = append(s.references, reference{id, s.owner(named)})
		}
	}
	s.addContent(path, pair.Value)
}

// grow doubles a list that is nearly full. Left to append, a long one would grow by quarters, and be copied five times over.
func grow[Item any](list []Item) []Item {
	if cap(list)-len(list) < 256 {
		return slices.Grow(list, max(len(list), 1024))
	}
	return list
}

// addContent reads the few objects that the checks of other objects need.
func (s *index) addContent(path census.Path, value []byte) {
	switch path.Folder {
	case "namespaces":
		s.namespaces[s.namespace(path.Name)].exists = true
	case definitionsFolder:
		if content := census.Content(value); content != nil {
			s.definitions[strings.Clone(path.Name)] = census.DefinitionOf(content)
		}
	case "apiregistration.k8s.io/apiservices":
		if census.Field[string](census.Content(value), "spec", "service", "name") != "" {
			version, group, _ := strings.Cut(path.Name, ".")
			s.aggregated[schema.GroupVersion{Group: group, Version: version}.String()] = true
		}
	case "leases":
		if path.Namespace == "kube-system" {
			text := census.Field[string](census.Content(value), "spec", "renewTime")
			if renewed, err := time.Parse(time.RFC3339, text); err == nil && renewed.After(s.renewed) {
				s.renewed = renewed
			}
		}
	}
}

const definitionsFolder = "apiextensions.k8s.io/customresourcedefinitions"

// inNamespace scopes a hash to a namespace.
func inNamespace(namespace int32, hash uint64) uint64 { return hash + uint64(namespace) }

// form counts the object whose head was just read.
func (s *index) form(folder string) int32 {
	h := &s.head
	for _, id := range s.folders[folder] {
		f := &s.forms[id]
		if f.apiVersion == h.APIVersion && f.kind == h.Kind && f.encoding == h.Encoding && f.encryption == h.Encryption {
			f.objects++
			return id
		}
	}
	folder, id := strings.Clone(folder), int32(len(s.forms))
	s.forms = append(s.forms, form{folder, strings.Clone(h.APIVersion), strings.Clone(h.Kind), h.Encoding, h.Encryption, 1})
	s.folders[folder] = append(s.folders[folder], id)
	return id
}

// owner keeps one record for neighbours that name the same owner, as the pods of a workload do.
func (s *index) owner(named evidence.Owner) int32 {
	uid, last := maphash.String(s.seed, named.UID), len(s.owners)-1
	if last >= 0 && s.owners[last].uid == uid {
		o := s.owners[last]
		sameType := string(s.load(o.kind)) == named.Kind && string(s.load(o.apiVersion)) == named.APIVersion
		if sameType && string(s.load(o.name)) == named.Name {
			return int32(last)
		}
	}
	s.owners = append(grow(s.owners), owner{uid, s.store(named.APIVersion), s.store(named.Kind), s.store(named.Name)})
	return int32(last + 1)
}

func (s *index) namespace(name string) int32 {
	id, known := s.namespaceIDs[name]
	if !known {
		name, id = strings.Clone(name), int32(len(s.namespaces))
		s.namespaceIDs[name], s.namespaces = id, append(s.namespaces, namespace{name: name})
	}
	return id
}

func (s *index) store(text string) span {
	s.text = append(s.text, text...)
	return span{uint32(len(s.text) - len(text)), uint32(len(text))}
}

func (s *index) load(at span) []byte { return s.text[at.at:][:at.length] }

// object names an entry. Its resource stands for a kind that the bytes do not show.
func (s *index) object(id int32, detail string) reports.Object {
	e := s.entries[id]
	f := s.forms[e.form]
	if f.kind == "" {
		f.kind = census.Resource(f.folder, "")
	}
	namespace, name := s.namespaces[e.namespace].name, string(s.load(e.name))
	return reports.Object{APIVersion: f.apiVersion, Kind: f.kind, Namespace: namespace, Name: name, Detail: detail}
}
