// Package version parses and orders the versions of Kubernetes and etcd.
package version

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	utilversion "k8s.io/apimachinery/pkg/util/version"
)

// AnyPatch is the Patch of a version that names only a minor, such as 1.34.
const AnyPatch = -1

// Version is a release, or a whole minor when Patch is AnyPatch.
type Version struct {
	Major, Minor, Patch int
	// Suffix is the pre-release and build part with its sign, such as "-alpha.1.7+4f2c".
	Suffix string
}

var pattern = regexp.MustCompile(`^v?(0|[1-9]\d{0,3})\.(0|[1-9]\d{0,3})(?:\.(0|[1-9]\d{0,3})([-+][0-9A-Za-z.+-]+)?)?$`)

// Parse reads 1.34, 1.34.3 or v1.35.0-rc.1.
func Parse(text string) (Version, error) {
	parts := pattern.FindStringSubmatch(text)
	if parts == nil {
		return Version{}, fmt.Errorf("%q is not a version such as 1.34 or 1.34.3", text)
	}
	number := func(digits string) int {
		n, err := strconv.Atoi(digits)
		if err != nil {
			return AnyPatch
		}
		return n
	}
	return Version{number(parts[1]), number(parts[2]), number(parts[3]), parts[4]}, nil
}

// MustParse is Parse for constants, and for versions that were already resolved.
func MustParse(text string) Version {
	v, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return v
}

// String spells the version without a leading v.
func (v Version) String() string {
	if v.Patch == AnyPatch {
		return fmt.Sprintf("%d.%d", v.Major, v.Minor)
	}
	return fmt.Sprintf("%d.%d.%d%s", v.Major, v.Minor, v.Patch, v.Suffix)
}

// Series drops the patch: 1.34.3 becomes 1.34.
func (v Version) Series() Version {
	return Version{Major: v.Major, Minor: v.Minor, Patch: AnyPatch}
}

// AtLeast reports whether v belongs to the given minor or a later one.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || v.Major == major && v.Minor >= minor
}

// Compare orders versions as semantic versioning does. A bare minor comes before its patches.
func (v Version) Compare(other Version) int {
	byNumber := cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor), cmp.Compare(v.Patch, other.Patch))
	if byNumber != 0 || v.Suffix == other.Suffix {
		return byNumber
	}
	if semantic, err := utilversion.ParseSemantic(v.String()); err == nil {
		if order, err := semantic.Compare(other.String()); err == nil {
			return order
		}
	}
	return cmp.Compare(v.Suffix, other.Suffix)
}

// EtcdFor returns the etcd minor that kubeadm pairs with a Kubernetes version, as DefaultEtcdVersion in
// its cmd/kubeadm/app/constants says. Releases after 1.37 get the newest minor known.
func EtcdFor(kubernetes Version) Version {
	switch {
	case kubernetes.AtLeast(1, 37):
		return MustParse("3.7")
	case kubernetes.AtLeast(1, 34):
		return MustParse("3.6")
	default:
		return MustParse("3.5")
	}
}
