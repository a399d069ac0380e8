package yamlfile

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Value is what kubectl would send, in the types of an unstructured object: maps, lists, string, bool, int64, float64 and nil.
func (n *Node) Value() any {
	switch n.Kind {
	case Scalar:
		value := n.scalar()
		if number, ok := value.(float64); ok && number == math.Trunc(number) {
			// JSON has no way to tell 2.0 from 2, so the apiserver gives back 2, and the two must compare equal.
			if whole, err := strconv.ParseInt(strconv.FormatFloat(number, 'f', -1, 64), 10, 64); err == nil {
				return whole
			}
		}
		return value
	case List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Value()
		}
		return items
	case Map:
		entries := make(map[string]any, len(n.Entries))
		for _, entry := range n.Entries {
			entries[entry.Name()] = entry.Value.Value()
		}
		return entries
	default:
		return nil
	}
}

// Name is the entry's key in Value. kubectl reads a key like any scalar and spells it again, so y is "true" and 010 is "8".
func (e Entry) Name() string {
	switch key := e.Key.scalar().(type) {
	case string:
		return key
	case float64:
		return strconv.FormatFloat(key, 'g', -1, 32)
	default:
		return fmt.Sprint(key)
	}
}

var decimal = regexp.MustCompile(`^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$`)

// scalar follows resolve in go.yaml.in/yaml/v2, which kubectl and Helm read with. What JSON cannot hold, such as .inf, stays text.
func (n *Node) scalar() any {
	if n.Quoted || n.Text == "" {
		return n.Text
	}
	if truth, ok := parseBool(n.Text); ok {
		return truth
	}
	if n.Text[0] == '.' {
		if number, err := strconv.ParseFloat(n.Text, 64); err == nil {
			return number
		}
	}
	if strings.IndexByte("0123456789+-", n.Text[0]) < 0 {
		return n.Text
	}
	digits := strings.ReplaceAll(n.Text, "_", "")
	if whole, err := strconv.ParseInt(digits, 0, 64); err == nil && n.Tag == "!!float" {
		return float64(whole)
	} else if err == nil {
		return whole
	}
	if whole, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return float64(whole)
	}
	if number, err := strconv.ParseFloat(digits, 64); err == nil && decimal.MatchString(digits) {
		return number
	}
	return n.Text
}

// parseBool knows the spellings of YAML 1.1, as kubectl does.
func parseBool(text string) (truth, ok bool) {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}
