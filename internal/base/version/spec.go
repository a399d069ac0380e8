package version

import (
	"cmp"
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

// String spells it as users do.
func (s Spec) String() string { return cmp.Or(s.Folder, s.Channel, s.Version.String()) }

// oldest is the first minor of Kubernetes that Switchback can drive.
var oldest = MustParse("1.24")

// Drivable refuses a version of Kubernetes that is too old.
func Drivable(v Version) error {
	if v.Compare(oldest) >= 0 {
		return nil
	}
	// A tool that reads YAML makes 1.3 of 1.30.
	remedy := fmt.Sprintf("use %s or later", oldest)
	if v.Major == 1 && v.Minor >= 3 && v.Minor <= 9 && v.Patch == AnyPatch {
		remedy += fmt.Sprintf(` (try "%s0")`, v)
	}
	return fmt.Errorf("version %s is too old: %s", v, remedy)
}

// ParseKubernetes is ParseSpec, for a version of Kubernetes that is Drivable.
func ParseKubernetes(text string) (Spec, error) {
	spec, err := ParseSpec(text)
	if err == nil && spec.Channel+spec.Folder == "" {
		err = Drivable(spec.Version)
	}
	return spec, err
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
