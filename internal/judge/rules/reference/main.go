// Command reference writes docs/rules.md from the rules themselves.
package main

//go:generate go run .

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/switchback-k8s/switchback/internal/judge/rules"
)

// file is relative to this folder, where go generate and go test both run.
const file = "../../../../docs/rules.md"

const introduction = `<!-- Generated from internal/judge/rules by "make generate". Do not edit. -->

# Rules

Every finding names one rule. Rules are judged in every run, whatever the scenario says, and
` + "`switchback explain RULE`" + ` prints the same text as this page.
An error makes the [verdict](results.md#verdicts) fail, a warning makes it warn, and a note leaves it as it is.
An object is *wanted* when the scenario applied it and has not withdrawn it.

| Rule | Severity | Means |
| --- | --- | --- |
`

func main() {
	if err := os.WriteFile(file, []byte(page(rules.All())), 0o644); err != nil {
		log.Fatal(err)
	}
}

func page(all []rules.Rule) string {
	var table, sections strings.Builder
	for _, rule := range all {
		anchor := strings.ReplaceAll(rule.Name, "/", "")
		fmt.Fprintf(&table, "| [`%s`](#%s) | %s | %s |\n", rule.Name, anchor, rule.Severity, rule.Summary)
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n\n**Remedy:** %s\n", rule.Name, strings.Join(rule.Paragraphs(), "\n\n"), rule.Remedy)
	}
	return introduction + table.String() + sections.String()
}
