package progress

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/switchback-k8s/switchback/internal/backend/binaries"
)

// terminal keeps the lines that a screen would show.
type terminal struct{ lines []string }

var eraseUp = regexp.MustCompile(`^\r\x1b\[(\d+)A\x1b\[J$`)

func (t *terminal) Write(text []byte) (int, error) {
	if erase := eraseUp.FindSubmatch(text); erase != nil {
		n, err := strconv.Atoi(string(erase[1]))
		t.lines = t.lines[:len(t.lines)-n]
		return len(text), err
	}
	t.lines = append(t.lines, strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")...)
	return len(text), nil
}

func shows(t *testing.T, d *Display, screen *terminal, want ...string) {
	t.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	if diff := cmp.Diff(want, screen.lines); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLiveLinesMoveAndLeaveOnlyWhatFinished(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		screen := &terminal{}
		d := Live(screen, func() (int, int) { return 40, 24 })
		run := d.Start("upgrade")
		run.Begin("[1/2] start")
		run.Detail("a detail that is too long for the line")
		d.Fetching(binaries.Progress{What: "download etcd"})
		d.Fetching(binaries.Progress{What: "download etcd", Done: 5 << 20, Total: 20 << 20})
		<-time.After(2*time.Second + frameInterval/2)
		shows(t, d, screen, "⠦ upgrade: [1/2] start: a detail … (2s)", "⠦ download etcd: 25% of 20 MiB (2s)")

		d.Fetching(binaries.Progress{What: "download etcd", Finished: true})
		run.Finish(3)
		run.Detail("tearing down")
		if diff := cmp.Diff([]string{"upgrade: tearing down"}, d.Pending()); diff != "" {
			t.Error(diff)
		}
		run.End()
		shows(t, d, screen, "download etcd (took 2.1s)", "upgrade: [1/2] start (took 3.0s)")
	})
}

func TestPlainLinesAreOnlyAdded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := &terminal{}
		d := Plain(log)
		for done := range int64(3) {
			d.Fetching(binaries.Progress{What: "download etcd", Done: done, Total: 2, Finished: done == 2})
		}
		run := d.Start("::upgrade")
		run.Begin("start")
		run.Detail("soon over")
		run.Detail("a\nb")
		<-time.After(2 * logAfter)
		run.Detail("soon over")
		run.Finish(65)
		run.End()
		<-time.After(2 * logAfter)
		shows(t, d, log, "download etcd", "download etcd (took 0.0s)",
			": :upgrade: start", ": :upgrade: start: a b", ": :upgrade: start (took 1m5s)")
	})
}

func TestABriefLogHasOnlyTheStagesThatDragOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		screen := &terminal{}
		d := Plain(screen)
		d.Brief()
		run := d.Start("upgrade")
		run.Begin("[1/2] start")
		run.Detail("starting etcd")
		<-time.After(briefLogAfter / 2)
		run.Finish(30)
		run.Begin("[2/2] upgrade")
		run.Detail("waiting for the scheduler")
		<-time.After(2 * briefLogAfter)
		run.Finish(120)
		run.End()
		shows(t, d, screen, "upgrade: [2/2] upgrade: waiting for the scheduler")
	})
}
