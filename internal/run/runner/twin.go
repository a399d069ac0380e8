package runner

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
	"github.com/switchback-k8s/switchback/internal/run/observe"
	"github.com/switchback-k8s/switchback/internal/run/testbed"
	"github.com/switchback-k8s/switchback/internal/run/twins"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

// twinBuild is the twin while it is built beside the last step. It stays up until it can be compared with the cluster.
type twinBuild struct {
	*factory
	final plan.State
	// original is the cluster under test, wanted a copy of its ledger, and last its last step.
	original *testbed.Testbed
	wanted   *ledger.Ledger
	last     *evidence.Step
	// reading is that of the cluster under test, once collected is closed.
	reading *observe.Reading

	cancel context.CancelFunc
	// read is closed once the twin has been read, collected once the cluster has, and done once twin is set.
	read, collected, done chan struct{}
	markRead              func()
	twin                  *evidence.Twin
}

func startTwin(ctx context.Context, f *factory, original *testbed.Testbed, last *evidence.Step) *twinBuild {
	b := &twinBuild{
		factory: f, final: f.plan.Steps[last.Number-1].After, original: original, wanted: original.Ledger.Clone(), last: last,
		read: make(chan struct{}), collected: make(chan struct{}), done: make(chan struct{}),
	}
	// Any program other than Kubernetes' own may act on any object.
	if len(b.final.Releases()) == 0 && !f.config.Containers {
		if dropped := b.wanted.DropBulkData(); dropped > 0 {
			f.note(fmt.Sprintf("the twin left out %d ConfigMaps and Secrets that nothing refers to", dropped))
		}
	}
	b.markRead = sync.OnceFunc(func() { close(b.read) })
	ctx, b.cancel = context.WithCancel(ctx)
	go func() {
		defer close(b.done)
		defer b.markRead()
		b.twin = b.get(ctx)
	}()
	return b
}

// timeLeft returns how much longer a twin's controllers must be given, before what it lacks can be called residue.
func (b *twinBuild) timeLeft(ctx context.Context, twin *evidence.Twin) time.Duration {
	b.markRead()
	select {
	case <-ctx.Done():
		return 0
	case <-b.collected:
		return rules.TwinWait(b.record, b.last, twin) - twin.Waited
	}
}

func (b *twinBuild) awaitReading() {
	if b != nil {
		<-b.read
	}
}

// finish is called once the step's evidence is complete.
func (b *twinBuild) finish(reading *observe.Reading) *evidence.Twin {
	b.last.Ended, b.reading = time.Now().UTC(), reading
	close(b.collected)
	<-b.done
	return b.twin
}

func (b *twinBuild) abandon() {
	b.cancel()
	<-b.done
}

// get takes the twin from the cache if it can. What a release's tool or controller does is known only by running it.
func (b *twinBuild) get(ctx context.Context) *evidence.Twin {
	if b.options.Twins == nil || len(b.final.Releases()) > 0 {
		return b.build(ctx)
	}
	spec, later := b.describe()
	programs := &digests{recorder: b.recorder}
	spec.Binaries = programs
	if err := b.options.Backend.Prepare(ctx, spec); err != nil {
		return &evidence.Twin{Gap: evidence.QuoteOf(err)}
	}
	key := twins.Key{Programs: programs.all, Spec: spec, Later: later, Wanted: b.wanted}
	suffices := func(cached *evidence.Twin) bool { return b.timeLeft(ctx, cached) <= 0 }
	twin := b.options.Twins.Get(ctx, key, suffices, func() *evidence.Twin { return b.build(ctx) })
	if twin.Reused {
		b.note("the twin is an earlier run's; --fresh-twin builds it anew")
	}
	return twin
}

// digests hands out a run's programs, and notes which.
type digests struct {
	*recorder
	all []string
}

func (d *digests) Path(ctx context.Context, program string, release clusters.Release) (string, error) {
	binary, err := d.binary(ctx, d.options.Binaries, program, release)
	d.all = append(d.all, binary.Digest)
	return binary.Path, err
}
