package plan

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// Inputs are what a plan depends on besides its scenario.
type Inputs struct {
	// Resolve turns a Kubernetes version as the scenario has it into a release, which may be a bare minor.
	// It is asked once for each.
	Resolve func(spec string) (clusters.Release, error)
	// KeySeed is secret. Each encryption key is derived from it and the key's name.
	KeySeed []byte
	// Original is what the scenario's cluster is a copy of, if anything.
	Original *Original
	// Title describes a step, unless it moves components: the planner names those by the versions that it resolves.
	Title func(Step, scenario.Origin) string
	// Until is the id or number of the last step to take. Empty means all of them.
	Until string
}

// Mistakes is the error for a scenario that cannot be followed, or an Until that names no step.
type Mistakes = yamlfile.Mistakes

// Build plans a scenario that package scenario has loaded. Its error is Mistakes, or wraps one from Resolve.
func Build(s *scenario.Scenario, in Inputs) (*Plan, error) {
	b := builder{scenario: s, in: in, snapshots: map[string]world{}}
	p := &Plan{Scenario: s, Original: in.Original}
	first, err := b.start(&p.Spec)
	if err != nil {
		return nil, err
	}
	p.Steps = append(p.Steps, first)
	for i, written := range s.Steps {
		b.path = []string{"steps", strconv.Itoa(i), written.Verb()}
		step, err := b.step(written)
		if err != nil {
			return nil, err
		}
		step.Number = len(p.Steps) + 1
		p.Steps = append(p.Steps, step)
	}
	b.checkCopies()
	p.checkMatchers(&b.mistakes)
	if in.Until != "" {
		p.stopAfter(in.Until, &b.mistakes)
	}
	if err := b.mistakes.Err(); err != nil {
		return nil, err
	}
	p.Resolved = b.resolved
	p.sumUp()
	return p, nil
}

// builder follows a scenario step by step.
type builder struct {
	world
	scenario  *scenario.Scenario
	in        Inputs
	resolved  []Resolved
	snapshots map[string]world
	// path leads to the part of the file in hand.
	path     []string
	mistakes Mistakes
}

// world is all that steps change.
type world struct {
	State
	// settings are those that the next instance to move will get.
	settings clusters.Settings
	// etcd holds each member's version, even while State leaves that to the backend.
	etcd []version.Version
}

// clone copies the lists. The maps in settings are never changed, only replaced.
func (w world) clone() world {
	w.Instances, w.NodeGroups = slices.Clone(w.Instances), slices.Clone(w.NodeGroups)
	w.Etcd, w.etcd = slices.Clone(w.Etcd), slices.Clone(w.etcd)
	return w
}

func (b *builder) locate(key string) yamlfile.Position {
	return b.scenario.Origin.Locate(append(slices.Clone(b.path), key)...)
}

func (b *builder) mistakef(key, format string, args ...any) {
	b.mistakes.Addf(b.locate(key), format, args...)
}

// resolve returns the release for the version that is written under key.
func (b *builder) resolve(key, spec string) (clusters.Release, error) {
	if i := slices.IndexFunc(b.resolved, func(r Resolved) bool { return r.Asked == spec }); i >= 0 {
		return b.resolved[i].Release, nil
	}
	release, err := b.in.Resolve(spec)
	if err == nil {
		_, err = version.Parse(release.Version)
	}
	if err != nil {
		return release, fmt.Errorf("%s: %w", b.locate(key), err)
	}
	b.resolved = append(b.resolved, Resolved{spec, release})
	return release, nil
}

// start plans the cluster's creation, and describes it in spec.
func (b *builder) start(spec *clusters.Spec) (Step, error) {
	cluster := b.scenario.Cluster
	b.path = []string{"cluster"}
	release, err := b.resolve("version", cluster.Version)
	if err != nil {
		return Step{}, err
	}
	var copied *clusters.Seed
	if b.in.Original != nil {
		copied, b.settings.EncryptionConfig = &b.in.Original.Seed, b.in.Original.EncryptionConfig
	}
	b.adopt(cluster.Settings)
	for member := 1; member <= cluster.ControlPlanes; member++ {
		for _, component := range upgradeOrder {
			b.Instances = append(b.Instances, b.instance(clusters.Place{Component: component, Member: member}, release))
		}
	}
	for i, group := range cluster.NodeGroups {
		b.path = []string{"cluster", "nodeGroups", strconv.Itoa(i)}
		if _, err := b.addGroup(group); err != nil {
			return Step{}, err
		}
	}
	b.startEtcd(release)
	after := b.clone().State
	*spec = clusters.Spec{
		Release:       release,
		Settings:      b.Instances[0].Settings,
		ControlPlanes: cluster.ControlPlanes,
		NodeGroups:    after.NodeGroups,
		Etcd:          clusters.Release{Version: cluster.Etcd},
		Seed:          copied,
		StartDeadline: b.scenario.Deadlines.Start,
		DrainDeadline: b.scenario.Deadlines.Drain,
	}
	return Step{Number: 1, Title: startTitle(*spec), After: after, Skew: stateBreaches(b.Instances)}, nil
}

func (b *builder) step(written scenario.Step) (step Step, err error) {
	step.Step = written
	before, snapshots := b.clone(), maps.Clone(b.snapshots)
	refused := before
	switch {
	case written.Upgrade != nil:
		err = b.move(&step, written.Upgrade, up)
	case written.Downgrade != nil:
		err = b.move(&step, written.Downgrade, down)
	case written.Restart != nil:
		b.restart(&step)
	case written.CompareAPIs != nil:
		step.Other, err = b.other(written.CompareAPIs)
	case written.Etcd != nil:
		b.operateEtcd(&step)
	case written.AddNodeGroup != nil:
		step.Group, err = b.addGroup(*written.AddNodeGroup)
		if err == nil {
			step.noteSkew(stateBreaches(b.Instances))
		}
	case written.ReplaceNodeGroup != nil:
		refused, err = b.replaceGroup(&step)
	case written.RemoveNodeGroup != nil:
		b.checkGroup("name", written.RemoveNodeGroup.Name)
		b.dropGroup(written.RemoveNodeGroup.Name)
	case written.Release != nil:
		b.release(&step)
	case written.Protect != nil:
		step.Protect, err = b.protect(*written.Protect)
	default:
		b.checkTargets(written)
	}
	if err != nil {
		return step, err
	}
	b.Protections = slices.DeleteFunc(slices.Clone(b.Protections), b.lapsed)
	// A breach belongs to the step that brings it about.
	standing := stateBreaches(before.Instances)
	step.Skew = slices.DeleteFunc(step.Skew, func(breach string) bool { return slices.Contains(standing, breach) })
	if step.After = b.State; step.Title == "" && b.in.Title != nil {
		step.Title = b.in.Title(step, b.scenario.Origin)
	}
	if written.ExpectRefusal != "" {
		// The path goes on only if the step is refused, and then it has not had its effect.
		b.world, b.snapshots = refused, snapshots
	}
	step.After = b.clone().State
	return step, nil
}

func (s *Step) noteSkew(breaches []string) {
	for _, breach := range breaches {
		if !slices.Contains(s.Skew, breach) {
			s.Skew = append(s.Skew, breach)
		}
	}
}
