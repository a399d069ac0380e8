// Package batch plans any number of runs, and only then makes them. The command line and package suites share it.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/switchback-k8s/switchback/clusters/kind"
	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/internal/report/progress"
	"github.com/switchback-k8s/switchback/internal/run/runner"
	"github.com/switchback-k8s/switchback/internal/run/twins"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/fixture"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

// Vocabulary holds the names that this build lets a scenario use.
func Vocabulary() scenario.Options {
	return scenario.Options{Rules: rules.Names(), Fixtures: fixture.Names()}
}

// Artifacts gives the folder for results: the chosen one, else the one that CI names, else the default.
func Artifacts(chosen string) string {
	return cmp.Or(chosen, os.Getenv("ARTIFACTS"), "_artifacts")
}

// Store opens the cache of binaries as the environment describes it, and shows its downloads.
func Store(display *progress.Display) (*binaries.Store, error) {
	options, err := binaries.FromEnv()
	if err != nil {
		return nil, err
	}
	options.Progress = display.Fetching
	return binaries.New(options)
}

// Batch is a list of planned runs.
type Batch struct {
	Display *progress.Display
	Jobs    []Job
	// FreshTwins builds each twin even if the cache holds it.
	FreshTwins bool
}

// Job is one planned run. Its name tells it from the others of its batch.
type Job struct {
	Name    string
	Plan    *plan.Plan
	Options runner.Options
}

// Add plans a run, after it has filled in the options that follow from the backend.
func (b *Batch) Add(ctx context.Context, name string, sc *scenario.Scenario, options runner.Options) error {
	task := b.Display.Start(name + ": looking up versions")
	defer task.End()
	if backend.CachesTwins(options.Backend) {
		options.Twins = twins.In(options.Binaries.CacheDir(), b.FreshTwins)
	}
	if configured, ok := options.Backend.(interface{ Options() kind.Options }); ok {
		o := configured.Options()
		options.Engine, options.Kind = o.Engine, reports.KindSetup{NodeImage: o.NodeImage, Config: o.Config, Images: o.Images}
	}
	p, err := runner.Plan(ctx, sc, options)
	if err != nil {
		return err
	}
	b.Jobs = append(b.Jobs, Job{name, p, options})
	return nil
}

// Run makes the runs, so many at a time or Auto, and starts no more once ctx is cancelled. It hands done one
// result at a time, with the index of its job. A failure stops no other run; all are returned together.
func (b *Batch) Run(ctx context.Context, parallel int, done func(index int, result *reports.Result, dir string) error) error {
	var (
		running  sync.WaitGroup
		turn     sync.Mutex
		failures = make([]error, len(b.Jobs))
	)
	capacity := int64(parallel)
	if parallel == Auto {
		capacity = machineSlots()
	}
	free := semaphore.NewWeighted(capacity)
	for index, job := range b.Jobs {
		weight := int64(1)
		if parallel == Auto && job.Options.Backend.Traits().Containers {
			weight = containerWeight(capacity)
		}
		if free.Acquire(ctx, weight) != nil {
			failures[index] = context.Cause(ctx)
			break
		}
		running.Go(func() {
			defer free.Release(weight)
			result, dir, err := b.run(ctx, job)
			if err != nil {
				failures[index] = fmt.Errorf("%s: %w", job.Name, err)
			}
			if result != nil {
				turn.Lock()
				defer turn.Unlock()
				failures[index] = errors.Join(done(index, result, dir), failures[index])
			}
		})
	}
	running.Wait()
	return errors.Join(failures...)
}

func (b *Batch) run(ctx context.Context, job Job) (*reports.Result, string, error) {
	task := b.Display.Start(job.Name)
	defer task.End()
	job.Options.Progress = func(event runner.Event) {
		switch {
		case event.Finished:
			task.Finish(event.Seconds)
		case event.Doing != "":
			task.Detail(event.Doing)
		default:
			task.Begin(fmt.Sprintf("[%d/%d] %s", event.Step, event.Steps, event.Title))
		}
	}
	return runner.Run(ctx, job.Plan, job.Options)
}

// Auto stands for as many runs at a time as suit this machine.
const Auto = 0

const (
	// memoryPerSlot is enough for three control planes and a twin on the local backend.
	memoryPerSlot = 2 << 30
	// containerSlots is what a run with real nodes takes.
	containerSlots = 6
)

// slots is how many local runs a machine can take at a time. A run spends a third of its time waiting, so they outnumber the cores.
// A memory of 0 is unknown.
func slots(cores int, memory int64) int64 {
	count := int64(cores) * 3 / 2
	if memory > 0 {
		count = min(count, memory/memoryPerSlot)
	}
	return max(count, 1)
}

func machineSlots() int64 { return slots(runtime.GOMAXPROCS(0), freeMemory()) }

// containerWeight lets such runs overlap only on Linux. Elsewhere the engine is in a machine of unknown size.
func containerWeight(capacity int64) int64 {
	if runtime.GOOS != "linux" {
		return capacity
	}
	return min(containerSlots, capacity)
}

// freeMemory is what Linux says is available, or the limit of the container if that is less.
func freeMemory() (least int64) {
	limit := regexp.MustCompile(`^(\d+)`)
	for _, source := range []struct {
		path   string
		figure *regexp.Regexp
		unit   int64
	}{
		{"/proc/meminfo", regexp.MustCompile(`MemAvailable: *(\d+)`), 1 << 10},
		{"/sys/fs/cgroup/memory.max", limit, 1},
		{"/sys/fs/cgroup/memory/memory.limit_in_bytes", limit, 1},
	} {
		text, _ := os.ReadFile(source.path) // A source that is missing sets no limit.
		if found := source.figure.FindSubmatch(text); found != nil {
			if amount, err := strconv.ParseInt(string(found[1]), 10, 64); err == nil && (least == 0 || amount*source.unit < least) {
				least = amount * source.unit
			}
		}
	}
	return least
}
