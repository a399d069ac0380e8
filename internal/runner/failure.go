package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/actions"
	"github.com/switchback-k8s/switchback/internal/drain"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/plan"
)

// whileAlive returns a context that ends, with a *clusters.StartError, when a component dies.
// It also ends when a disk is full, or a webhook is called that is only simulated, whatever the apiserver then makes of that.
func (j *journey) whileAlive(ctx context.Context) (context.Context, func()) {
	alive, end := context.WithCancelCause(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { j.watchDisks(alive, end) })
	if supervisor, ok := j.cluster.(clusters.Supervisor); ok {
		watcher.Go(func() {
			select {
			case death := <-supervisor.Deaths():
				end(death)
			case <-alive.Done():
			}
		})
	}
	if host, ok := j.cluster.(clusters.ServiceHost); ok {
		watcher.Go(func() {
			select {
			case service := <-host.SimulatedWebhooks():
				end(fmt.Errorf("call Service %s: %w", service, kube.ErrSimulated))
			case <-alive.Done():
			}
		})
	}
	return alive, func() { end(nil); watcher.Wait() }
}

// hostTrouble returns the words, if any, by which a program's output shows it to have failed through no fault of its own.
func hostTrouble(output string) string {
	for _, words := range []string{"no space left on device", "disk quota exceeded", "address already in use", "too many open files", "cannot allocate memory"} {
		if strings.Contains(strings.ToLower(output), words) {
			return words
		}
	}
	return ""
}

// classify records what the system under test did wrong, and returns what the environment did.
// A death outranks the action's own error, which it will have caused.
func (j *journey) classify(ctx context.Context, planned plan.Step, step *evidence.Step, err, death error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := j.fullDisk(); err != nil {
		return err
	}
	if death != nil {
		err = death
	}
	failure, failed := errors.AsType[*clusters.StartError](err)
	refusal, refused := errors.AsType[*clusters.Refusal](err)
	switch {
	case failed:
		if trouble := hostTrouble(failure.LogTail); trouble != "" {
			return fmt.Errorf("%s, because of this host: %s", failure.Error(), trouble)
		}
		step.Failures = append(step.Failures, *failureOf(failure))
	case refused && planned.ExpectRefusal != "" && strings.Contains(refusal.Error(), planned.ExpectRefusal):
		j.note(fmt.Sprintf("step %d was refused, as expected: %v", step.Number, refusal))
	case refused && planned.Etcd != nil && hostTrouble(refusal.Words) != "":
		return fmt.Errorf("%s failed, because of this host: %s", refusal.By, hostTrouble(refusal.Words))
	case refused:
		step.Refusal = &evidence.Refusal{Message: refusal.By + " failed", Words: refusal.Words}
		if planned.ExpectRefusal != "" {
			step.Refusal.Message += fmt.Sprintf(", but without the expected words %q", planned.ExpectRefusal)
		}
		if blocked, ok := errors.AsType[*drain.Blocked](err); ok {
			step.Refusal.Drain = &blocked.Drain
		}
		if rejection, ok := errors.AsType[*actions.Rejection](err); ok {
			step.Refusal.Object, step.Refusal.Update = &rejection.Object, rejection.Update
		}
	case err != nil:
		return err
	case planned.ExpectRefusal != "":
		step.Refusal = &evidence.Refusal{Message: fmt.Sprintf("the step succeeded, though it should be refused with %q", planned.ExpectRefusal)}
	}
	return nil
}

func failureOf(err *clusters.StartError) *evidence.Failure {
	return &evidence.Failure{Place: err.Place, Version: err.Version, Cause: err.Cause, LogTail: err.LogTail}
}
