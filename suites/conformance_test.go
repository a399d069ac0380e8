//go:build !unit

package suites_test

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/reports"
	"github.com/switchback-k8s/switchback/suites"
)

// atATime is how many clusters run side by side. Many scenarios spend most of their time waiting for a deadline.
const atATime = 3

// TestConformance has a spec for each variant of each shipped scenario that needs no containers.
// With -short it leaves out those labelled "suite: extended", and all but the first variant of a family.
func TestConformance(t *testing.T) {
	shipped, err := scenario.Shipped(scenario.Options{})
	if err != nil {
		t.Fatal(err)
	}
	runs := newPool(artifactsFolder(t))
	for i, sc := range shipped {
		extended := sc.Labels["suite"] == "extended" || sc.Labels["family"] != "" && i > 0 && shipped[i-1].Name == sc.Name
		if slices.Contains(sc.Requires, "containers") || extended && testing.Short() {
			continue
		}
		run := runs.add(sc)
		Describe(run.name, Label(path.Dir(sc.Origin.Locate().File)), func() {
			It("is conclusive and as expected", func(ctx SpecContext) {
				runs.enqueue(run)
				select {
				case <-ctx.Done():
				case <-run.ended:
					GinkgoWriter.Print(run.log.String())
					if run.err != nil {
						Fail(run.err.Error())
					}
				}
			})
		})
	}
	config, _ := GinkgoConfiguration()
	config.FailOnEmpty = true

	// Ginkgo runs the specs of one process in turn, so the pool works ahead on those that are in focus.
	// With several processes, none knows which specs it will get.
	var ahead []*run
	if config.ParallelTotal == 1 {
		for _, spec := range PreviewSpecs("Conformance").SpecReports.WithState(types.SpecStatePassed) {
			ahead = append(ahead, runs.byName[spec.ContainerHierarchyTexts[0]])
		}
	}
	BeforeSuite(func() {
		runs.start()
		DeferCleanup(runs.stop)
		for _, run := range ahead {
			runs.enqueue(run)
		}
	})
	RunSpecs(t, "Conformance", config)
}

// artifactsFolder is $ARTIFACTS, or a temporary folder that stays only if a failure points into it.
func artifactsFolder(t *testing.T) string {
	if dir := os.Getenv("ARTIFACTS"); dir != "" {
		return dir
	}
	dir, err := os.MkdirTemp("", "conformance-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if !t.Failed() {
			os.RemoveAll(dir)
		}
	})
	return dir
}

// run is one spec's run. Its log and error may be read once ended is closed.
type run struct {
	name     string
	scenario *scenario.Scenario
	queued   sync.Once
	ended    chan struct{}
	log      strings.Builder
	err      error
}

// pool makes runs in the order in which they were first enqueued.
type pool struct {
	artifacts string
	byName    map[string]*run
	queue     chan *run
	stop      func()
}

func newPool(artifacts string) *pool {
	return &pool{artifacts: artifacts, byName: map[string]*run{}}
}

func (p *pool) add(sc *scenario.Scenario) *run {
	r := &run{name: render.Name(sc.Name, sc.Origin.Variant), scenario: sc, ended: make(chan struct{})}
	p.byName[r.name] = r
	return r
}

func (p *pool) enqueue(r *run) {
	r.queued.Do(func() { p.queue <- r })
}

func (p *pool) start() {
	ctx, cancel := context.WithCancel(context.Background())
	p.queue = make(chan *run, len(p.byName))
	var workers sync.WaitGroup
	for range atATime {
		workers.Go(func() {
			for r := range p.queue {
				// A warning that a scenario does not expect is a false alarm.
				options := suites.Options{Variant: r.scenario.Origin.Variant, Artifacts: p.artifacts, Log: &r.log, FailOn: reports.Warning}
				_, r.err = suites.Run(ctx, r.scenario.Name, options)
				close(r.ended)
			}
		})
	}
	p.stop = func() {
		cancel()
		close(p.queue)
		workers.Wait()
	}
}
