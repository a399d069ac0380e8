package scenario

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/scenario/manifest"
)

// check validates what tags cannot say about a struct that was just decoded, and completes it.
// What depends on the state of the cluster at a step is the planner's to check.
func (l *loader) check(target any, node *yamlfile.Node) {
	switch target := target.(type) {
	case *Scenario:
		l.checkSteps(target.Steps, node)
	case *Cluster:
		l.checkSnapshot(node)
	case *Step:
		l.checkStep(target, node)
	case *NodeGroup:
		l.checkNodeGroup(target, node)
	case *corev1.Taint:
		l.checkLabel(node.Position, target.Key, target.Value)
		if effect := node.Get("effect"); effect.String() != "" {
			_, err := yamlfile.OneOf("effect", Choices["effect"])(effect)
			l.Mistakes.Add(effect.Position, err)
		}
	case *Settings:
		l.checkExtraArgs(node.Get("extraArgs"))
	case *Encryption:
		l.checkEncryption(target, node)
	case *Manifests:
		l.checkManifests(target, node)
	case *Assert:
		l.checkAssert(node)
	case *Exec:
		l.notEmpty(node, "command")
	case *Release:
		l.checkRelease(target, node)
	case *Controller:
		l.checkController(target, node)
	case *VersionProbe:
		l.notEmpty(node, "command")
	case *Protect:
		l.checkProtect(target, node)
	case *Move:
		l.notBlank(node, "to")
		if node.Blank {
			l.Mistakes.Addf(node.Position, "the step has nothing under it: give it a version, as in {to: 1.34}, or make it a restart")
		}
	case *Selection:
		l.checkSelection(target, node)
	case *MigrateStorage:
		l.notEmpty(node, "resources")
	case *Etcd:
		l.exactlyOne(target, node, "to", "cancel", "snapshot", "restore")
		l.onlyWith(node, "to", "members", "prepare")
		l.notEmpty(node, "members")
		if truth := node.Get("cancel"); truth.Given() && truth.Value() == false {
			l.Mistakes.Addf(truth.Position, "cancel can only be true: remove the step instead")
		}
	}
}

func (l *loader) checkSteps(steps []Step, document *yamlfile.Node) {
	if len(steps) > maxSteps {
		l.Mistakes.Addf(document.Locate("steps"), "%d steps are beyond the limit of %d", len(steps), maxSteps)
	}
	lines := map[string]int{}
	for i, step := range steps {
		at := document.Locate("steps", strconv.Itoa(i), "id")
		if line, taken := lines[step.ID]; taken && step.ID != "" {
			l.Mistakes.Addf(at, "the step on line %d already has the id %q: choose another", line, step.ID)
		}
		lines[step.ID] = at.Line
	}
}

func (l *loader) checkStep(step *Step, node *yamlfile.Node) {
	var verbs, given []string
	for _, verb := range Verbs() {
		verbs = append(verbs, verb.Key)
		if node.Get(verb.Key) != nil {
			given = append(given, verb.Key)
		}
	}
	switch {
	case len(given) > 1:
		l.Mistakes.Addf(node.Position, `a step has one verb, but this has %s: start each with "- "`, strings.Join(given, " and "))
	case len(given) == 0 && !hasUnknownKey(step, node):
		l.Mistakes.Addf(node.Position, "the step needs a verb: one of %s", strings.Join(verbs, ", "))
	}
	if _, err := strconv.Atoi(step.ID); err == nil {
		l.Mistakes.Addf(node.Locate("id"), "an id cannot be a number, because steps are also named by number (try %q)", "step-"+step.ID)
	}
	if step.Apply != nil {
		manifest.SortForApply(step.Apply.Objects)
	}
}

func (l *loader) checkNodeGroup(group *NodeGroup, node *yamlfile.Node) {
	group.Count = cmp.Or(group.Count, len(group.Zones), 1)
	if group.Name == "control-plane" {
		l.Mistakes.Addf(node.Locate("name"), "the members' nodes are named control-plane: choose another name")
	}
	for _, key := range slices.Sorted(maps.Keys(group.Labels)) {
		l.checkLabel(node.Locate("labels", key), key, group.Labels[key])
	}
}

// checkLabel checks the key and value of a label or a taint.
func (l *loader) checkLabel(at yamlfile.Position, key, value string) {
	if key != "" && len(validation.IsQualifiedName(key)) > 0 {
		l.Mistakes.Addf(at, "%q is not a key such as disk or example.com/disk", key)
	}
	if len(validation.IsValidLabelValue(value)) > 0 {
		l.Mistakes.Addf(at, "%q cannot be the value of %s: use up to 63 ASCII letters and digits, with - _ or . between them", value, key)
	}
}

func (l *loader) checkExtraArgs(node *yamlfile.Node) {
	for _, component := range node.Pairs() {
		_, err := yamlfile.OneOf("component", Choices["component"])(component.Key)
		l.Mistakes.Add(component.Key.Position, err)
		for _, flag := range component.Value.Pairs() {
			if bare := strings.TrimLeft(flag.Key.Text, "-"); bare != flag.Key.Text {
				l.Mistakes.Addf(flag.Key.Position, "write a flag without its dashes (try %q)", bare)
			}
		}
	}
}

func (l *loader) checkEncryption(encryption *Encryption, node *yamlfile.Node) {
	l.notEmpty(node, "keys", "resources")
	encryption.Provider = cmp.Or(encryption.Provider, "aescbc")
	if encryption.Resources == nil {
		encryption.Resources = []string{"secrets"}
	}
	for i, key := range encryption.Keys {
		if key != "" && slices.Contains(encryption.Keys[:i], key) {
			l.Mistakes.Addf(node.Locate("keys", strconv.Itoa(i)), "key %q is listed twice: keep one", key)
		}
	}
}

func (l *loader) checkManifests(manifests *Manifests, node *yamlfile.Node) {
	l.exactlyOne(manifests, node, "fixture", "files", "objects")
	l.onlyWith(node, "fixture", "as")
	l.notEmpty(node, "files", "objects")
	manifests.Objects = append(manifests.Objects, l.readFiles(node.Get("files"))...)
}

func (l *loader) checkAssert(node *yamlfile.Node) {
	if !node.Get("objects").Given() && !node.Get("absent").Given() && !hasUnknownKey(&Assert{}, node) {
		l.Mistakes.Addf(node.Position, "assert needs objects or absent")
	}
	l.notEmpty(node, "objects", "absent")
	l.onlyWith(node, "user", "groups")
}

// notBlank refuses keys with nothing after them, as a template leaves of an unset variable. A null is meant.
func (l *loader) notBlank(node *yamlfile.Node, keys ...string) {
	for _, key := range keys {
		if value := node.Get(key); value != nil && value.Blank {
			l.Mistakes.Addf(node.Locate(key), "%s has no value: fill it in or remove it", key)
		}
	}
}

func (l *loader) checkSelection(selection *Selection, node *yamlfile.Node) {
	// An empty list must not quietly select the whole cluster.
	l.notEmpty(node, "members", "controlPlanes", "components", "nodeGroups")
	l.notBlank(node, "members", "controlPlanes", "components", "nodeGroups")
	if selection.ControlPlanes == nil {
		return
	}
	if selection.Members != nil {
		l.Mistakes.Addf(node.Locate("controlPlanes"), "controlPlanes is another name for members: keep one of them")
	}
	selection.Members, selection.ControlPlanes = selection.ControlPlanes, nil
}

func (l *loader) exactlyOne(target any, node *yamlfile.Node, choices ...string) {
	given := slices.DeleteFunc(slices.Clone(choices), func(key string) bool { return !node.Get(key).Given() })
	switch {
	case len(given) > 1:
		l.Mistakes.Addf(node.Locate(given[1]), "%s do not go together: give each a step of its own", strings.Join(given, " and "))
	case len(given) == 0 && !hasUnknownKey(target, node):
		l.Mistakes.Addf(node.Position, "the step needs one of %s", strings.Join(choices, ", "))
	}
}

func (l *loader) onlyWith(node *yamlfile.Node, needed string, dependents ...string) {
	for _, key := range dependents {
		if node.Get(key).Given() && !node.Get(needed).Given() {
			l.Mistakes.Addf(node.Locate(key), "%s goes only with %s", key, needed)
		}
	}
}

func (l *loader) notEmpty(node *yamlfile.Node, lists ...string) {
	for _, key := range lists {
		if list := node.Get(key); list != nil && list.Kind == yamlfile.List && len(list.Items) == 0 {
			l.Mistakes.Addf(node.Locate(key), "%s is an empty list: give it an item", key)
		}
	}
}

// hasUnknownKey tells when a missing key is probably a misspelt one, which has been reported already.
func hasUnknownKey(target any, node *yamlfile.Node) bool {
	fields := yamlfile.Fields(reflect.TypeOf(target).Elem())
	return slices.ContainsFunc(keys(node), func(key string) bool {
		return !slices.ContainsFunc(fields, func(field yamlfile.Field) bool { return field.Key == key })
	})
}
