package local

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
)

var (
	// failedList is the one line that each failed attempt of an informer, or of an apiserver's watch cache, leaves in a log.
	failedList = regexp.MustCompile(`(?m)^.*(?:Failed to watch|unexpected ListAndWatch error).*failed to list \*\w+\.(\w+): (.*)$`)
	// finalAnswer is one that only other data, another binary or other flags would change.
	finalAnswer = regexp.MustCompile(`the server could not find the requested resource|no kind \S+ is registered for version \S+|` +
		`no matching prefix found|no matching key was found`)
)

// unlistable returns the kinds whose last few lists all got a final answer, with that answer.
func unlistable(log string) map[string]string {
	const attempts = 3
	inARow, answers := map[string]int{}, map[string]string{}
	for _, line := range failedList.FindAllStringSubmatch(log, -1) {
		kind, answer := line[1], strings.ReplaceAll(finalAnswer.FindString(line[2]), `\"`, `"`)
		if inARow[kind]++; answer == "" {
			inARow[kind] = 0
		}
		answers[kind] = answer
	}
	maps.DeleteFunc(answers, func(kind, _ string) bool { return inARow[kind] < attempts })
	return answers
}

// hopeless says why a component that is starting will never be ready, or returns "". A scheduler waits for all its informers, and an
// apiserver names those that it waits for. A controller-manager leads without them.
func (c *cluster) hopeless(ctx context.Context, ch *child) string {
	const lines = 2000
	if ch.Component != clusters.APIServer && ch.Component != clusters.Scheduler {
		return ""
	}
	answers := unlistable(ch.Tail(lines))
	if len(answers) > 0 && ch.Component == clusters.APIServer {
		awaited, _ := c.get(ctx, ch.Place, "/readyz/informer-sync")
		maps.DeleteFunc(answers, func(kind, _ string) bool { return !regexp.MustCompile(`\.` + kind + `\b`).MatchString(awaited) })
	}
	if len(answers) == 0 {
		return ""
	}
	kinds := slices.Sorted(maps.Keys(answers))
	return fmt.Sprintf("waits for a list of %s, which it cannot get: %s", strings.Join(kinds, ", "), answers[kinds[0]])
}
