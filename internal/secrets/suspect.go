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
		regexp.MustCompile(`\bstringData\b|\bsecretGenerator\b|PRIVATE KEY|key-data|\bBearer [\w.~+/-]{16}|` + webToken),
		regexp.MustCompile(`\bpatch\W+secrets?\b|\bsecret\W+(?:generic|tls|docker-registry)\b|--from-literal|(?:-u|--user)\W+\w+:\S`),
		regexp.MustCompile(`\b[A-Z_]*(?:SECRET|PASS|TOKEN)[A-Z_]*=[^\s$"']`),
		regexp.MustCompile(`(?i)--[\w-]*` + credential + `[\s,"']+[^\s,"'-]`),
		regexp.MustCompile(`(?i)\bname` + assigned + `\w*(?:` + credential + `|_pass\b)\w*["']?,?\s+["']?value["']?\s*:`),
		regexp.MustCompile(`(?i)\bvalue["']?\s*:.*\s+["']?name` + assigned + `\w*` + credential),
		regexp.MustCompile(`://[^/\s:]+:[^/\s@]+@`),
	}
	namedValue = regexp.MustCompile(`(?i)([\w-]*` + credential + `)` + assigned + `([^\s"'{\[#,}\]]+)`)
	// reference is a key whose value is the name of a Secret.
	reference = regexp.MustCompile(`(?i)(?:existing\w*|pull|from|tls)[-_]?secret$`)
)

// Suspected reports whether a file or a command may hold a key, a token or a Secret's value. It errs towards yes.
// Naming a Secret, as a pod or a role does, is no sign of one.
func Suspected(text string) bool {
	return secretKind.MatchString(text) && secretContent.MatchString(text) ||
		slices.ContainsFunc(signs, func(sign *regexp.Regexp) bool { return sign.MatchString(text) }) ||
		slices.ContainsFunc(namedValue.FindAllStringSubmatch(text, -1), func(found []string) bool {
			key, value := found[1], found[2]
			return !isKeyword(value) && !strings.HasPrefix(value, "$(") && !reference.MatchString(key)
		})
}

func isKeyword(value string) bool {
	return slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value))
}
