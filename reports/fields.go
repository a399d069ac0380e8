package reports

import (
	"encoding/json"
	"slices"
)

// FieldCoverage compares the fields that stored resources have, outside status and metadata, with those that an object held.
// A field counts once for the type that declares it.
type FieldCoverage struct {
	// Version is the apiserver's, with any settings that set it apart.
	Version string `json:"version"`
	// Step applied the fixture, or made the comparison.
	Step    int            `json:"step,omitempty"`
	Fields  int            `json:"fields"`
	Covered int            `json:"covered"`
	Missing []MissingField `json:"missing,omitempty"`
}

// MissingField is a field that no object held, at the first place where it was tried.
type MissingField struct {
	Kind   string     `json:"kind"`
	Path   string     `json:"path"`
	Reason MissReason `json:"reason"`
	// Words is the server's refusal.
	Words string `json:"words,omitempty"`
}

// MissReason is why no object held a field.
type MissReason string

// The reasons.
const (
	// NotKept means that the server accepts the field and drops it, as it does when the field's feature gate is off.
	NotKept MissReason = "not kept"
	// NoValidValue means that the server refused every object with the field.
	NoValidValue MissReason = "no valid value"
	// LeftOut means that an object with the field would not stay idle, or was refused when the fixture was applied.
	LeftOut MissReason = "left out"
)

// APIComparison is what two apiservers do differently with the same objects. It holds only for a cluster that has such objects,
// so it counts for no verdict.
type APIComparison struct {
	Step int `json:"step"`
	// From and To are the two versions, with any settings that set them apart.
	From string `json:"from"`
	To   string `json:"to"`
	// Tried counts the objects that were offered to both. Stored counts, for each way, the fields that one stored and the other updated.
	Tried      int         `json:"tried"`
	Stored     int         `json:"stored"`
	Conditions []Condition `json:"conditions"`
}

// Direction is the way that an object goes between the two sides of a comparison.
type Direction string

// The directions. On the way up an object is made on From and meets To.
const (
	Up   Direction = "up"
	Back Direction = "back"
)

// Condition is a field, value or API that one version takes and the other treats differently.
type Condition struct {
	Direction  Direction `json:"direction"`
	APIVersion string    `json:"apiVersion"`
	Kind       string    `json:"kind"`
	// Path is such as spec.containers[].env[].name. It is empty for the kind as a whole.
	Path string `json:"path,omitempty"`
	// AlsoAt lists the other places in the kind at which the same field does the same.
	AlsoAt []string `json:"alsoAt,omitempty"`
	// Values are those that show it. There are none if every value does. Null stands for leaving the field out.
	Values  []json.RawMessage `json:"values,omitempty"`
	Effects []Effect          `json:"effects"`
	// Templates says what happens in the kinds that embed this kind's spec, as a Deployment does a Pod's.
	Templates []TemplateEffects `json:"templates,omitempty"`
	// Object is the smallest that shows it.
	Object json.RawMessage `json:"object,omitempty"`
}

// Brief leaves of a condition its subject and the sorts of its effects.
func (c Condition) Brief() Condition {
	brief := Condition{Direction: c.Direction, APIVersion: c.APIVersion, Kind: c.Kind, Path: c.Path, Values: c.Values}
	for _, sort := range TypesOf(c.Effects) {
		brief.Effects = append(brief.Effects, Effect{Type: sort})
	}
	return brief
}

// TemplateEffects is what happens to some kinds when their template has the field.
type TemplateEffects struct {
	Kinds   []string     `json:"kinds"`
	Effects []EffectType `json:"effects"`
}

// Effect is one thing that the other version does.
type Effect struct {
	Type EffectType `json:"type"`
	// Path is the field that is dropped, lost or defaulted.
	Path string `json:"path,omitempty"`
	// Was and Is are a default on the version that made the object and on the other. One is missing where there is no default.
	Was json.RawMessage `json:"was,omitempty"`
	Is  json.RawMessage `json:"is,omitempty"`
	// Words is the server's refusal.
	Words string `json:"words,omitempty"`
}

// EffectType is a sort of effect.
type EffectType string

// The effects.
const (
	// Unserved means that the API version of the object is not served.
	Unserved EffectType = "unserved"
	// RefusedOnCreate and DroppedOnCreate are about a new object, such as a workload's next pod.
	RefusedOnCreate EffectType = "refused"
	DroppedOnCreate EffectType = "dropped"
	// DefaultChanged means that the server fills in something else.
	DefaultChanged EffectType = "default-changed"
	// AdditionRefused means that the object cannot be created as the first version returned it, as when a backup is restored.
	AdditionRefused EffectType = "addition-refused"
	// LostOnUpdate and Unwritable are about a stored object that is given a label.
	LostOnUpdate EffectType = "lost"
	Unwritable   EffectType = "unwritable"
)

// TypesOf lists the sorts of some effects, each once.
func TypesOf(effects []Effect) []EffectType {
	types := []EffectType{}
	for _, effect := range effects {
		if !slices.Contains(types, effect.Type) {
			types = append(types, effect.Type)
		}
	}
	return types
}
