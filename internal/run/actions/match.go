package actions

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// mismatch describes the first way in which actual lacks what pattern has, or returns "".
// A map may have more keys, and a list more items in any order; an empty list matches only an empty one.
// Null matches only a missing field. The API omits zero values, so a missing field also matches those.
func mismatch(path string, pattern, actual any, secret bool) string {
	switch pattern := pattern.(type) {
	case map[string]any:
		fields, isMap := actual.(map[string]any)
		if !isMap && (actual != nil || len(pattern) == 0) {
			return differs(path, pattern, actual, secret)
		}
		for _, key := range slices.Sorted(maps.Keys(pattern)) {
			if difference := mismatch(path+"."+key, pattern[key], fields[key], secret); difference != "" {
				return difference
			}
		}
		return ""
	case []any:
		return listMismatch(path, pattern, actual, secret)
	}
	omitted := actual == nil && slices.Contains([]string{`0`, `false`, `""`}, spell(pattern))
	if spell(pattern) == spell(actual) || omitted {
		return ""
	}
	return differs(path, pattern, actual, secret)
}

func listMismatch(path string, pattern []any, actual any, secret bool) string {
	items, isList := actual.([]any)
	if actual != nil && !isList || len(pattern) == 0 && len(items) > 0 {
		return differs(path, pattern, actual, secret)
	}
	for _, want := range pattern {
		if slices.ContainsFunc(items, func(item any) bool { return mismatch("", want, item, secret) == "" }) {
			continue
		}
		if len(items) == 1 {
			return mismatch(path+"[0]", want, items[0], secret)
		}
		return fmt.Sprintf("%s has no item like %s", strings.TrimPrefix(path, "."), show(want, secret))
	}
	return ""
}

func differs(path string, pattern, actual any, secret bool) string {
	return fmt.Sprintf("%s is %s, not %s", strings.TrimPrefix(path, "."), show(actual, secret), show(pattern, secret))
}

func show(value any, secret bool) string {
	switch {
	case value == nil:
		return "missing"
	case secret:
		return "a hidden value"
	}
	return spell(value)
}

// spell also makes 1 and 1.0 equal.
func spell(value any) string {
	text, _ := json.Marshal(value) // What came from JSON goes back.
	return string(text)
}
