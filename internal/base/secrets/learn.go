package secrets

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
)

var (
	// freeText are the fields of built-in kinds whose content is up to the user. All others hold names and enumerations.
	freeText = []string{
		"annotations", "binaryData", "data", "options", "parameters", "repository", "stringData", "url", "value",
		"volumeAttributes",
	}
	// commandLines mix values with the names of programs and flags.
	commandLines = []string{"args", "command", "path"}
	// kubernetesManagers only write what they derive from other objects.
	kubernetesManagers = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubeadm", "kubelet"}
)

// Learn takes in an object: all of its values if it is a custom resource, and those of its free-text fields otherwise.
func (h *Hider) Learn(object *unstructured.Unstructured) {
	gvk := object.GroupVersionKind()
	if gvk.Group == "" && gvk.Kind == "Secret" {
		h.LearnSecret(object)
	}
	h.Allow(gvk.Kind, gvk.Group, gvk.Version, object.GetAPIVersion(), object.GetName(), object.GetNamespace())
	if group, _, _ := unstructured.NestedString(object.Object, "spec", "group"); gvk.Kind == "CustomResourceDefinition" {
		h.Allow(group)
		h.allowEnums(object.Object["spec"])
	}
	if gvk.Kind == "CustomResourceDefinition" || isDerived(object) {
		return
	}
	builtIn := scheme.Scheme.IsGroupRegistered(gvk.Group) || gvk.Group == "apiregistration.k8s.io"
	for key, value := range object.Object {
		switch {
		case key == "status", key == "apiVersion", key == "kind":
		case builtIn, key == "metadata":
			h.learnField(key, value)
		default:
			h.LearnValue(value)
		}
	}
}

// allowEnums declares public the values that a CRD lists, which are its API's vocabulary.
func (h *Hider) allowEnums(schema any) {
	switch schema := schema.(type) {
	case map[string]any:
		if values, listed := schema["enum"].([]any); listed {
			h.walk(values, func(value string) { h.Allow(value) })
		}
		for _, inner := range schema {
			h.allowEnums(inner)
		}
	case []any:
		for _, item := range schema {
			h.allowEnums(item)
		}
	}
}

func isDerived(object *unstructured.Unstructured) bool {
	metadata, _ := object.Object["metadata"].(map[string]any)
	managers, _ := metadata["managedFields"].([]any)
	for _, entry := range managers {
		fields, _ := entry.(map[string]any)
		manager, _ := fields["manager"].(string)
		if subresource, _ := fields["subresource"].(string); subresource == "" && !slices.Contains(kubernetesManagers, manager) {
			return false
		}
	}
	return len(managers) > 0
}

// learnField takes in a field of a built-in type.
func (h *Hider) learnField(key string, value any) {
	switch {
	case key == "managedFields":
	case slices.Contains(freeText, key):
		h.LearnValue(value)
	case slices.Contains(commandLines, key):
		h.walk(value, h.LearnText)
	default:
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				h.Allow(key)
				h.learnField(key, inner)
			}
		case []any:
			for _, item := range value {
				h.learnField(key, item)
			}
		case string:
			h.Allow(value)
		}
	}
}

// LearnSecret takes in the values of a Secret, which are hidden even where they equal a name.
func (h *Hider) LearnSecret(secret *unstructured.Unstructured) {
	for _, section := range []string{"data", "stringData"} {
		values, _ := secret.Object[section].(map[string]any)
		for key, value := range values {
			if isPublic(fmt.Sprint(secret.Object["type"]), key) {
				h.walk(value, func(text string) { h.Allow(text) })
				continue
			}
			text, isText := value.(string)
			if !isText {
				text = spell(value)
			}
			h.learn(text, true)
			if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && utf8.Valid(decoded) {
				h.learn(string(decoded), true)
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

// LearnValue takes in every value of some decoded JSON or YAML.
func (h *Hider) LearnValue(value any) {
	h.walk(value, func(text string) { h.learn(text, false) })
}

// walk visits each string, and each number that is too long for a port or a count. Keys are public.
func (h *Hider) walk(value any, visit func(string)) {
	const longestCount = 5
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			h.Allow(key)
			h.walk(inner, visit)
		}
	case []any:
		for _, item := range value {
			h.walk(item, visit)
		}
	case string:
		visit(value)
	default:
		if text := spell(value); len(text) > longestCount {
			visit(text)
		}
	}
}

func spell(value any) string {
	text, _ := json.Marshal(value) // What came from JSON goes back.
	return string(text)
}

// learn takes in a value whole, line by line, and with the values inside it, since a program may print any of them.
func (h *Hider) learn(value string, secret bool) {
	if !h.add(value, secret) || blob.MatchString(value) {
		return
	}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= unmistakable {
			h.add(line, secret)
		}
	}
	h.LearnText(value)
}

var (
	// blob is encoded data, which has no parts.
	blob = regexp.MustCompile(`^[A-Za-z0-9+/]{100,}=*$`)
	// assigned finds a value after =, in a URL's user information, after a key and its colon, and in an XML element.
	assigned = regexp.MustCompile(`(?m)=[ \t]*["']([^"'\n]+)["']|=[ \t]*([^\s"';]+)|:([^\s"'@/:]+)@|` +
		`:[ \t]*["']([^"'\n]+)["']|\w:[ \t]+([^\s"']+)[ \t\r]*$|>([^<>\n]+)</`)
	// userInfo finds a URL's user and password. A password may hold anything but a leading port, as in host:8080/app@1.0.
	userInfo  = regexp.MustCompile(`://([^\s"'@/:]*)(?::([^\s"'/]*|\d*[^\s"'\d/][^\s"'@]*))?@`)
	longToken = regexp.MustCompile(`[^\s"']{6,}`)
	longWord  = regexp.MustCompile(`[A-Za-z0-9]{6,}`)
	// plainWord is a word of prose or an identifier, such as refused, imagePullPolicy or KUBECONFIG.
	plainWord = regexp.MustCompile(`^(?:[a-z]*(?:[A-Z][a-z]+)*|[A-Z]+)$`)
)

// LearnText takes in the values within a script, a command's argument or a configuration file:
// whatever is assigned to a name, and every word that is no plain one.
func (h *Hider) LearnText(text string) {
	for _, groups := range assigned.FindAllStringSubmatch(text, -1) {
		value := strings.Join(groups[1:], "")
		h.add(value, false)
		h.LearnText(value)
	}
	for _, groups := range userInfo.FindAllStringSubmatch(text, -1) {
		credential := groups[2]
		if credential == "" || credential == "x-oauth-basic" { // Then the user is a token.
			credential = groups[1]
		}
		decoded, _ := url.PathUnescape(credential) // One that is malformed has no other spelling.
		h.add(credential, false)
		h.add(decoded, false)
	}
	for _, token := range longToken.FindAllString(text, -1) {
		if strings.ContainsAny(token, "!#%&*+?@^~") {
			h.add(token, false)
		}
	}
	for _, word := range longWord.FindAllString(text, -1) {
		if !plainWord.MatchString(word) {
			h.add(word, false)
		}
	}
}

// Allow declares names public, so that they are not hidden for being some other field's value too.
func (h *Hider) Allow(names ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.public == nil {
		h.public = map[string]bool{}
	}
	for _, name := range names {
		if len(name) >= shortest && !h.public[name] {
			h.public[name], h.index = true, nil
		}
	}
}

// add reports whether the value was new.
func (h *Hider) add(value string, secret bool) bool {
	value = strings.TrimSpace(value)
	if len(value) < shortest || slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value)) {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.private == nil {
		h.private = map[string]bool{}
	}
	if was, known := h.private[value]; known && (was || !secret) {
		return false
	}
	for _, form := range spellings(value) {
		h.private[form] = h.private[form] || secret
	}
	h.index = nil
	return true
}

// spellings returns a value as it stands, and as Go, JSON, YAML and URLs escape it. JSON is often quoted once more,
// as in the annotation in which kubectl keeps what it applied.
func spellings(value string) []string {
	inside := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	forms := []string{value, strings.ReplaceAll(value, "'", "''"), url.QueryEscape(value), url.PathEscape(value)}
	for _, once := range []string{inside(strconv.Quote(value)), inside(spell(value))} {
		forms = append(forms, once, inside(strconv.Quote(once)), inside(spell(once)))
	}
	return forms
}
