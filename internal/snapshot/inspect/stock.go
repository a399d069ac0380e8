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
	// Prefix is the apiserver's --etcd-prefix. Empty means that it is to be found.
	Prefix string
	// Latest stands for when the data was taken, unless a Lease says so.
	Latest time.Time
}

// Run reads the source once.
func Run(ctx context.Context, source snapshot.Source, o Options) (*reports.Inspection, error) {
	prefix, err := snapshot.FindPrefix(ctx, source, o.Prefix)
	if err != nil {
		return nil, err
	}
	s := newStock(prefix)
	revision, err := source.Scan(ctx, s.root, s.take)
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

// stock is the little that is kept of each object until all have been seen. Most of it holds no pointer, and costs the collector nothing.
type stock struct {
	root string
	head census.Head
	seed maphash.Seed

	folders    map[string][]int32
	forms      []form
	namespaces map[string]int32
	spaces     []space
	entries    []entry
	references []reference
	owners     []owner
	// text holds the names.
	text []byte
	// living holds a hash of each object's namespace and UID, or of its namespace and name if its bytes do not show the UID.
	living []uint64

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

type space struct {
	name   string
	exists bool
}

type span struct{ at, length uint32 }

type entry struct {
	form, space int32
	name        span
	expires     bool
}

type reference struct{ entry, owner int32 }

type owner struct {
	uid                   uint64
	apiVersion, kind, who span
}

type deletion struct {
	entry      int32
	since      time.Time
	finalizers string
}

func newStock(prefix census.Prefix) *stock {
	s := &stock{
		root: prefix.Root(), seed: maphash.MakeSeed(), folders: map[string][]int32{}, namespaces: map[string]int32{},
		definitions: map[string]*evidence.Definition{}, aggregated: map[string]bool{},
	}
	s.spaces[s.space("")].exists = true
	return s
}

func (s *stock) take(pair snapshot.Pair) {
	path := census.Split(unsafe.String(unsafe.SliceData(pair.Key), len(pair.Key))[len(s.root):])
	if path.Name == "" || path.IsBookkeeping() {
		return
	}
	head, number := &s.head, int32(len(s.entries))
	head.Read(pair.Value)
	s.entries, s.living, s.references, s.text = roomy(s.entries), roomy(s.living), roomy(s.references), roomy(s.text)
	e := entry{form: s.form(path.Folder), space: s.space(path.Namespace), name: s.keep(path.Name), expires: pair.Expires}
	s.entries = append(s.entries, e)
	if head.Kind == "" {
		s.living = append(s.living, within(e.space, maphash.String(s.seed, path.Name)))
	} else {
		s.living = append(s.living, within(e.space, maphash.String(s.seed, head.UID)))
	}
	if !head.Deleting.IsZero() {
		s.deletions = append(s.deletions, deletion{number, head.Deleting, strings.Clone(strings.Join(head.Finalizers, ", "))})
	} else {
		for _, named := range head.Owners {
			s.references = append(s.references, reference{number, s.owner(named)})
		}
	}
	s.takeContent(path, pair.Value)
}

// roomy doubles a list that is nearly full. Left to append, a long one would grow by quarters, and be copied five times over.
func roomy[Item any](list []Item) []Item {
	if cap(list)-len(list) < 256 {
		return slices.Grow(list, max(len(list), 1024))
	}
	return list
}

// takeContent reads the few objects that others are judged by.
func (s *stock) takeContent(path census.Path, value []byte) {
	switch path.Folder {
	case "namespaces":
		s.spaces[s.space(path.Name)].exists = true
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

// within makes a hash particular to a namespace.
func within(space int32, hash uint64) uint64 { return hash + uint64(space) }

// form counts the object whose head was just read.
func (s *stock) form(folder string) int32 {
	h := &s.head
	for _, number := range s.folders[folder] {
		if f := &s.forms[number]; f.apiVersion == h.APIVersion && f.kind == h.Kind && f.encoding == h.Encoding && f.encryption == h.Encryption {
			f.objects++
			return number
		}
	}
	folder, number := strings.Clone(folder), int32(len(s.forms))
	s.forms = append(s.forms, form{folder, strings.Clone(h.APIVersion), strings.Clone(h.Kind), h.Encoding, h.Encryption, 1})
	s.folders[folder] = append(s.folders[folder], number)
	return number
}

// owner keeps one record for neighbours that name the same owner, as the pods of a workload do.
func (s *stock) owner(named evidence.Owner) int32 {
	uid, last := maphash.String(s.seed, named.UID), len(s.owners)-1
	if last >= 0 {
		if o := s.owners[last]; o.uid == uid && string(s.kept(o.who)) == named.Name && string(s.kept(o.kind)) == named.Kind && string(s.kept(o.apiVersion)) == named.APIVersion {
			return int32(last)
		}
	}
	s.owners = append(roomy(s.owners), owner{uid, s.keep(named.APIVersion), s.keep(named.Kind), s.keep(named.Name)})
	return int32(last + 1)
}

func (s *stock) space(name string) int32 {
	number, known := s.namespaces[name]
	if !known {
		name, number = strings.Clone(name), int32(len(s.spaces))
		s.namespaces[name], s.spaces = number, append(s.spaces, space{name: name})
	}
	return number
}

func (s *stock) keep(text string) span {
	s.text = append(s.text, text...)
	return span{uint32(len(s.text) - len(text)), uint32(len(text))}
}

func (s *stock) kept(at span) []byte { return s.text[at.at:][:at.length] }

// object names an entry. Its resource stands for a kind that the bytes do not show.
func (s *stock) object(number int32, detail string) reports.Object {
	e := s.entries[number]
	f := s.forms[e.form]
	object := reports.Object{APIVersion: f.apiVersion, Kind: f.kind, Namespace: s.spaces[e.space].name, Name: string(s.kept(e.name)), Detail: detail}
	if object.Kind == "" {
		object.Kind = census.Resource(f.folder, "")
	}
	return object
}
