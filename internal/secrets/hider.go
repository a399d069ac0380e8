package secrets

import (
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Mask stands where something was hidden.
const Mask = "(hidden)"

// shortest is the length below which a value would match too much that is no secret.
const shortest = 4

// selfEvident finds what is secret by its form: a key in PEM or the tail of one, the same in base64 as kubeconfigs have it, and a web token.
var selfEvident = regexp.MustCompile(`(?s:-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$))|` +
	`(?:[\w+/]+=*\s+)+-----END [A-Z ]*PRIVATE KEY-----|LS0tLS1CRUdJTi[\w+/]+=*|` + webToken)

// Hider takes the values that it has learnt out of texts. The zero value hides only keys and tokens.
// It is not safe for concurrent use.
type Hider struct {
	forms map[string]bool
}

// Learn takes in the values of an object, if it is a Secret.
func (h *Hider) Learn(object *unstructured.Unstructured) {
	if object.GetAPIVersion() != "v1" || object.GetKind() != "Secret" {
		return
	}
	for _, section := range []string{"data", "stringData"} {
		values, _ := object.Object[section].(map[string]any)
		for key, value := range values {
			if isPublic(fmt.Sprint(object.Object["type"]), key) {
				continue
			}
			text := fmt.Sprint(value)
			h.LearnValue(text)
			if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
				h.LearnValue(string(decoded))
			}
		}
	}
}

// isPublic knows the keys that Kubernetes itself puts beside a token, whose values are everyday words.
func isPublic(secretType, key string) bool {
	switch corev1.SecretType(secretType) {
	case corev1.SecretTypeServiceAccountToken:
		return key != corev1.ServiceAccountTokenKey
	case corev1.SecretTypeBootstrapToken:
		return key != "token-secret"
	}
	return false
}

// LearnValue takes in a value, as it stands, quoted and in base64.
func (h *Hider) LearnValue(value string) {
	bare := strings.TrimSpace(value)
	if len(bare) < shortest || isKeyword(bare) {
		return
	}
	if h.forms == nil {
		h.forms = map[string]bool{}
	}
	quoted := strconv.Quote(bare)
	for _, form := range []string{bare, quoted[1 : len(quoted)-1], base64.StdEncoding.EncodeToString([]byte(value))} {
		h.forms[form] = true
	}
}

// Holds reports whether a text has one of the values that are too long to be there by chance, as "admin" would be.
func (h *Hider) Holds(text string) bool {
	const unmistakable = 7
	for form := range h.forms {
		if len(form) >= unmistakable && strings.Contains(text, form) {
			return true
		}
	}
	return false
}

// Hide returns a text with Mask in place of each secret.
func (h *Hider) Hide(text string) string {
	// Hiding a value first that is part of another would leave the rest of that one to be read.
	for _, form := range slices.SortedFunc(maps.Keys(h.forms), func(a, b string) int { return len(b) - len(a) }) {
		text = strings.ReplaceAll(text, form, Mask)
	}
	return selfEvident.ReplaceAllLiteralString(h.hideCut(text), Mask)
}

// hideCut covers the beginning of a value, at the end of a line that was cut short with an ellipsis.
func (h *Hider) hideCut(text string) string {
	const ellipsis = "…"
	if !strings.Contains(text, ellipsis) {
		return text
	}
	forms, lines := slices.Sorted(maps.Keys(h.forms)), strings.Split(text, "\n")
	for n, line := range lines {
		kept, cut := strings.CutSuffix(line, ellipsis)
		for i := 0; cut && i+shortest <= len(kept); i++ {
			if at, _ := slices.BinarySearch(forms, kept[i:]); at < len(forms) && strings.HasPrefix(forms[at], kept[i:]) {
				lines[n] = kept[:i] + Mask + ellipsis
				break
			}
		}
	}
	return strings.Join(lines, "\n")
}
