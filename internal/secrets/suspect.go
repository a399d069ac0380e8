// Package secrets keeps keys, tokens and the values of Secrets out of what is published.
package secrets

import (
	"regexp"
	"slices"
	"strings"
)

const (
	credential = `(?:password|passwd|passphrase|token|secret|credentials?|(?:api|access|secret|private)[-_]?key)`
	// assigned ends a key and begins its value, in YAML, JSON or a shell.
	assigned = `["']?[ \t]*[:=][ \t]*["']?`
	webToken = `eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]*`
)

var (
	secretKind = regexp.MustCompile(`\bkind` + assigned + `Secret\b`)
	// secretContent is a Secret's own data, or that of a patch to one.
	secretContent = regexp.MustCompile(`\b(?:data|merge)["']?\s*:`)
	signs         = []*regexp.Regexp{
		regexp.MustCompile(`\bstringData\b|\bsecretGenerator\b|PRIVATE KEY|key-data|\bBearer \S|` + webToken),
		regexp.MustCompile(`\b(?:create|patch)\W+secrets?\b`),
		regexp.MustCompile(`(?i)--[\w-]*` + credential + `[\s,"']+[^\s,"'-]`),
		regexp.MustCompile(`(?i)\bname` + assigned + `\w*` + credential + `\w*["']?,?\s+["']?value["']?\s*:`),
		regexp.MustCompile(`://[^/\s:]+:[^/\s@]+@`),
	}
	namedValue = regexp.MustCompile(`(?i)` + credential + assigned + `([^\s"'{\[#,}\]]+)`)
)

// Suspected reports whether a file or a command may hold a key, a token or a Secret's value. It errs towards yes.
// Naming a Secret, as a pod or a role does, is no sign of one.
func Suspected(text string) bool {
	return secretKind.MatchString(text) && secretContent.MatchString(text) ||
		slices.ContainsFunc(signs, func(sign *regexp.Regexp) bool { return sign.MatchString(text) }) ||
		slices.ContainsFunc(namedValue.FindAllStringSubmatch(text, -1), func(found []string) bool { return !isKeyword(found[1]) })
}

func isKeyword(value string) bool {
	return slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value))
}
