package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

func startTitle(spec clusters.Spec) string {
	text := "start " + spec.Release.Version + emulating(spec.Settings)
	if spec.Seed != nil {
		text += " on a copy of the snapshot"
	}
	if spec.ControlPlanes > 1 {
		text += fmt.Sprintf(" with %d members", spec.ControlPlanes)
	}
	return text
}

func emulating(settings clusters.Settings) string {
	return optional(" emulating ", settings.EmulatedVersion)
}

// moveTitle is given the settings that an apiserver gets from the move.
func moveTitle(move *scenario.Move, d direction, to clusters.Release, settings clusters.Settings) string {
	part := selectionTitle(move.Selection)
	if move.To != "" {
		return d.String() + optional(" ", part) + " to " + to.Version + emulating(settings)
	}
	text := "restart " + cmp.Or(part, "the control plane")
	switch {
	case move.EmulatedVersion.Given:
		return text + cmp.Or(emulating(settings), " without emulation")
	case move.FeatureGates.Given, move.RuntimeConfig.Given, move.ExtraArgs.Given, move.Encryption.Given:
		return text + " with new settings"
	}
	return text
}

// selectionTitle is empty for the whole cluster.
func selectionTitle(s scenario.Selection) string {
	components, members := slices.Clone(s.Components), counted("member", s.Members)
	if members == "" && len(s.NodeGroups) > 0 {
		components = slices.DeleteFunc(components, func(component string) bool { return component == string(clusters.Kubelet) })
	}
	text := joinGiven(" of ", strings.Join(components, ", "), members)
	return joinGiven(" and ", text, optional("kubelets of ", strings.Join(s.NodeGroups, ", ")))
}

// title describes a step that moves nothing of Kubernetes to another version.
func title(step Step, origin scenario.Origin) string {
	switch {
	case step.Apply != nil:
		return "apply " + manifestsTitle(step.Apply)
	case step.Delete != nil:
		return "delete " + manifestsTitle(step.Delete)
	case step.Patch != nil:
		object := step.Patch.Object
		return "patch " + objectTitle(object.Kind, object.Namespace, object.Name) + via(step.Patch.Via)
	case step.Assert != nil:
		objects := joinGiven(" and ", objectsTitle(step.Assert.Objects), optional("absence of ", objectsTitle(step.Assert.Absent)))
		return "assert " + objects + optional(" as ", step.Assert.User) + via(step.Assert.Via)
	case step.Exec != nil:
		return "exec " + commandTitle(step.Exec.Command, origin) + optional(" on ", step.Exec.Node)
	case step.Release != nil:
		return releaseTitle(step.Release)
	case step.Protect != nil:
		return "protect " + objectsTitle(step.Protect.Objects) + optional(" while nodes are at ", step.Protect.WhileNodesAt)
	case step.Lead != nil:
		return fmt.Sprintf("let member %d lead", step.Lead.Member)
	case step.Hold != nil:
		return "hold for " + step.Hold.For.String()
	case step.MigrateStorage != nil:
		return "migrate storage" + optional(" of ", shorten(strings.Join(step.MigrateStorage.Resources, ", ")))
	case step.Rewrite != nil:
		return "rewrite every object"
	case step.Etcd != nil:
		return etcdTitle(step.Etcd)
	case step.AddNodeGroup != nil:
		return fmt.Sprintf("add node group %s at %s", step.Group.Name, step.Group.Release.Version)
	case step.Cordon != nil:
		return "cordon node group " + step.Cordon.Name
	case step.Drain != nil:
		return "drain node group " + step.Drain.Name
	case step.ReplaceNodeGroup != nil:
		old := step.ReplaceNodeGroup
		return fmt.Sprintf("replace node group %s with %s at %s%s", old.Name, step.Group.Name, step.Group.Release.Version, optional(" by ", old.By))
	case step.RemoveNodeGroup != nil:
		return "remove node group " + step.RemoveNodeGroup.Name
	}
	return step.Verb()
}

// commandTitle leaves out the arguments of a user's command, since titles are published.
func commandTitle(command []string, origin scenario.Origin) string {
	if origin.Files != nil && len(origin.Overrides) == 0 {
		return shorten(strings.Join(command, " "))
	}
	shown := command[:1]
	if len(command) > 1 && slices.Contains([]string{"kubectl", "helm"}, command[0]) && !strings.HasPrefix(command[1], "-") {
		shown = command[:2] // A subcommand.
	}
	if len(shown) < len(command) {
		return shorten(strings.Join(shown, " ")) + " …"
	}
	return shorten(strings.Join(shown, " "))
}

func etcdTitle(etcd *scenario.Etcd) string {
	switch {
	case etcd.Cancel:
		return "cancel the etcd downgrade"
	case etcd.Snapshot != "":
		return "take etcd snapshot " + etcd.Snapshot
	case etcd.Restore != "":
		return "restore etcd snapshot " + etcd.Restore
	}
	text := "move etcd" + optional(" ", counted("member", etcd.Members)) + " to " + etcd.To
	if etcd.Prepare != nil && !*etcd.Prepare {
		text += " unprepared"
	}
	return text
}

func manifestsTitle(m *scenario.Manifests) string {
	return cmp.Or(optional("fixture ", m.Fixture), shorten(strings.Join(m.Files, ", ")), objectsTitle(m.Objects)) + optional(" as ", m.As) + via(m.Via)
}

func objectsTitle(objects []*unstructured.Unstructured) string {
	switch len(objects) {
	case 0:
		return ""
	case 1:
		return objectTitle(objects[0].GetKind(), objects[0].GetNamespace(), objects[0].GetName())
	}
	return fmt.Sprintf("%d objects", len(objects))
}

func objectTitle(kind, namespace, name string) string {
	if name == "" {
		return kind + optional(" in ", namespace)
	}
	return kind + " " + joinGiven("/", namespace, name)
}

func via(member int) string {
	if member == 0 {
		return ""
	}
	return fmt.Sprintf(" via member %d", member)
}

// counted gives "member 1", "members 1, 2", or nothing.
func counted(noun string, numbers []int) string {
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	if len(numbers) > 1 {
		noun += "s"
	}
	var texts []string
	for _, number := range numbers {
		texts = append(texts, fmt.Sprint(number))
	}
	return optional(noun+" ", strings.Join(texts, ", "))
}

// optional puts prefix before text, if there is any.
func optional(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// joinGiven joins the parts that are not empty.
func joinGiven(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// shorten fits text on a part of one line.
func shorten(text string) string {
	const longest = 60
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		return string(runes[:longest-3]) + "..."
	}
	return string(runes)
}
