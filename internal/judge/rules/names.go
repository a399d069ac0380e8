package rules

import (
	"fmt"
	"net/netip"
	"path"
	"regexp"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var (
	uuid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// laterPart is any part of a name but the first, with the separator before it.
	laterPart = regexp.MustCompile(`[-.:][^-.:]+`)
	// Kubernetes and kustomize write hashes without vowels; others use hexadecimal or base32.
	hash = regexp.MustCompile(`^([b-df-hj-np-tv-z0-9]{5,}|[0-9a-f]{8,}|[a-z2-7]{26,})$`)
)

// stableName replaces the parts of a name that differ between two installs of the same thing with "*".
func stableName(object *evidence.Object) string {
	name := object.Name
	// See names.SimpleNameGenerator in k8s.io/apiserver.
	const longestBase, suffixLength = 58, 5
	base := object.GenerateName[:min(len(object.GenerateName), longestBase)]
	if base != "" && strings.HasPrefix(name, base) && len(name) == len(base)+suffixLength {
		name = base + "*"
	}
	return withoutHashes(name)
}

func withoutHashes(name string) string {
	return laterPart.ReplaceAllStringFunc(uuid.ReplaceAllString(name, "*"), func(found string) string {
		// A word such as "https" has no vowel either, but a hash that short is always a generated suffix.
		if part := found[1:]; hash.MatchString(part) && (len(part) > 6 || strings.ContainsAny(part, "0123456789")) {
			return found[:1] + "*"
		}
		return found
	})
}

// generatedSuffix is what an apiserver adds to a generateName, in the letters of k8s.io/apimachinery/pkg/util/rand.
var generatedSuffix = regexp.MustCompile(`-[bcdfghjklmnpqrstvwxz2456789]{5}$`)

// Identity names an object of a finding in a way that is the same in every run.
func Identity(object reports.Object) string {
	stable := func(name string) string { return withoutHashes(generatedSuffix.ReplaceAllString(name, "-*")) }
	// An IPAddress is named after the address that a Service happened to get.
	if _, err := netip.ParseAddr(object.Name); err == nil && object.Kind == "IPAddress" {
		object.Name = "*"
	}
	group, _ := path.Split(object.APIVersion)
	return fmt.Sprintf("%s%s %s/%s", group, object.Kind, stable(object.Namespace), stable(object.Name))
}

// stableID is an identity that is the same in every install.
func stableID(object *evidence.Object) evidence.ID {
	id := object.ID
	id.Name = stableName(object)
	return id
}
