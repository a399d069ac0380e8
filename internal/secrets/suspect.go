// Package secrets keeps keys, tokens and the values of Secrets out of what is published.
package secrets

import (
	"slices"
	"strings"
)

const webToken = `eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]*`

func isKeyword(value string) bool {
	return slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value))
}
