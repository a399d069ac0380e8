package runner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/component"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/internal/run/testbed"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/internal/snapshot"
	"github.com/switchback-k8s/switchback/internal/snapshot/seed"
	"github.com/switchback-k8s/switchback/reports"
)

// originals are the sources from which a cluster can be copied. Each returns nil for a scenario that does not name it.
var originals = []func(context.Context, scenario.Cluster) (*plan.Original, error){fromSnapshot}

func fromSnapshot(ctx context.Context, cluster scenario.Cluster) (*plan.Original, error) {
	if cluster.Snapshot == "" {
		return nil, nil
	}
	loaded, err := seed.Load(ctx, seed.Options{
		Snapshot: cluster.Snapshot, EncryptionConfig: cluster.EncryptionConfig, Prefix: cluster.EtcdPrefix,
		ServiceRange: cluster.ServiceRange, AuditLog: cluster.AuditLog,
	})
	if snapshot.IsInputError(err) {
		return nil, &UsageError{err}
	} else if err != nil {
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

// baseline is how a run treats the cluster's first state.
type baseline interface {
	isCopy() bool
	// started is called once the cluster is up.
	started(*testbed.Testbed)
	settle(context.Context, *testbed.Testbed, *evidence.Step) error
	// checkStarted returns an error for a step whose failures say nothing about the path.
	checkStarted(*evidence.Step) error
	afterStep(plan.Step, *evidence.Step)
}

func newBaseline(r *recorder) baseline {
	original := r.plan.Original
	if original == nil {
		return freshInstall{}
	}
	r.record.Snapshot, r.record.Original = new(original.Summary), new(original.Facts)
	r.record.Original.Calls = slices.Clone(original.Facts.Calls)
	// Components may quote a Secret even if the copy never gets far enough to be read.
	for key, value := range original.Data {
		if strings.HasPrefix(key, census.Prefix(original.Prefix).Root()+"secrets/") {
			r.hider.LearnSecret(&unstructured.Unstructured{Object: census.Content(value)})
		}
	}
	return copied{r}
}

// freshInstall starts from nothing, so all that is wrong with it is a finding.
type freshInstall struct{}

func (freshInstall) isCopy() bool                        { return false }
func (freshInstall) started(*testbed.Testbed)            {}
func (freshInstall) checkStarted(*evidence.Step) error   { return nil }
func (freshInstall) afterStep(plan.Step, *evidence.Step) {}

func (freshInstall) settle(ctx context.Context, bed *testbed.Testbed, _ *evidence.Step) error {
	return bed.Settler.Settle(ctx)
}

// copied starts from a real cluster's data, which may have faults of its own.
type copied struct{ *recorder }

func (copied) isCopy() bool { return true }

func (c copied) notJudged(what, why string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.record.Snapshot.Unjudged = append(slices.Clip(c.record.Snapshot.Unjudged), reports.Unjudged{What: what, Why: why})
}

// started keeps the rules from missing what a copy does without.
func (c copied) started(bed *testbed.Testbed) {
	if cluster, ok := bed.Cluster.(clusters.Copy); ok {
		for _, omission := range cluster.Omissions() {
			c.notJudged(omission.What, omission.Why)
			if omission.Group != "" {
				bed.Reader.OmittedGroups = append(bed.Reader.OmittedGroups, omission.Group)
			}
		}
	}
}

// settle lets a copy begin with workloads that are not at rest, and with objects that no apiserver would write.
func (c copied) settle(ctx context.Context, bed *testbed.Testbed, step *evidence.Step) error {
	if step.Number > 1 {
		return bed.Settler.Settle(ctx)
	}
	stuck, rolling, err := bed.Settler.SettleExcusing(ctx)
	for _, what := range stuck {
		c.notJudged(what, "that was so before the first step, so it is not waited for")
	}
	step.Rolling = slices.SortedFunc(maps.Keys(rolling), func(a, b string) int { return strings.Compare(rolling[a], rolling[b]) })
	for _, uid := range step.Rolling {
		c.notJudged("whether "+rolling[uid]+" would roll", "it was rolling already")
	}
	if err == nil && c.plan.Original.Summary.Source != "" {
		c.doing("storing the objects as this version would")
		step.Rewrite, err = bed.RewriteFirst(ctx)
	} else if err == nil && slices.ContainsFunc(c.plan.Steps, func(s plan.Step) bool { return s.Rewrite != nil }) {
		c.doing("finding what cannot be written")
		step.Rewrite, err = bed.RewriteFirst(ctx, metav1.DryRunAll)
	}
	return err
}

func (copied) checkStarted(step *evidence.Step) error {
	if step.Number > 1 || len(step.Failures) == 0 {
		return nil
	}
	const advice = "Check that the version, feature gates, runtime config and encryption config are the original's."
	failure := step.Failures[0]
	return fmt.Errorf("the copy did not start: %s (%s) %s\n%s\n%s", failure.Place, failure.Version, failure.Cause, advice, failure.LogTail)
}

// afterStep takes a downgrade for its own rollback trial, when no upgrade came first.
func (c copied) afterStep(planned plan.Step, step *evidence.Step) {
	if planned.Downgrade != nil && !slices.ContainsFunc(c.plan.Steps, func(s plan.Step) bool { return s.Upgrade != nil }) {
		step.Trial = downgradeTrial(planned, step)
	}
}

func downgradeTrial(planned plan.Step, step *evidence.Step) *evidence.RollbackTrial {
	trial := &evidence.RollbackTrial{Version: planned.After.OldestAPIServer().Release.Version, Since: 2, Gap: step.Gaps[evidence.API]}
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
