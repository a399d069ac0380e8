package plan

import (
	"cmp"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// direction is the sign of a move.
type direction int

const (
	up   direction = 1
	down direction = -1
)

func (d direction) String() string {
	if d == up {
		return "upgrade"
	}
	return "downgrade"
}

var upgradeOrder = []clusters.Component{clusters.APIServer, clusters.ControllerManager, clusters.Scheduler, clusters.Kubelet}

// inOrder sorts instances by component, with node groups after the members' kubelets, or in the reverse of that.
// Members and node groups keep their own order either way.
func inOrder(instances []clusters.Instance, d direction) []clusters.Instance {
	rank := func(instance clusters.Instance) int {
		if instance.NodeGroup != "" {
			return len(upgradeOrder)
		}
		return slices.Index(upgradeOrder, instance.Component)
	}
	slices.SortStableFunc(instances, func(a, b clusters.Instance) int { return int(d) * (rank(a) - rank(b)) })
	return instances
}

// selected returns the running instances that a selection names, in the order of a move.
func (b *builder) selected(selection scenario.Selection, d direction) []clusters.Instance {
	b.checkMembers("members", selection.Members...)
	for _, name := range selection.NodeGroups {
		b.checkGroup("nodeGroups", name)
	}
	return inOrder(slices.DeleteFunc(slices.Clone(b.Instances), func(instance clusters.Instance) bool {
		return !selects(selection, instance.Place)
	}), d)
}

func selects(s scenario.Selection, place clusters.Place) bool {
	byMember, byComponent, byGroup := len(s.Members) > 0, len(s.Components) > 0, len(s.NodeGroups) > 0
	listed := slices.Contains(s.Components, string(place.Component))
	switch {
	case isWhole(s):
		return true
	case place.NodeGroup != "":
		return slices.Contains(s.NodeGroups, place.NodeGroup) || listed && !byGroup && !byMember
	case byMember:
		return slices.Contains(s.Members, place.Member) && (listed || !byComponent && place.Component != clusters.Kubelet)
	default:
		return listed && (place.Component != clusters.Kubelet || !byGroup)
	}
}

func isWhole(s scenario.Selection) bool {
	return len(s.Members)+len(s.Components)+len(s.NodeGroups) == 0
}

func (b *builder) restart(step *Step) {
	step.Changes = b.selected(*step.Restart, up)
	step.Title = "restart " + cmp.Or(selectionTitle(*step.Restart), "the cluster")
}

func (b *builder) move(step *Step, move *scenario.Move, d direction) error {
	var to clusters.Release
	if move.To != "" {
		var err error
		if to, err = b.resolve("to", move.To); err != nil {
			return err
		}
	}
	b.adopt(move.Settings)
	var all, needed []clusters.Instance
	for _, running := range b.selected(move.Selection, d) {
		follower := running.Component == clusters.Kubelet && isWhole(move.Selection)
		release := running.Release
		if move.To != "" && (!follower || b.kubeletFollows(release, to, d)) {
			release = to
		}
		next := b.instance(running.Place, release)
		all = append(all, next)
		if !alike(running, next) || move.To == "" && !follower {
			needed = append(needed, next)
		}
	}
	if step.Changes = needed; len(needed) == 0 {
		step.Changes = all
	}
	b.checkDirection(step.Changes, d)
	step.Title = moveTitle(move, d, to, b.instance(b.Instances[0].Place, cmp.Or(to, b.Instances[0].Release)).Settings)
	for _, change := range step.Changes {
		step.noteSkew(moveBreaches(*b.at(change.Place), change))
		b.put(change)
		step.noteSkew(stateBreaches(b.Instances))
	}
	return nil
}

// kubeletFollows reports whether a kubelet that was not named goes along with the control plane.
// It never passes the emulated minor, and never goes against the direction of the move.
func (b *builder) kubeletFollows(from, to clusters.Release, d direction) bool {
	server := b.instance(clusters.Place{Component: clusters.APIServer}, to)
	return server.Settings.EmulatedVersion == "" && compare(to, from) != -d
}

func (b *builder) checkDirection(changes []clusters.Instance, d direction) {
	for _, change := range changes {
		if from := b.at(change.Place).Release; compare(change.Release, from) == -d {
			b.mistakef("to", "%s runs %s by this step, so going to %s is no %s (try %q, or other versions)",
				change.Place, from.Version, change.Release.Version, d, (-d).String())
			return
		}
	}
}

// compare orders releases. A bare minor or a user's own build is ordered by its minor alone.
func compare(a, b clusters.Release) direction {
	x, y := version.MustParse(a.Version), version.MustParse(b.Version)
	if a.Dir != "" || b.Dir != "" || x.Patch == version.AnyPatch || y.Patch == version.AnyPatch {
		x, y = x.Series(), y.Series()
	}
	return direction(x.Compare(y))
}

// put replaces a running instance.
func (w *world) put(instance clusters.Instance) {
	*w.at(instance.Place) = instance
	for i, group := range w.NodeGroups {
		if group.Name == instance.NodeGroup {
			w.NodeGroups[i].Release, w.NodeGroups[i].Settings = instance.Release, instance.Settings
		}
	}
}
