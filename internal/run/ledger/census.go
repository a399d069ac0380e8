package ledger

import (
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// Protected is an object that a protect step names, whoever made it.
type Protected struct {
	// Wanted has an empty UID while the object is known to be gone.
	evidence.Wanted
	By *scenario.Protect
}

// AdoptReplacements follows, for each object that was gone, the one that has its name now.
func (l *Ledger) AdoptReplacements(view *evidence.View, inForce []*Protected) {
	for _, entry := range l.byID {
		if replacement := view.Named(kube.IDOf(entry.Manifest)); entry.UID == "" && replacement != nil {
			entry.UID, entry.Fields = replacement.UID, nil
		}
	}
	for _, protected := range inForce {
		if replacement := view.Named(evidence.IDOf(protected.Object)); protected.UID == "" && replacement != nil {
			protected.UID = replacement.UID
		}
	}
}

// CatchUp takes in what a step found of the wanted objects, so that one loss is recorded once.
func (l *Ledger) CatchUp(view *evidence.View, found []evidence.Wanted, inForce []*Protected) {
	for _, wanted := range found {
		switch entry, stored := l.Find(evidence.IDOf(wanted.Object)), view.WithUID(wanted.UID); {
		case entry == nil || entry.UID != wanted.UID:
		case stored == nil:
			entry.UID = ""
		case wanted.Fields > 0 && len(wanted.Missing) == 0:
			entry.WholeAt = stored.Modified
		}
	}
	for _, protected := range inForce {
		if view.WithUID(protected.UID) == nil {
			protected.UID = ""
		}
	}
}
