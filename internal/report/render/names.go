package render

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// names hands out texts that are safe as a file's name and as an anchor, each once.
type names map[string]bool

var unsafeInName = regexp.MustCompile(`[^a-z0-9.]+|\.\.+`)

func (taken names) add(text string) string {
	base := cmp.Or(strings.Trim(fmt.Sprintf("%.63s", unsafeInName.ReplaceAllString(strings.ToLower(text), "-")), "-."), "family")
	name := base
	for n := 2; taken[name]; n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

var unsafeInHeading = regexp.MustCompile(`[^\pL\pN _-]`)

// headingAnchor is the one that GitHub gives to a heading.
func headingAnchor(heading string) string {
	return strings.ReplaceAll(unsafeInHeading.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

var parentheses = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E")

// relativeLink leads to a path, whatever characters that has.
func relativeLink(path string) string { return parentheses.Replace((&url.URL{Path: path}).String()) }

// webLink is empty for anything but the address of a web page.
func webLink(text string) string {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return ""
	}
	return parentheses.Replace(address.String())
}

// IsWebLink reports whether a page would link to an address.
func IsWebLink(text string) bool { return webLink(text) != "" }

// capital begins a sentence. A publisher's title may begin with a program's name, which keeps its case.
func capital(text string) string {
	if strings.HasPrefix(text, "kube") || strings.HasPrefix(text, "etcd") || text == "" {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// plural is for the name of a kind.
func plural(kind string) string {
	switch {
	case kind == "" || strings.HasSuffix(kind, "ts"):
		return kind
	case strings.HasSuffix(kind, "s") || strings.HasSuffix(kind, "x") || strings.HasSuffix(kind, "ch"):
		return kind + "es"
	case strings.HasSuffix(kind, "y") && !strings.HasSuffix(kind, "ay") && !strings.HasSuffix(kind, "ey"):
		return strings.TrimSuffix(kind, "y") + "ies"
	}
	return kind + "s"
}

// series gives "a, b or c".
func series(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return fmt.Sprintf("%s %s %s", strings.Join(items[:len(items)-1], ", "), conjunction, items[len(items)-1])
}
