package ledger

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
)

// ownership is one place in each of an object's managed fields. The server spells a list's items there as its schema
// says: "k:" and the keys for a map, "v:" and the value for a set, and not at all for an atomic list.
type ownership []map[string]any

func ownershipOf(live *unstructured.Unstructured) (owned ownership) {
	entries, _ := metadata(live, "managedFields").([]any)
	for _, entry := range entries {
		entry, _ := entry.(map[string]any)
		if fields, ok := entry["fieldsV1"].(map[string]any); ok && entry["apiVersion"] == live.GetAPIVersion() {
			owned = append(owned, fields)
		}
	}
	return owned
}

func (o ownership) field(name string) (below ownership) {
	for _, fields := range o {
		if inner, ok := fields["f:"+name].(map[string]any); ok {
			below = append(below, inner)
		}
	}
	return below
}

// items takes a list's items together, since they have one schema.
func (o ownership) items() (below ownership) {
	for _, fields := range o {
		for key, inner := range fields {
			if inner, ok := inner.(map[string]any); ok && strings.HasPrefix(key, "k:") {
				below = append(below, inner)
			}
		}
	}
	return below
}

// list is one of a manifest's lists, with what tells its items apart.
type list struct {
	items []any
	// keys are the fields that identify an item, if any do. In a set, its value does.
	keys  []string
	isSet bool
}

func newList(items []any, owned ownership) *list {
	// Items that the schema gives no keys go by their names, if each has its own.
	l := &list{items: items, keys: []string{"name"}}
	for _, fields := range owned {
		for element := range fields {
			var keys map[string]any
			if text, keyed := strings.CutPrefix(element, "k:"); keyed && json.Unmarshal([]byte(text), &keys) == nil {
				l.keys = slices.Sorted(maps.Keys(keys))
			}
			l.isSet = l.isSet || strings.HasPrefix(element, "v:")
		}
	}
	labels := map[string]bool{}
	for _, item := range items {
		label := l.keysOf(item)
		if label == "" || labels[label] {
			l.keys = nil
		}
		labels[label] = true
	}
	return l
}

// keysOf spells the keys that an item states. The server may give it the others by default.
func (l *list) keysOf(item any) string {
	fields, _ := item.(map[string]any)
	var stated []string
	for _, key := range l.keys {
		switch value := fields[key].(type) {
		case string, int64, float64, bool:
			stated = append(stated, fmt.Sprint(key, "=", value))
		}
	}
	return strings.Join(stated, ",")
}

func (l *list) label(index int) string {
	if l.keys == nil {
		return strconv.Itoa(index)
	}
	return l.keysOf(l.items[index])
}

// pair returns each item's counterpart among others, wherever it stands, or nil.
// Where nothing identifies an item, the ones that match best pair up, and what is left over counts as changed.
func (l *list) pair(others []any) []any {
	found, taken := make([]any, len(l.items)), make([]bool, len(others))
	// The largest choose first, since a smaller item may be part of one of them.
	order, sizes := make([]int, len(l.items)), make([]int, len(l.items))
	for i := range order {
		if order[i] = i; l.keys == nil {
			_, sizes[i] = countLeaves(l.items[i], nil)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return sizes[b] - sizes[a] })
	round := func(likeness func(item, other any) int) {
		for _, i := range order {
			item := l.items[i]
			best, most := -1, 0
			// Beginning at its own place favours that, and finds an item that has not moved at once.
			for n := 0; found[i] == nil && n < len(others) && most < whole; n++ {
				if j := (i + n) % len(others); !taken[j] {
					if score := likeness(item, others[j]); score > most {
						best, most = j, score
					}
				}
			}
			if best >= 0 {
				found[i], taken[best] = others[best], true
			}
		}
	}
	if l.keys != nil {
		round(l.sameKeys)
		return found
	}
	round(func(item, other any) int { return likeness(item, other) / whole * whole })
	if !l.isSet {
		round(likeness)
		round(func(any, any) int { return whole })
	}
	return found
}

// whole is the likeness of an item to one that has all of it.
const whole = 1 << 20

func (l *list) sameKeys(item, other any) int {
	fields, _ := item.(map[string]any)
	others, _ := other.(map[string]any)
	score := whole
	for _, key := range l.keys {
		if fields[key] == nil {
			// An item that states a key must get its counterpart, so one that leaves it to a default prefers no other's.
			if slices.ContainsFunc(l.items, func(rival any) bool { return l.keysOf(rival) == l.keysOf(other) }) {
				score--
			}
		} else if !sameLeaf(fields[key], others[key]) {
			return 0
		}
	}
	return score
}

// likeness is the share of an item's leaves that another has too, out of whole.
func likeness(item, other any) int {
	same, all := countLeaves(item, other)
	if all == 0 {
		return whole
	}
	return int(int64(same) * whole / int64(all))
}

func countLeaves(item, other any) (same, all int) {
	add := func(item, other any) {
		s, a := countLeaves(item, other)
		same, all = same+s, all+a
	}
	switch item := item.(type) {
	case nil:
	case map[string]any:
		others, _ := other.(map[string]any)
		for key, inner := range item {
			add(inner, others[key])
		}
	case []any:
		others, _ := other.([]any)
		for i, inner := range item {
			if i < len(others) {
				add(inner, others[i])
			} else {
				add(inner, nil)
			}
		}
	default:
		if all = 1; sameLeaf(item, other) {
			same = 1
		}
	}
	return same, all
}

func sameLeaf(a, b any) bool {
	if _, isText := a.(string); isText || b == nil {
		return a == b
	}
	return sameJSON(a, b)
}
