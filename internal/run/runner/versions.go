package runner

import (
	"context"
	"slices"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// compareVersions sets what each process says beside what the plan asks for, and notes the etcd versions that ran.
func (x *examiner) compareVersions(asked plan.State, running []clusters.Process) []evidence.Process {
	var processes []evidence.Process
	for _, process := range running {
		compared := evidence.Process{Name: process.String(), Running: process.Version, Problem: evidence.Quote(process.Problem)}
		if process.Node != "" {
			compared.Name = "kubelet on " + process.Node
		}
		i := slices.IndexFunc(asked.Instances, func(i clusters.Instance) bool { return i.Place == process.Place })
		if i >= 0 && !x.env.Unconfirmed[process.Place] {
			compared.Asked = asked.Instances[i].Release.Version
		}
		if process.Component == clusters.Etcd {
			if process.Member <= len(asked.Etcd) && x.options.Backend.Traits().MovesEtcd {
				compared.Asked = asked.Etcd[process.Member-1]
			}
			if process.Member == 1 && process.Version != "" {
				x.record.Etcd = slices.Compact(append(x.record.Etcd, process.Version))
			}
		}
		processes = append(processes, compared)
	}
	return processes
}

// probeReleases asks each release that has a version probe. After a refusal it is unknown what should run.
func (x *examiner) probeReleases(ctx context.Context, planned plan.Step, step *evidence.Step) (probed []evidence.Process) {
	for _, release := range planned.After.Releases() {
		if release.VersionProbe.Value.Command != nil && step.Refusal == nil {
			probed = append(probed, x.env.Installer.Probe(ctx, release, release == planned.Release))
		}
	}
	return probed
}
