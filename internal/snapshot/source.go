// Package snapshot reads the keys of an etcd that is not Switchback's own: from a file, or from a live one. It writes to neither.
package snapshot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/kube/census"
)

// Pair is a key and its latest value. The bytes are valid only while it is visited, and must not be changed.
type Pair struct {
	Key, Value []byte
	// Expires is whether etcd would drop it by itself.
	Expires bool
}

// Source is a file or a live etcd.
type Source interface {
	fmt.Stringer
	// Scan visits, once and in any order, each key that begins with root. It returns the revision that it read.
	Scan(ctx context.Context, root string, visit func(Pair)) (int64, error)
	// ScanKeys visits keys, without their values, until visit returns false. They may include deleted ones.
	ScanKeys(ctx context.Context, root string, visit func(key []byte) bool) error
}

// InputError is a file or an etcd that is not what it should be, as opposed to one that could not be read.
type InputError struct{ error }

// Refuse makes an InputError.
func Refuse(format string, args ...any) error { return InputError{fmt.Errorf(format, args...)} }

// IsInputError reports whether the user's input is to blame.
func IsInputError(err error) bool { return errors.As(err, new(InputError)) }

// wellKnownKeys are keys, without their prefix, that an apiserver makes as it first starts.
var wellKnownKeys = []string{"/namespaces/kube-system", "/namespaces/default"}

// FindPrefix returns the prefix of a cluster's keys: the given one, else /registry, else the only one that there is.
func FindPrefix(ctx context.Context, source Source, given string) (census.Prefix, error) {
	prefix, used := census.Prefix(given), false
	if given != "" {
		prefix = census.Prefix(path.Join("/", given)) // As an apiserver normalizes it.
	}
	if err := source.ScanKeys(ctx, prefix.Root(), func([]byte) bool { used = true; return false }); err != nil || used {
		return census.Prefix(path.Clean(prefix.Root())), err
	}
	var found []string
	seen, keys := map[string]bool{}, 0
	err := source.ScanKeys(ctx, "", func(key []byte) bool {
		keys++
		for _, suffix := range wellKnownKeys {
			before, ok := bytes.CutSuffix(key, []byte(suffix))
			// Below a known prefix, it is a custom resource with a similar name, not another cluster.
			isBelow := func(prefix string) bool { return bytes.HasPrefix(before, []byte(prefix+"/")) }
			if ok && !seen[string(before)] && !slices.ContainsFunc(found, isBelow) {
				seen[string(before)], found = true, append(found, path.Join("/", string(before)))
			}
		}
		return true
	})
	switch {
	case err != nil:
		return "", err
	case keys == 0:
		return "", Refuse("%s holds no keys: nothing has used this etcd", source)
	case len(found) == 0:
		return "", Refuse("%s holds etcd data, but none of Kubernetes under %s or any other prefix", source, prefix.Root())
	case given != "":
		return "", Refuse("%s holds nothing under %s: give the prefix %s", source, prefix.Root(), strings.Join(found, " or "))
	case len(found) > 1:
		return "", Refuse("%s holds several clusters: give the prefix %s", source, strings.Join(found, " or "))
	}
	return census.Prefix(found[0]), nil
}
