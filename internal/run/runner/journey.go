package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/base/secrets"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/actions"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/run/traffic"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

// journey is one run under way.
type journey struct {
	plan      *plan.Plan
	options   Options
	deadlines scenario.Deadlines
	dir       string
	salt      evidence.Salt
	hider     secrets.Hider
	// room is held on the disk until the reports are written.
	room io.Closer
	// rawLogs takes all logs, which reach the run's folder only through the hider.
	rawLogs *files.WorkDir

	cluster  clusters.Cluster
	observer *observe.Observer
	actor    *actions.Actor
	traffic  *traffic.Generator
	releases releases
	flight   *flight

	// snapshots remembers, by name, what stood when each was taken.
	snapshots map[string]savepoint
	// wayBack is the apiserver that ran before the latest upgrade that has not been undone.
	wayBack *wayBack
	// unsure holds the places that a refused change may or may not have reached.
	unsure map[clusters.Place]bool

	// mu guards what backends report from other goroutines.
	mu      sync.Mutex
	record  *evidence.Run
	current *evidence.Step
}

type savepoint struct {
	revision int64
	ledger   *ledger.Ledger
}

func newJourney(p *plan.Plan, options Options) (*journey, error) {
	record := newRecord(p, options)
	dir, err := makeFolder(options.Artifacts, record)
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	j := &journey{
		plan: p, options: options, deadlines: p.Scenario.Deadlines, dir: dir, salt: evidence.NewSalt(),
		snapshots: map[string]savepoint{}, unsure: map[clusters.Place]bool{}, record: record, current: record.Steps[0],
	}
	j.learnInputs()
	if err == nil {
		if j.room, err = holdRoom(dir); err != nil {
			return nil, errors.Join(fmt.Errorf("no room for the run's reports (--artifacts moves them): %w", err), os.RemoveAll(dir))
		}
	}
	if err == nil {
		j.rawLogs, err = newRawLogs()
	}
	if err == nil && j.isCopy() {
		j.record.Snapshot = new(j.plan.Original.Summary)
	}
	return j, err
}

// travel takes steps until the path is over, a step is refused, or the run cannot go on.
func (j *journey) travel(ctx context.Context) {
	j.progress(Event{Doing: "getting binaries ready"})
	err := j.releases.open(j.plan.Scenario)
	if err == nil {
		err = j.options.Backend.Prepare(ctx, j.spec(j.plan.Spec, "logs"))
	}
	for i := 0; err == nil && i < len(j.plan.Steps); i++ {
		step := j.record.Steps[i]
		if err = j.take(ctx, j.plan.Steps[i], step); err != nil {
			step.Outcome = reports.Aborted
			err = fmt.Errorf("step %d: %w", step.Number, err)
		} else if step.Outcome == reports.Refused {
			break
		} else if j.options.After != nil {
			j.options.After(ctx, step.Number, j.cluster.Access())
			err = context.Cause(ctx)
		}
	}
	j.recallCanaries(errors.New("the path had ended"))
	if j.traffic != nil {
		j.record.Traffic = j.traffic.Stop()
		j.record.Traffic.APIBudget, j.record.Traffic.WorkloadBudget = j.plan.Scenario.Budgets.APIOutage, j.plan.Scenario.Budgets.WorkloadOutage
	}
	if ctx.Err() != nil {
		j.record.Interrupted = true
	} else if err != nil {
		j.record.Failure = err.Error()
	}
}

// take does one step and examines the cluster after it. The error is a failure of the environment.
func (j *journey) take(ctx context.Context, planned plan.Step, step *evidence.Step) error {
	j.enter(step)
	defer j.leave(step)
	step.Effects = j.effects(planned)

	// A move goes on without a controller-manager or scheduler, so that their failure hides no worse one.
	err := j.watching(ctx, len(planned.Changes) > 0, func(ctx context.Context) error { return j.act(ctx, planned, step) })
	if err := j.classify(ctx, planned, step, err); err != nil {
		return err
	}
	if len(step.Failures) == 0 {
		err := j.watching(ctx, false, func(ctx context.Context) error { return j.examine(ctx, planned, step) })
		if err := j.classify(ctx, plan.Step{}, step, err); err != nil {
			return err
		}
	}
	if len(step.Failures) > 0 {
		if j.isCopy() && step.Number == 1 {
			return notStarted(step)
		}
		j.examineWreck(ctx, step)
	}
	if j.isCopy() && planned.Downgrade != nil && !slices.ContainsFunc(j.plan.Steps, func(s plan.Step) bool { return s.Upgrade != nil }) {
		step.Trial = downTrial(planned, step)
	}
	step.Outcome = reports.Done
	if len(step.Failures) > 0 || step.Refusal != nil {
		step.Outcome = reports.Refused
	}
	return context.Cause(ctx)
}

func (j *journey) enter(step *evidence.Step) {
	j.mu.Lock()
	j.current, step.Began = step, time.Now().UTC()
	j.mu.Unlock()
	if j.traffic != nil {
		j.actor.Step = step.Number
		j.traffic.Enter(step.Number)
		j.observer.Routes.Forget()
	}
	j.progress(Event{})
}

func (j *journey) leave(step *evidence.Step) {
	step.Ended = time.Now().UTC()
	step.Seconds = seconds(step.Ended.Sub(step.Began))
	j.progress(Event{Finished: true, Seconds: step.Seconds})
}

// progress completes an event with the step under way.
func (j *journey) progress(event Event) {
	j.mu.Lock()
	event.Step, event.Steps, event.Title = j.current.Number, len(j.record.Steps), j.current.Title
	j.mu.Unlock()
	if j.options.Progress != nil {
		j.options.Progress(event)
	}
}

// spec adds the runner's part to a cluster's description.
func (j *journey) spec(spec clusters.Spec, logs string) clusters.Spec {
	spec.Binaries, spec.LogDir = j, j.rawLogs.Join(logs)
	spec.StartDeadline, spec.DrainDeadline = j.deadlines.Start, j.deadlines.Drain
	spec.WebhookCA = j.releases.authority.Cert
	spec.AuditPolicy, spec.Report = []byte(observe.AuditPolicy), j.hear
	return spec
}

func (j *journey) hear(event clusters.Event) {
	if event.Doing != "" {
		j.progress(Event{Doing: event.Doing})
	}
	if event.Note != "" {
		j.note(event.Note)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.current.Began.IsZero() {
		j.current.InsideSeconds = seconds(time.Duration(j.current.InsideSeconds*float64(time.Second)) + event.Inside)
	}
}

// close publishes the logs, with more of them for a run that did not go well, and removes the cluster.
func (j *journey) close(ctx context.Context, result *reports.Result) error {
	if j.observer != nil {
		j.observer.Close()
	}
	err := j.releases.close()
	if exporter, ok := j.cluster.(clusters.LogExporter); ok && !result.Interrupted && (result.Verdict == reports.Fail || !result.Conclusive) {
		err = errors.Join(err, exporter.ExportLogs(ctx))
	}
	err = errors.Join(err, j.publishLogs())
	if j.cluster != nil {
		err = errors.Join(err, j.cluster.Close(ctx))
	}
	return errors.Join(err, j.rawLogs.Remove())
}
