package tree

import (
	"reflect"
	"slices"
)

// Change is a place at which two values differ. Was or Is is nil where one has nothing.
type Change struct {
	Path    Path
	Was, Is any
}

// Diff returns the highest places at which two values differ. Lists are compared item by item.
func Diff(was, is any) []Change { return diff(nil, was, is) }

func diff(path Path, was, is any) (changes []Change) {
	if reflect.DeepEqual(was, is) {
		return nil
	}
	if !branches(was) || reflect.TypeOf(was) != reflect.TypeOf(is) {
		return []Change{{path, was, is}}
	}
	steps := Steps(was)
	for _, step := range Steps(is) {
		if !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	for _, step := range steps {
		changes = append(changes, diff(path.To(step), Get(was, Path{step}), Get(is, Path{step}))...)
	}
	return changes
}

// Missing lists the parts of a request that one answer has and another lacks, or has replaced.
func Missing(request, with, without Object) (lost []Path) {
	for _, change := range Diff(with, without) {
		asked := Get(request, change.Path)
		// An answer may have something of its own in the place of what was asked for.
		parts := Steps(asked)
		granted := len(parts) == 0 || slices.ContainsFunc(parts, func(step string) bool { return Has(change.Was, Path{step}) })
		if asked != nil && (change.Is == nil && granted || reflect.DeepEqual(asked, change.Was)) {
			lost = append(lost, change.Path)
		}
	}
	return lost
}

func branches(value any) bool {
	switch value.(type) {
	case Object, []any:
		return true
	}
	return false
}

// Hollow reports whether a value holds no text, number or boolean at any depth.
func Hollow(value any) bool {
	return value == nil || branches(value) && !slices.ContainsFunc(Steps(value), func(step string) bool {
		return !Hollow(Get(value, Path{step}))
	})
}

// Merge returns an object that holds all of two others, with lists joined item by item. It is false if they disagree anywhere.
func Merge(a, b Object) (Object, bool) {
	for _, change := range Diff(a, b) {
		if change.Was != nil && change.Is != nil {
			return nil, false
		}
	}
	return Overlay(a, b), true
}

// Overlay is Merge in which the second wins.
func Overlay(a, b Object) Object {
	for _, change := range Diff(a, b) {
		if change.Is != nil {
			a = Set(a, change.Path, change.Is)
		}
	}
	return a
}

// Shrink removes from an object every part that it can do without, for as long as it still serves.
func Shrink(object Object, serves func(Object) bool) Object {
	for before := ""; before != Text(object); {
		before = Text(object)
		object = shrink(object, nil, serves)
	}
	return object
}

func shrink(object Object, path Path, serves func(Object) bool) Object {
	for _, step := range slices.Backward(Steps(Get(object, path))) {
		if smaller := Set(object, path.To(step), nil); serves(smaller) {
			object = smaller
		} else {
			object = shrink(object, path.To(step), serves)
		}
	}
	return object
}
