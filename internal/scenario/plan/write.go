package plan

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// Write prints the plan for people: each step, what it moves in which order, and where it leaves the skew policy.
// It shows no key.
func (p *Plan) Write(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s%s: %s\n\n", p.Scenario.Name, phrase.Optional("/", p.Scenario.Origin.Variant), strings.Join(p.Versions(), " → "))
	var breaching []int
	for _, step := range p.Steps {
		fmt.Fprintf(&out, "%3d. %s", step.Number, step.Title)
		if step.ID != "" {
			fmt.Fprintf(&out, " (id: %s)", step.ID)
		}
		out.WriteString("\n")
		for _, line := range p.details(step) {
			fmt.Fprintf(&out, "       %s\n", line)
		}
		for _, breach := range step.Skew {
			fmt.Fprintf(&out, "     ! outside the skew policy: %s\n", breach)
			breaching = append(breaching, step.Number)
		}
	}
	switch {
	case p.UpstreamSupported:
		out.WriteString("\nThe path is within the skew policy, and upstream supports it.\n")
	case p.WithinSkew:
		out.WriteString("\nThe path is within the skew policy, but upstream does not support it: a control plane goes back to " +
			"an earlier minor.\n")
	default:
		fmt.Fprintf(&out, "\nThe path leaves the skew policy at %s, so upstream does not support it. It can still be run.\n",
			counted("step", breaching))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (p *Plan) details(step Step) []string {
	var lines []string
	if step.Number == 1 {
		lines = append(settingLines(p.Scenario.Cluster.Settings), phrase.Optional("etcd: ", p.Spec.Etcd.Version))
		lines = append(lines, phrase.Optional("binaries: ", p.Spec.Release.Dir))
		for _, group := range p.Spec.NodeGroups {
			lines = append(lines, groupLine(group))
		}
	} else {
		if move := cmp.Or(step.Upgrade, step.Downgrade); move != nil {
			lines = settingLines(move.Settings)
		}
		lines = append(lines, changeLines(p.Steps[step.Number-2].After, step.Changes)...)
	}
	if step.Group.Name != "" {
		lines = append(lines, groupLine(step.Group))
	}
	if step.ExpectRefusal != "" {
		lines = append(lines, fmt.Sprintf("must be refused with %q", step.ExpectRefusal))
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func groupLine(group clusters.NodeGroup) string {
	nodes := fmt.Sprintf("%d nodes", group.Count)
	if group.Count == 1 {
		nodes = "1 node"
	}
	return fmt.Sprintf("%s: %s at %s%s", group.Name, nodes, group.Release.Version, phrase.Optional(" in ", strings.Join(group.Zones, ", ")))
}

// changeLines gives one line to each run of members that make the same move.
func changeLines(before State, changes []clusters.Instance) []string {
	describe := func(instance clusters.Instance) string {
		return instance.Release.Version + phrase.Optional(" from ", instance.Release.Dir) + emulating(instance.Settings)
	}
	var places, moves []string
	for i, change := range changes {
		from, to := describe(*before.at(change.Place)), describe(change)
		move := from + " → " + to
		if from == to {
			move = "restarts at " + to
		}
		last := len(moves) - 1
		if i > 0 && moves[last] == move && changes[i-1].Component == change.Component && changes[i-1].Member > 0 && change.Member > 0 {
			places[last] += fmt.Sprintf(", %d", change.Member)
			continue
		}
		places, moves = append(places, change.String()), append(moves, move)
	}
	width := 0
	for _, place := range places {
		width = max(width, len(place))
	}
	for i, place := range places {
		moves[i] = fmt.Sprintf("%-*s  %s", width, place, moves[i])
	}
	return moves
}

// settingLines shows the settings that are given. Emulation is shown with the versions.
func settingLines(s scenario.Settings) []string {
	var lines []string
	add := func(key string, given bool, text string) {
		if given {
			lines = append(lines, key+": "+cmp.Or(text, "none"))
		}
	}
	add("featureGates", s.FeatureGates.Given, pairs(s.FeatureGates.Value))
	add("runtimeConfig", s.RuntimeConfig.Given, pairs(s.RuntimeConfig.Value))
	var flags []string
	for _, component := range slices.Sorted(maps.Keys(s.ExtraArgs.Value)) {
		flags = append(flags, phrase.Optional(component+" ", pairs(s.ExtraArgs.Value[component])))
	}
	add("extraArgs", s.ExtraArgs.Given, phrase.Join("; ", flags...))
	encryption := s.Encryption.Value
	add("encryption", s.Encryption.Given, phrase.Join(" ", strings.Join(encryption.Resources, ", "),
		phrase.Optional("by ", encryption.Provider), phrase.Optional("with keys ", strings.Join(encryption.Keys, ", "))))
	return lines
}

func pairs[V any](values map[string]V) string {
	var texts []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		texts = append(texts, fmt.Sprintf("%s=%v", key, values[key]))
	}
	return strings.Join(texts, ", ")
}
