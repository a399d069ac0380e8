package observe

import (
	"cmp"
	"crypto/sha256"
	"reflect"
	"sync"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// body is an object as an apiserver returned it, with its facts once they have been worked out.
type body struct {
	*unstructured.Unstructured
	facts *evidence.Facts
}

// bodies decodes each distinct answer once. Every member is asked for every object at every reading, and most answers are the same again.
type bodies struct {
	mu           sync.Mutex
	now, earlier map[[sha256.Size]byte]*body
}

// begin forgets the answers that the last reading did not get.
func (b *bodies) begin() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.now, b.earlier = make(map[[sha256.Size]byte]*body, len(b.now)), b.now
}

// decode is given the type, since the items of a list do not state it.
func (b *bodies) decode(apiVersion, kind, text string) (*body, error) {
	key := sha256.Sum256([]byte(apiVersion + " " + kind + " " + text))
	b.mu.Lock()
	known := cmp.Or(b.now[key], b.earlier[key])
	b.mu.Unlock()
	if known == nil {
		known = &body{Unstructured: &unstructured.Unstructured{}}
		if err := json.Unmarshal([]byte(withoutFieldSets(text)), &known.Object); err != nil {
			return nil, err
		}
		known.SetAPIVersion(apiVersion)
		known.SetKind(kind)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.now[key] = known
	return known, nil
}

// withoutFieldSets keeps of the managed fields who wrote the object, and how. Which fields each wrote is half of most objects.
func withoutFieldSets(text string) string {
	managed := gjson.Get(text, "metadata.managedFields")
	if !managed.IsArray() {
		return text
	}
	return text[:managed.Index] + managed.Get("#.{manager,operation,apiVersion,subresource}").Raw + text[managed.Index+len(managed.Raw):]
}

// noFacts is shared by all the bodies that have none, as most data has.
var noFacts = &evidence.Facts{}

// factsOf returns facts that the caller may add to.
func (b *body) factsOf(id evidence.ID, salt evidence.Salt) evidence.Facts {
	if b.facts == nil {
		if b.facts = new(factsOf(id, b.Unstructured, salt)); reflect.DeepEqual(b.facts, noFacts) {
			b.facts = noFacts
		}
	}
	facts := *b.facts
	if facts.Replicas != nil {
		facts.Replicas = new(*facts.Replicas)
	}
	return facts
}
