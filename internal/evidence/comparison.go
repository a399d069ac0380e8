package evidence

import (
	"encoding/json"

	"github.com/switchback-k8s/switchback/reports"
)

// FieldCoverage says which of an apiserver's fields no generated object held.
type FieldCoverage struct {
	Version string         `json:"version"`
	Fields  int            `json:"fields"`
	Missing []MissingField `json:"missing,omitempty"`
}

// MissingField is as in a result.
type MissingField struct {
	Kind   string             `json:"kind"`
	Path   string             `json:"path"`
	Reason reports.MissReason `json:"reason"`
	Words  Quote              `json:"words,omitempty"`
}

// Comparison is what two apiservers did differently with the same generated objects.
type Comparison struct {
	From        string       `json:"from"`
	To          string       `json:"to"`
	Tried       int          `json:"tried"`
	Stored      int          `json:"stored"`
	Differences []Difference `json:"differences,omitempty"`
	// Gaps says what could not be tried.
	Gaps []Quote `json:"gaps,omitempty"`
}

// Difference is a field, value or API that one apiserver took, with what the other made of its smallest object.
type Difference struct {
	Direction  reports.Direction `json:"direction"`
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Path       string            `json:"path,omitempty"`
	AlsoAt     []string          `json:"alsoAt,omitempty"`
	Values     []json.RawMessage `json:"values,omitempty"`
	Object     json.RawMessage   `json:"object"`
	Reception
	Templates []Template `json:"templates,omitempty"`
}

// Template is the reception of a difference's content in a kind that embeds it.
type Template struct {
	Kind   string          `json:"kind"`
	Object json.RawMessage `json:"object"`
	Reception
}

// Reception is how an apiserver treated an object, where that differs from the one that made it.
type Reception struct {
	Unserved bool `json:"unserved,omitempty"`
	// Refusal, Dropped and Defaults are from a create.
	Refusal  Quote     `json:"refusal,omitempty"`
	Dropped  []string  `json:"dropped,omitempty"`
	Defaults []Default `json:"defaults,omitempty"`
	// AdditionRefusal is from a create of the object as the first apiserver returned it.
	AdditionRefusal Quote `json:"additionRefusal,omitempty"`
	// UpdateRefusal and Lost are from a change of a label, on the bytes that the first apiserver stored.
	UpdateRefusal Quote    `json:"updateRefusal,omitempty"`
	Lost          []string `json:"lost,omitempty"`
}

// Default is what each of two apiservers filled in at a path. It is empty for one that filled in nothing.
type Default struct {
	Path string          `json:"path"`
	Was  json.RawMessage `json:"was,omitempty"`
	Is   json.RawMessage `json:"is,omitempty"`
}

// Effects lists all that happened, in the order of an object's life.
func (r Reception) Effects() (effects []reports.Effect) {
	refused := func(effect reports.EffectType, words Quote) {
		if words != "" {
			effects = append(effects, reports.Effect{Type: effect, Words: string(words)})
		}
	}
	at := func(effect reports.EffectType, paths []string) {
		for _, path := range paths {
			effects = append(effects, reports.Effect{Type: effect, Path: path})
		}
	}
	if r.Unserved {
		effects = append(effects, reports.Effect{Type: reports.Unserved})
	}
	refused(reports.RefusedOnCreate, r.Refusal)
	at(reports.DroppedOnCreate, r.Dropped)
	for _, d := range r.Defaults {
		effects = append(effects, reports.Effect{Type: reports.DefaultChanged, Path: d.Path, Was: d.Was, Is: d.Is})
	}
	refused(reports.AdditionRefused, r.AdditionRefusal)
	at(reports.LostOnUpdate, r.Lost)
	refused(reports.Unwritable, r.UpdateRefusal)
	return effects
}

// Types is the sorts of Effects, each once.
func (r Reception) Types() []reports.EffectType { return reports.TypesOf(r.Effects()) }
