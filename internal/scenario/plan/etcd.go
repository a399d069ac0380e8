package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

func (b *builder) startEtcd(kubernetes clusters.Release) {
	cluster := b.scenario.Cluster
	first := cmp.Or(cluster.Etcd, version.EtcdFor(version.MustParse(kubernetes.Version)).String())
	b.etcd = slices.Repeat([]version.Version{version.MustParse(first)}, cluster.ControlPlanes)
	if cluster.Etcd != "" {
		b.stateEtcd()
	}
}

// EtcdAt is the release of the first etcd member after a step. It also serves the clusters that are started beside that one.
func (p *Plan) EtcdAt(step int) clusters.Release {
	if stated := p.Steps[step-1].After.Etcd; len(stated) > 0 {
		return clusters.Release{Version: stated[0]}
	}
	return clusters.Release{Version: version.EtcdFor(version.MustParse(p.Spec.Release.Version)).String()}
}

// stateEtcd makes etcd's versions part of the State, once the scenario has a say in them.
func (b *builder) stateEtcd() {
	b.Etcd = nil
	for _, v := range b.etcd {
		b.Etcd = append(b.Etcd, v.String())
	}
}

func (b *builder) operateEtcd(step *Step) {
	step.Title = etcdTitle(step.Etcd)
	switch etcd := step.Etcd; {
	case etcd.To != "":
		b.moveEtcd(step)
	case etcd.Snapshot != "":
		if _, taken := b.snapshots[etcd.Snapshot]; taken {
			b.mistakef("snapshot", "there already is a snapshot %q: choose another name", etcd.Snapshot)
		}
		b.snapshots[etcd.Snapshot] = b.clone()
	case etcd.Restore != "":
		b.restore(step)
	}
}

// moveEtcd also spells out the members of a step that names none, in a copy of its verb.
func (b *builder) moveEtcd(step *Step) {
	etcd := *step.Etcd
	b.checkMembers("members", etcd.Members...)
	to, named := version.MustParse(etcd.To), etcd.Members
	etcd.Members, step.Etcd = nil, &etcd
	for member := 1; member <= len(b.etcd); member++ {
		if len(named) == 0 || slices.Contains(named, member) {
			etcd.Members = append(etcd.Members, member)
			step.noteSkew(etcdBreaches(b.etcd, member, to, etcd.Prepare == nil || *etcd.Prepare))
			b.etcd[member-1] = to
		}
	}
	b.stateEtcd()
}

// restore takes Kubernetes back to a snapshot. etcd's binaries and the set of node groups stay as they are.
// The whole control plane stops first, so there are no states on the way to judge.
func (b *builder) restore(step *Step) {
	name := step.Etcd.Restore
	snapshot, ok := b.snapshots[name]
	if !ok {
		b.mistakef("restore", "no earlier step takes a snapshot %q%s", name, suggest.Try(name, slices.Sorted(maps.Keys(b.snapshots))))
		return
	}
	b.settings, b.released, b.Protections = snapshot.settings, snapshot.released, snapshot.Protections
	for _, then := range inOrder(slices.Clone(snapshot.Instances), up) {
		if now := b.at(then.Place); now != nil && (then.Component != clusters.Kubelet || !alike(*now, then)) {
			step.Changes = append(step.Changes, then)
			b.put(then)
		}
	}
	step.noteSkew(stateBreaches(b.Instances))
}
