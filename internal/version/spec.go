package version

import (
	"fmt"
	"strings"
)

// Spec is a version as users write it. Exactly one of its fields is set.
type Spec struct {
	// Version is a release or a minor.
	Version Version
	// Channel is "stable" or "ci/latest".
	Channel string
	// Folder holds the user's own build.
	Folder string
}

// ParseSpec reads a version, a channel, or a folder that starts with ./, ../ or /.
func ParseSpec(text string) (Spec, error) {
	switch {
	case text == "stable", text == "ci/latest":
		return Spec{Channel: text}, nil
	case strings.HasPrefix(text, "./"), strings.HasPrefix(text, "../"), strings.HasPrefix(text, "/"):
		return Spec{Folder: text}, nil
	}
	v, err := Parse(text)
	if err != nil {
		return Spec{}, fmt.Errorf("%q is not a version: write 1.34.3, 1.34, stable, ci/latest, or a folder that starts with ./, ../ or /", text)
	}
	return Spec{Version: v}, nil
}
