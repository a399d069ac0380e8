//go:build !unit

package runner_test

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/switchback-k8s/switchback/clusters/local"
	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/run/runner"
	"github.com/switchback-k8s/switchback/internal/run/twins"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/testing/etcdtest"
)

// BenchmarkPhases says where the time of a downgrade goes, by what each step says that it is doing.
func BenchmarkPhases(b *testing.B) {
	var (
		mu      sync.Mutex
		spent   map[string]time.Duration
		phase   string
		since   time.Time
		variant = regexp.MustCompile(`^starting .*`)
	)
	store := etcdtest.Binaries(b)
	options := runner.Options{Backend: local.New(), Binaries: store, Twins: twins.In(b.TempDir(), false), Artifacts: b.TempDir()}
	options.Progress = func(event runner.Event) {
		mu.Lock()
		defer mu.Unlock()
		if phase != "" && spent != nil {
			spent[phase] += time.Since(since)
		}
		doing := cmp.Or(variant.ReplaceAllString(event.Doing, "starting components"), "acting")
		phase, since = fmt.Sprintf("s/%d-%s", event.Step, strings.ReplaceAll(doing, " ", "-")), time.Now()
	}
	run := func() {
		plan := must(runner.Plan(b.Context(), must(scenario.Find("downgrade", batch.Vocabulary()))[0], options))
		if result, _, err := runner.Run(b.Context(), plan, options); err != nil || !result.Conclusive {
			b.Fatal("the run was not conclusive: ", err)
		}
		options.Progress(runner.Event{})
		phase = ""
	}
	run()
	spent = map[string]time.Duration{}
	for b.Loop() {
		run()
	}
	for phase, total := range spent {
		if mean := total.Seconds() / float64(b.N); mean >= 0.05 {
			b.ReportMetric(mean, phase)
		}
	}
}
