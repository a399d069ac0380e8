package scenario

import (
	"reflect"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

// checkable is a type with rules that its tags cannot express. Its check runs once it is decoded, and also fills in defaults.
// Rules that depend on the state of the cluster at a step belong to the planner.
type checkable interface {
	check(c checker)
}

// checker reports the mistakes in one struct, given the node that it was decoded from.
type checker struct {
	*loader
	node   *yamlfile.Node
	target checkable
}

func (l *loader) runCheck(target any, node *yamlfile.Node) {
	if target, ok := target.(checkable); ok {
		target.check(checker{l, node, target})
	}
}

// has reports whether the key has a value other than null.
func (c checker) has(key string) bool { return c.node.Get(key).Given() }

// errorf reports a mistake at a key, or at the struct if the key is empty or absent.
func (c checker) errorf(key, format string, args ...any) {
	c.Mistakes.Addf(c.node.Locate(key), format, args...)
}

// hasUnknownKey reports whether a missing key is probably a misspelt one, which has been reported already.
func (c checker) hasUnknownKey() bool {
	fields := yamlfile.Fields(reflect.TypeOf(c.target).Elem())
	return slices.ContainsFunc(keys(c.node), func(key string) bool {
		return !slices.ContainsFunc(fields, func(field yamlfile.Field) bool { return field.Key == key })
	})
}

func (c checker) exactlyOne(choices ...string) {
	given := slices.DeleteFunc(slices.Clone(choices), func(key string) bool { return !c.has(key) })
	if len(given) > 1 {
		c.errorf(given[1], "%s do not go together: give each a step of its own", strings.Join(given, " and "))
	} else if len(given) == 0 && !c.hasUnknownKey() {
		c.errorf("", "the step needs one of %s", strings.Join(choices, ", "))
	}
}

func (c checker) onlyWith(needed string, dependents ...string) {
	for _, key := range dependents {
		if c.has(key) && !c.has(needed) {
			c.errorf(key, "%s goes only with %s", key, needed)
		}
	}
}

func (c checker) conflicts(key string, others ...string) {
	for _, other := range others {
		if c.has(key) && c.has(other) {
			c.errorf(other, "%s does not go with %s: remove one of them", other, key)
		}
	}
}

func (c checker) onlyTrue(key string) {
	if value := c.node.Get(key); value.Given() && value.Value() == false {
		c.Mistakes.Addf(value.Position, "%s can only be true: remove the step instead", key)
	}
}

func (c checker) notEmpty(lists ...string) {
	for _, key := range lists {
		if list := c.node.Get(key); list != nil && list.Kind == yamlfile.List && len(list.Items) == 0 {
			c.errorf(key, "%s is an empty list: give it an item", key)
		}
	}
}

// notBlank refuses a key with nothing after it, which is what a template makes of an unset variable. An explicit null is accepted.
func (c checker) notBlank(keys ...string) {
	for _, key := range keys {
		if value := c.node.Get(key); value != nil && value.Blank {
			c.errorf(key, "%s has no value: fill it in or remove it", key)
		}
	}
}

func (c checker) oneOf(format string, value *yamlfile.Node) {
	_, err := c.Formats[format](value)
	c.Mistakes.Add(value.Position, err)
}
