package runner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/component"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/internal/snapshot"
	"github.com/switchback-k8s/switchback/internal/snapshot/seed"
	"github.com/switchback-k8s/switchback/reports"
)

// seedOf is nil for a scenario that starts from nothing.
func seedOf(ctx context.Context, cluster scenario.Cluster, options Options) (*plan.Original, error) {
	if cluster.Snapshot == "" || options.Original != nil {
		return options.Original, nil
	}
	loaded, err := seed.Load(ctx, seed.Options{
		Snapshot: cluster.Snapshot, EncryptionConfig: cluster.EncryptionConfig, Prefix: cluster.EtcdPrefix, ServiceRange: cluster.ServiceRange,
	})
	if snapshot.IsInputError(err) {
		return nil, &UsageError{err}
	}
	if err != nil {
		return nil, err
	}
	return &loaded.Original, nil
}

// checkSealable finds, before anything starts, what the backend would refuse on the way.
func checkSealable(p *plan.Plan) error {
	for _, step := range p.Steps {
		for _, instance := range step.After.Instances {
			if err := component.CheckSealable(instance.Settings); err != nil {
				return &UsageError{fmt.Errorf("%s, step %d: %w", p.Scenario.Origin.Reference, step.Number, err)}
			}
		}
	}
	return nil
}

func (j *journey) isCopy() bool { return j.plan.Original != nil }

func (j *journey) unjudged(what, why string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.record.Snapshot.Unjudged = append(slices.Clip(j.record.Snapshot.Unjudged), reports.Unjudged{What: what, Why: why})
}

// noteOmissions keeps the rules from missing what a copy does without.
func (j *journey) noteOmissions(copied clusters.Copy) {
	for _, omission := range copied.Omissions() {
		j.unjudged(omission.What, omission.Why)
		if omission.Group != "" {
			j.observer.Aside = append(j.observer.Aside, omission.Group)
		}
	}
}

// settle lets a copy begin with workloads that are not at rest, and with objects that no apiserver would write.
func (j *journey) settle(ctx context.Context, step *evidence.Step) error {
	if !j.isCopy() || step.Number > 1 {
		return j.observer.Settle(ctx)
	}
	stuck, rolling, err := j.observer.SettleAsFarAsItCan(ctx)
	for _, what := range stuck {
		j.unjudged(what, "that was so before the first step, so it is not waited for")
	}
	step.Rolling = slices.SortedFunc(maps.Keys(rolling), func(a, b string) int { return strings.Compare(rolling[a], rolling[b]) })
	for _, uid := range step.Rolling {
		j.unjudged("whether "+rolling[uid]+" would roll", "it was rolling already")
	}
	if err == nil && slices.ContainsFunc(j.plan.Steps, func(s plan.Step) bool { return s.Rewrite != nil }) {
		j.progress(Event{Doing: "finding what cannot be written"})
		step.Rewrite, err = j.actor.RewriteAll(ctx, metav1.DryRunAll)
	}
	return err
}

// notStarted is the error for a copy that failed before the path began, which says nothing about the path.
func notStarted(step *evidence.Step) error {
	failure := step.Failures[0]
	return fmt.Errorf("the copy did not start: %s (%s) %s\nCheck that the version, feature gates, runtime config and encryption config are the original's.\n%s",
		failure.Place, failure.Version, failure.Cause, failure.LogTail)
}

// downTrial takes a copy's way down for the trial of it, when no upgrade came first.
func downTrial(planned plan.Step, step *evidence.Step) *evidence.Trial {
	trial := &evidence.Trial{Version: oldest(apiservers(planned.After.Instances)).Release.Version, Since: 2, Gap: step.Gaps[evidence.API]}
	if len(step.Servers) > 0 {
		trial.Server = step.Servers[0]
	}
	if i := slices.IndexFunc(step.Failures, func(f evidence.Failure) bool { return f.Component == clusters.APIServer }); i >= 0 {
		trial.Failure = &step.Failures[i]
	} else if trial.Server == nil || len(step.Failures) > 0 && trial.Server.Version != trial.Version {
		return nil
	}
	return trial
}
