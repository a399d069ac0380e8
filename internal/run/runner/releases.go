package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/base/pki"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/run/actions"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/release"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// releases is what a journey keeps for its releases and protections.
type releases struct {
	// home is the scenario's folder. For a shipped one it is unpacked, a copy of the embedded files.
	home     string
	unpacked *files.WorkDir
	// authority signs for the webhooks of the cluster and of its twin, so that manifests suit both.
	authority *pki.Authority
	installer *release.Installer
	guards    map[*scenario.Protect]*actions.Guard
}

func (r *releases) open(s *scenario.Scenario) (err error) {
	r.home, r.guards = s.Origin.Dir, map[*scenario.Protect]*actions.Guard{}
	if r.authority, err = pki.NewAuthority("switchback-webhooks"); err != nil {
		return err
	}
	runsCommands := slices.ContainsFunc(s.Steps, func(step scenario.Step) bool { return step.Release != nil || step.Exec != nil })
	if s.Origin.Files == nil || !runsCommands {
		return nil
	}
	if r.unpacked, err = files.NewWorkDir("scenario"); err != nil {
		return err
	}
	r.home = r.unpacked.Join("files")
	if err := os.CopyFS(r.home, s.Origin.Files); err != nil {
		return fmt.Errorf("unpack the files of %s: %w", s.Name, err)
	}
	return nil
}

func (r *releases) close() (err error) {
	if r.installer != nil {
		err = r.installer.Close()
	}
	if r.unpacked != nil {
		err = errors.Join(err, r.unpacked.Remove())
	}
	return err
}

func controllersSupported(s *scenario.Scenario, backend clusters.Traits) error {
	for _, step := range s.Steps {
		if step.Release == nil {
			continue
		}
		if err := release.Supported(step.Release.Controller.Value, backend); err != nil {
			return fmt.Errorf("%s: release %s: %w", s.Name, step.Release.Name, err)
		}
	}
	return nil
}

// newInstaller makes an installer whose kubectl matches the oldest apiserver of the step under way.
func (j *journey) newInstaller(actor *actions.Actor, logs string) *release.Installer {
	return &release.Installer{
		Actor: actor, Dir: j.releases.home, Logs: j.rawLogs.Join(logs), Learn: j.hider.Learn,
		Authority: j.releases.authority, Containers: j.options.Backend.Traits().Containers,
		Tool: func(ctx context.Context, program string) (string, error) {
			var version clusters.Release
			if program == "kubectl" {
				version = oldest(apiservers(j.plan.Steps[j.actor.Step-1].After.Instances)).Release
			}
			binary, err := j.use(ctx, j.options.Binaries.ForHost(), program, version)
			return binary.Path, err
		},
	}
}

func (j *journey) protect(ctx context.Context, protect *scenario.Protect) (err error) {
	j.releases.guards[protect], err = j.actor.Protect(ctx, protect)
	return err
}

// probeReleases asks each release that has a version probe. After a refusal it is unknown what should run.
func (j *journey) probeReleases(ctx context.Context, planned plan.Step, step *evidence.Step) (probed []evidence.Process) {
	for _, standing := range planned.After.Releases() {
		if standing.VersionProbe.Value.Command != nil && step.Refusal == nil {
			probed = append(probed, j.releases.installer.Probe(ctx, standing, standing == planned.Release))
		}
	}
	return probed
}

// checkProtected needs the step's census.
func (j *journey) checkProtected(ctx context.Context, planned plan.Step, step *evidence.Step) {
	for _, protect := range planned.After.Protections {
		if guard := j.releases.guards[protect]; guard != nil && step.Revision > 0 {
			j.actor.Check(ctx, guard, step)
		}
	}
}

// replay fills a twin. Each release is installed once, at its final version, in the place that its first step had
// among the scenario's own objects. It returns the steps of the objects that the twin refused.
func (j *journey) replay(ctx context.Context, installer *release.Installer, final plan.State, standing *ledger.Ledger) ([]int, error) {
	var skipped []int
	released := standing.Extract(func(entry *ledger.Entry) bool { return entry.Release != "" })
	for _, last := range final.Releases() {
		first := slices.IndexFunc(j.plan.Steps, func(step plan.Step) bool { return step.Release != nil && step.Release.Name == last.Name })
		refused, err := installer.Actor.Replay(ctx, standing.Extract(func(entry *ledger.Entry) bool { return entry.Since <= first }))
		if err != nil {
			return nil, err
		}
		skipped = append(skipped, refused...)
		if wanted := released.Extract(func(entry *ledger.Entry) bool { return entry.Release == last.Name }); last.Uninstall || j.outdated(ctx, wanted) {
			refused, err = installer.Imitate(ctx, last, wanted)
			skipped = append(skipped, refused...)
		} else {
			err = installer.Install(ctx, last)
		}
		if err != nil {
			return nil, fmt.Errorf("install release %s afresh: %w", last.Name, err)
		}
	}
	refused, err := installer.Actor.Replay(ctx, standing)
	return append(skipped, refused...), err
}

// outdated reports whether some manifest names an API version that is no longer served, so that no tool could install it.
func (j *journey) outdated(ctx context.Context, wanted *ledger.Ledger) bool {
	return slices.ContainsFunc(wanted.Entries(), func(entry *ledger.Entry) bool {
		_, err := j.observer.Routes[evidence.Balancer].Find(ctx, entry.Manifest.GetAPIVersion(), entry.Manifest.GetKind())
		return errors.Is(err, kube.ErrUnserved)
	})
}
