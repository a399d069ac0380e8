package render

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"time"
)

// Each page holds its own style and script, so that it can be opened or sent alone.
var (
	//go:embed site/*.html
	templateFiles embed.FS
	//go:embed site/style.css
	pageStyle string
	// The script works out ages, since a page is read long after it is written, and searches lists.
	// Without it, the dates and the whole lists stand.
	//
	//go:embed site/script.js
	pageScript string
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":             func() template.CSS { return template.CSS(pageStyle) },
		"script":            func() template.JS { return template.JS(pageScript) },
		"contentPolicy":     contentPolicy,
		"date":              func(t time.Time) string { return t.UTC().Format(timeLayout) },
		"duration":          Duration,
		"optional":          optionalDuration,
		"conditions":        conditionGroups,
		"conditionsHeading": func() string { return conditionsHeading },
		"conditionsLead":    func() string { return conditionsLead },
		"rehearsalLead":     func() string { return rehearsalLead },
		"pointsLead":        func() string { return pointsLead },
		"capital":           capital,
		"count":             Count,
		"explained":         explained,
		"webLink":           webLink,
		"missingFields":     missingFields,
		"line":              Line,
		"lines":             func(text string) string { return strings.Join(Lines(text), "\n") },
	}).ParseFS(templateFiles, "site/*.html"))
})

// contentPolicy lets a page load nothing, and run no style or script but its own.
func contentPolicy() string {
	digest := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return fmt.Sprintf("default-src 'none'; img-src data:; style-src %s; script-src %s", digest(pageStyle), digest(pageScript))
}

// table is a table of texts whose first column names its rows.
type table struct {
	Label  string
	Header []string
	Rows   [][]string
}
