// Package tree reads and edits decoded JSON by path. Nothing in it changes its input: an edit copies what lies on the path.
package tree

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Object is a decoded JSON object.
type Object = map[string]any

// Path leads into a value. Each step is a key, or an Index.
type Path []string

// First is the step to a list's first item.
const First = "[0]"

// Index is the step to a list's item.
func Index(i int) string { return "[" + strconv.Itoa(i) + "]" }

// IndexOf reads a step that Index made.
func IndexOf(step string) (int, bool) {
	if len(step) < len(First) || step[0] != '[' || step[len(step)-1] != ']' {
		return 0, false
	}
	i, err := strconv.Atoi(step[1 : len(step)-1])
	return i, err == nil && i >= 0
}

// To returns a longer path.
func (p Path) To(steps ...string) Path { return slices.Concat(p, steps) }

// Parent returns the path less its last step, if it has one.
func (p Path) Parent() Path { return p[:max(len(p)-1, 0)] }

// Within reports whether the path is another, or lies below it.
func (p Path) Within(other Path) bool {
	return len(p) >= len(other) && slices.Equal(p[:len(other)], other)
}

// Name is the last key on the path.
func (p Path) Name() string {
	for _, step := range slices.Backward(p) {
		if _, index := IndexOf(step); !index {
			return step
		}
	}
	return ""
}

// String gives spec.containers[].name, whichever items the path goes through.
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		if _, index := IndexOf(step); index {
			text.WriteString("[]")
		} else {
			text.WriteString("." + step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// Get returns the value at a path, or nil.
func Get(value any, path Path) any {
	for _, step := range path {
		switch holder := value.(type) {
		case Object:
			value = holder[step]
		case []any:
			i, ok := IndexOf(step)
			if !ok || i >= len(holder) {
				return nil
			}
			value = holder[i]
		default:
			return nil
		}
	}
	return value
}

// Has reports whether there is a value at a path. Null is none.
func Has(value any, path Path) bool { return Get(value, path) != nil }

// Set puts a value at a path that is not empty, and makes what leads there. Nil removes what is there.
// An index beyond the end of a list appends.
func Set(object Object, path Path, value any) Object {
	if value == nil && !Has(object, path) {
		return object
	}
	edited, _ := set(object, path, value).(Object)
	return edited
}

func set(holder any, path Path, value any) any {
	if len(path) == 0 {
		return value
	}
	remove := len(path) == 1 && value == nil
	if i, ok := IndexOf(path[0]); ok {
		list, _ := holder.([]any)
		list = slices.Clone(list)
		switch {
		case remove:
			return slices.Delete(list, i, i+1)
		case i >= len(list):
			return append(list, set(nil, path[1:], value))
		}
		list[i] = set(list[i], path[1:], value)
		return list
	}
	was, _ := holder.(Object)
	object := make(Object, len(was)+1)
	maps.Copy(object, was)
	if object[path[0]] = set(object[path[0]], path[1:], value); remove {
		delete(object, path[0])
	}
	return object
}

// Steps lists the ways on from a value, in order.
func Steps(value any) (steps []string) {
	switch holder := value.(type) {
	case Object:
		return slices.Sorted(maps.Keys(holder))
	case []any:
		for i := range holder {
			steps = append(steps, Index(i))
		}
	}
	return steps
}

// Text is a value's JSON, which is the same for equal values.
func Text(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // What came from JSON goes back.
	return strings.TrimSuffix(text.String(), "\n")
}
