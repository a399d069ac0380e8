package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/internal/report/render"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Say what a rule means and what to do about it, or list the rules",
		Example: `  switchback explain
  switchback explain storage/unserved`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(rules.Names(), cobra.ShellCompDirectiveNoFileComp),
		RunE: action(func(_ context.Context, args []string) error {
			if len(args) == 0 {
				return a.listRules(rules.All())
			}
			return a.explain(args[0])
		}),
	}
}

// explain takes a rule's name, or that of its group, such as "storage".
func (a *app) explain(name string) error {
	var group []rules.Rule
	for _, rule := range rules.All() {
		if rule.Name == name {
			title := fmt.Sprintf("%s (%s): %s", rule.Name, rule.Severity, rule.Summary)
			paragraphs := append(rule.Paragraphs(), "Remedy: "+rule.Remedy)
			return render.Article(a.out, title, paragraphs, a.style)
		}
		if groupOf(rule) == strings.TrimSuffix(name, "/") {
			group = append(group, rule)
		}
	}
	if len(group) == 0 {
		return usagef("unknown rule %q%s\n'switchback explain' lists the rules.", name, suggest.Try(name, rules.Names()))
	}
	return a.listRules(group)
}

func (a *app) listRules(some []rules.Rule) error {
	var entries []render.Entry
	for _, rule := range some {
		entries = append(entries, render.Entry{Group: groupOf(rule), Name: rule.Name, Text: string(rule.Severity) + ": " + rule.Summary})
	}
	return render.Index(a.out, entries, a.style)
}

func groupOf(rule rules.Rule) string {
	group, _, _ := strings.Cut(rule.Name, "/")
	return group
}
