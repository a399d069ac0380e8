package plan

import (
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

func (b *builder) addGroup(written scenario.NodeGroup) (clusters.NodeGroup, error) {
	release := b.kubeletRelease()
	if written.Version != "" {
		var err error
		if release, err = b.resolve("version", written.Version); err != nil {
			return clusters.NodeGroup{}, err
		}
	}
	kubelets := b.instance(clusters.Place{Component: clusters.Kubelet, NodeGroup: written.Name}, release)
	group := clusters.NodeGroup{
		Name: written.Name, Count: written.Count, Zones: written.Zones, Labels: written.Labels, Taints: written.Taints,
		Release: release, Settings: kubelets.Settings,
	}
	if b.at(kubelets.Place) != nil {
		b.mistakef("name", "there already is a node group %q: choose another name", group.Name)
		return group, nil
	}
	b.Instances, b.NodeGroups = append(b.Instances, kubelets), append(b.NodeGroups, group)
	return group, nil
}

// kubeletRelease is the release of the oldest apiserver. While that emulates an earlier minor,
// it is the release of the member's own kubelet, which stayed behind.
func (b *builder) kubeletRelease() clusters.Release {
	oldest := b.Instances[0]
	for _, instance := range b.Instances {
		byMinor := minorOf(instance).Compare(minorOf(oldest))
		if instance.Component == clusters.APIServer && (byMinor < 0 || byMinor == 0 && compare(instance.Release, oldest.Release) == down) {
			oldest = instance
		}
	}
	if oldest.Settings.EmulatedVersion != "" {
		return b.at(clusters.Place{Component: clusters.Kubelet, Member: oldest.Member}).Release
	}
	return oldest.Release
}

func (b *builder) dropGroup(name string) {
	b.NodeGroups = slices.DeleteFunc(b.NodeGroups, func(group clusters.NodeGroup) bool { return group.Name == name })
	b.Instances = slices.DeleteFunc(b.Instances, func(instance clusters.Instance) bool {
		return instance.Member == 0 && instance.NodeGroup == name
	})
}

// replaceGroup also returns what a refusal leaves: the drain that is refused comes after the new group has joined.
func (b *builder) replaceGroup(step *Step) (refused world, err error) {
	old, verb := step.ReplaceNodeGroup.Name, b.path
	b.checkGroup("name", old)
	b.path = append(slices.Clone(verb), "with")
	if step.Group, err = b.addGroup(step.ReplaceNodeGroup.With); err != nil {
		return refused, err
	}
	step.noteSkew(stateBreaches(b.Instances))
	refused, b.path = b.clone(), verb
	if old != step.Group.Name {
		b.dropGroup(old)
	}
	return refused, nil
}

// checkTargets checks the member, group or node that a step addresses without changing it.
func (b *builder) checkTargets(step scenario.Step) {
	switch {
	case step.Apply != nil:
		b.checkMembers("via", step.Apply.Via)
	case step.Delete != nil:
		b.checkMembers("via", step.Delete.Via)
	case step.Patch != nil:
		b.checkMembers("via", step.Patch.Via)
	case step.Assert != nil:
		b.checkMembers("via", step.Assert.Via)
	case step.Cordon != nil:
		b.checkGroup("name", step.Cordon.Name)
	case step.Drain != nil:
		b.checkGroup("name", step.Drain.Name)
	case step.Lead != nil:
		b.checkMembers("member", step.Lead.Member)
	case step.Exec != nil && step.Exec.Node != "":
		if nodes := b.nodes(); !slices.Contains(nodes, step.Exec.Node) {
			b.mistakef("node", "there is no node %q at this step%s", step.Exec.Node, suggest.Try(step.Exec.Node, nodes))
		}
	}
}

func (b *builder) checkMembers(key string, members ...int) {
	for _, member := range members {
		if count := b.scenario.Cluster.ControlPlanes; member > count {
			b.mistakef(key, "there is no member %d: cluster.controlPlanes is %d", member, count)
		}
	}
}

func (b *builder) checkGroup(key, name string) {
	var names []string
	for _, group := range b.NodeGroups {
		names = append(names, group.Name)
	}
	if !slices.Contains(names, name) {
		b.mistakef(key, "there is no node group %q at this step%s", name, suggest.Try(name, names))
	}
}

func (b *builder) nodes() []string {
	var nodes []string
	for _, group := range append([]clusters.NodeGroup{{Name: "control-plane", Count: b.scenario.Cluster.ControlPlanes}}, b.NodeGroups...) {
		for i := range group.Count {
			nodes = append(nodes, fmt.Sprintf("%s-%d", group.Name, i+1))
		}
	}
	return nodes
}
