package ledger

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/kube"
)

// Of returns the entries that a release wants.
func (l *Ledger) Of(release string) []*Entry {
	return slices.DeleteFunc(l.Entries(), func(entry *Entry) bool { return entry.Release != release })
}

// Extract moves the chosen entries into a ledger of their own. Unlike Withdraw, it leaves a namespace's contents wanted.
func (l *Ledger) Extract(chosen func(*Entry) bool) *Ledger {
	extracted := &Ledger{}
	for _, entry := range l.Entries() {
		if chosen(entry) {
			delete(l.byID, kube.IDOf(entry.Manifest))
			extracted.put(*entry)
		}
	}
	return extracted
}
