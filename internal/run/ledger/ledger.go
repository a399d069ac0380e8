// Package ledger keeps track of the objects that a scenario wants, by UID and by field.
package ledger

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// Entry is one wanted object.
type Entry struct {
	// Manifest is the latest one, with later patches merged in. It is never changed in place.
	Manifest *unstructured.Unstructured
	// UID is empty while the object is known to be gone.
	UID string
	// Since is the first step that applied it, and Step the last that applied or patched it.
	Since, Step int
	// Release names the release that wants it, if one does.
	Release string
	// Origin names the copy of a fixture that it belongs to.
	Origin string
	// InHelmCRDs is whether it comes from a chart's crds folder.
	InHelmCRDs bool
	// Generated holds the keys of a Secret that its chart makes up at each rendering.
	Generated []string
	// Rewrite is whether it is to be written again after each version change.
	Rewrite bool

	// Fields are those of the manifest that the server kept.
	Fields []Field
	// WholeAt is the latest etcd revision of the object that is known to hold them all.
	WholeAt int64
}

// Patch is a merge patch that a twin finds in no manifest: the scenario never applied its object, or did so in another API version.
type Patch struct {
	Object *unstructured.Unstructured
	Merge  []byte
	// Step is left out of a twin's key.
	Step int `json:"-"`
}

// Ledger is what the scenario has asked for so far. The zero value is empty.
type Ledger struct {
	// entries may hold withdrawn ones, which byID does not.
	entries []*Entry
	byID    map[evidence.ID]*Entry
	// Patches are in the order in which they were made.
	Patches []Patch
	// Protected outlasts the restore of a snapshot, so Clone leaves it out.
	Protected []*Protected
}

// Entries returns the wanted objects in the order in which they were first applied.
func (l *Ledger) Entries() []*Entry {
	return slices.DeleteFunc(slices.Clone(l.entries), func(entry *Entry) bool { return l.byID[kube.IDOf(entry.Manifest)] != entry })
}

func (l *Ledger) Find(id evidence.ID) *Entry { return l.byID[id] }

// Record notes that the server accepted an entry's manifest, and answered with live.
func (l *Ledger) Record(entry Entry, live *unstructured.Unstructured) {
	entry.UID, entry.WholeAt = string(live.GetUID()), kube.Revision(live)
	entry.Fields, entry.Since = kept(entry.Manifest, live), entry.Step
	if known := l.Find(kube.IDOf(entry.Manifest)); known != nil {
		entry.Since = known.Since
	}
	l.put(entry)
}

// RecordAbsent notes an object that is wanted and has not been made. It is followed once it appears.
func (l *Ledger) RecordAbsent(entry Entry) {
	entry.Since = entry.Step
	l.put(entry)
}

func (l *Ledger) put(entry Entry) {
	id := kube.IDOf(entry.Manifest)
	if known := l.byID[id]; known != nil {
		*known = entry
		return
	}
	if l.byID == nil {
		l.byID = map[evidence.ID]*Entry{}
	}
	l.byID[id], l.entries = &entry, append(l.entries, &entry)
}

// RecordPatch notes a merge patch that the server accepted, and answered with live.
func (l *Ledger) RecordPatch(step int, patch Patch, live *unstructured.Unstructured) error {
	patch.Step = step
	entry := l.Find(kube.IDOf(live))
	if entry == nil {
		l.Patches = append(l.Patches, patch)
		return nil
	}
	if entry.Manifest.GetAPIVersion() != live.GetAPIVersion() {
		// The patch speaks of another version's fields. Whatever it removed on purpose cannot be told from a loss.
		entry.Fields, l.Patches = nil, append(l.Patches, patch)
		return nil
	}
	if entry.Release != "" {
		l.Patches = append(l.Patches, patch)
	}
	return entry.merge(step, patch.Merge, live)
}

// Withdraw drops an object, and with a namespace all that is in it.
func (l *Ledger) Withdraw(id evidence.ID) {
	delete(l.byID, id)
	if id.Is("", "Namespace") {
		maps.DeleteFunc(l.byID, func(inside evidence.ID, _ *Entry) bool { return inside.Namespace == id.Name })
	}
}

// Clone returns a ledger that later changes to this one leave alone.
func (l *Ledger) Clone() *Ledger {
	clone := &Ledger{Patches: slices.Clone(l.Patches)}
	for _, entry := range l.Entries() {
		clone.put(*entry)
	}
	return clone
}
