package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
	"github.com/switchback-k8s/switchback/internal/kube/drain"
	"github.com/switchback-k8s/switchback/internal/run/actions"
	"github.com/switchback-k8s/switchback/internal/run/steps"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// supervise does some work, which it cuts short with a *clusters.StartError when a component dies. If it is a move, the work
// goes on where it can, and the death is only added to its outcome. It also ends when a disk is full, or a webhook is
// called that is only simulated, whatever the apiserver then makes of that.
func (e *execution) supervise(ctx context.Context, move bool, work func(context.Context) error) error {
	alive, end := context.WithCancelCause(ctx)
	var watcher sync.WaitGroup
	var deaths error
	watcher.Go(func() { e.watchDisks(alive, end) })
	if supervisor, ok := e.cluster.(clusters.Supervisor); ok {
		watcher.Go(func() {
			for alive.Err() == nil {
				select {
				case death := <-supervisor.Deaths():
					if deaths = errors.Join(deaths, death); !move || steps.EndsMove(death) {
						end(death)
					}
				case <-alive.Done():
				}
			}
		})
	}
	if host, ok := e.cluster.(clusters.ServiceHost); ok {
		watcher.Go(func() {
			select {
			case service := <-host.SimulatedWebhooks():
				end(fmt.Errorf("call Service %s: %w", service, kube.ErrSimulated))
			case <-alive.Done():
			}
		})
	}
	err := work(alive)
	cause := context.Cause(alive)
	end(nil)
	watcher.Wait()
	// What cut the work short outranks the work's own error, which it will have caused.
	return errors.Join(deaths, cmp.Or(cause, err))
}

// hostProblem returns the words, if any, by which a program's output shows it to have failed through no fault of its own.
func hostProblem(output string) string {
	for _, words := range []string{
		"no space left on device", "disk quota exceeded", "address already in use", "too many open files", "cannot allocate memory",
	} {
		if strings.Contains(strings.ToLower(output), words) {
			return words
		}
	}
	return ""
}

// classify records what the system under test did wrong, and returns what the environment did.
func (e *execution) classify(ctx context.Context, planned plan.Step, step *evidence.Step, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := e.fullDisk(); err != nil {
		return err
	}
	failures := steps.StartErrors(err)
	for _, failure := range failures {
		if problem := hostProblem(failure.LogTail); problem != "" {
			return fmt.Errorf("%s, because of this host: %s", failure.Error(), problem)
		}
		if !slices.ContainsFunc(step.Failures, func(f evidence.Failure) bool { return f.Place == failure.Place }) {
			step.Failures = append(step.Failures, *failureOf(failure))
		}
	}
	refusal, refused := errors.AsType[*clusters.Refusal](err)
	_, aborted := errors.AsType[*actions.Abort](err)
	switch {
	case refused && !aborted && planned.ExpectRefusal != "" && strings.Contains(refusal.Words, planned.ExpectRefusal):
		e.note(fmt.Sprintf("step %d was refused, as expected: %v", step.Number, refusal))
	case refused && planned.Etcd != nil && hostProblem(refusal.Words) != "":
		return fmt.Errorf("%s failed, because of this host: %s", refusal.By, hostProblem(refusal.Words))
	case refused:
		step.Refusal = &evidence.Refusal{Message: refusal.By + " failed", Words: evidence.Quote(refusal.Words)}
		if planned.ExpectRefusal != "" && aborted {
			step.Refusal.Message += ", but not by the refusal that expectRefusal asks for"
		} else if planned.ExpectRefusal != "" {
			step.Refusal.Message += ", but without the words of expectRefusal"
		}
		if blocked, ok := errors.AsType[*drain.Blocked](err); ok {
			step.Refusal.Drain = &blocked.Drain
		}
		if rejection, ok := errors.AsType[*actions.Rejection](err); ok {
			step.Refusal.Object, step.Refusal.Update = &rejection.Object, rejection.Update
		}
	case len(failures) > 0:
	case err != nil:
		return err
	case planned.ExpectRefusal != "":
		step.Refusal = &evidence.Refusal{Message: "the step succeeded, though it should be refused with the words of expectRefusal"}
	}
	return nil
}

func failureOf(err *clusters.StartError) *evidence.Failure {
	return &evidence.Failure{Place: err.Place, Version: err.Version, Cause: evidence.Quote(err.Cause), LogTail: evidence.Quote(err.LogTail)}
}
