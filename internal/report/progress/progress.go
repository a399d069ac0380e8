// Package progress tells the user what is going on: in lines that are redrawn on a terminal, and in plain lines elsewhere.
package progress

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/report/render"
)

const frameInterval = 125 * time.Millisecond

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// Size gives a terminal's columns and rows, which may change.
type Size func() (columns, rows int)

// Display shows the tasks that are under way. It is safe for concurrent use.
// A failure to write is ignored.
type Display struct {
	out io.Writer
	// size is nil for plain lines.
	size Size

	mu    sync.Mutex
	tasks []*Task
	// brief is whether stages leave no lines.
	brief bool
	// drawn counts the lines at the foot of the terminal that the next frame replaces.
	drawn int
	timer *time.Timer
}

// Plain returns a display that only ever adds lines, as a log needs.
func Plain(out io.Writer) *Display {
	return &Display{out: out}
}

// Live returns a display that keeps one moving line for each task at the foot of a terminal.
// Once every task has ended it has left nothing there.
func Live(out io.Writer, size Size) *Display {
	return &Display{out: out, size: size}
}

// Brief keeps the stages of tasks out of the lines that stay, for a command with too many to read. A log still gets those that drag on.
func (d *Display) Brief() {
	d.update(func() { d.brief = true })
}

// Say adds a line that stays.
func (d *Display) Say(line string) {
	d.update(func() { d.print(line) })
}

// Aside lets write use the terminal, or a stream that shares it, undisturbed.
func (d *Display) Aside(write func() error) (err error) {
	d.update(func() { err = write() })
	return err
}

// Pending describes the tasks that have not ended.
func (d *Display) Pending() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	var pending []string
	for _, task := range d.tasks {
		pending = append(pending, task.String())
	}
	return pending
}

func (d *Display) print(line string) {
	_, _ = fmt.Fprintln(d.out, render.Line(line))
}

// update makes a change, which may print, with the moving lines out of the way.
func (d *Display) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.drawn > 0 {
		_, _ = fmt.Fprintf(d.out, "\r\x1b[%dA\x1b[J", d.drawn)
		d.drawn = 0
	}
	change()
	if d.size != nil && len(d.tasks) > 0 {
		d.draw()
	}
}

func (d *Display) draw() {
	columns, rows := d.size()
	var frame strings.Builder
	// A line that wrapped, or scrolled away, could not be taken back.
	for _, task := range d.tasks[:min(len(d.tasks), max(1, rows-1))] {
		elapsed := time.Since(task.since)
		tail := fmt.Sprintf(" (%s)", elapsed.Truncate(time.Second))
		line := []rune(fmt.Sprintf("%c %s", spinner[int(elapsed/frameInterval)%len(spinner)], render.Line(task.String())))
		if room := max(1, columns-1-len(tail)); len(line) > room {
			line = append(line[:room-1], '…')
		}
		fmt.Fprintln(&frame, string(line)+tail)
		d.drawn++
	}
	_, _ = io.WriteString(d.out, frame.String())
	if d.timer != nil {
		d.timer.Stop()
	}
	d.timer = time.AfterFunc(frameInterval, func() { d.update(func() {}) })
}

func (d *Display) remove(task *Task) {
	d.tasks = slices.DeleteFunc(d.tasks, func(other *Task) bool { return other == task })
}

// logAfter is how long a detail must stay to be worth a line in a log, and briefLogAfter how long a stage must in a brief one.
const (
	logAfter      = 10 * time.Second
	briefLogAfter = time.Minute
)

// Task is one piece of work that goes through stages, such as a run.
type Task struct {
	display *Display
	name    string
	// stage and detail may be empty.
	stage, detail string
	since         time.Time
	// reminder logs the detail once it has lasted.
	reminder *time.Timer
}

// Start adds a task, which must be ended. Its name leads each of its lines.
func (d *Display) Start(name string) *Task {
	task := &Task{display: d, name: name, since: time.Now()}
	d.update(func() { d.tasks = append(d.tasks, task) })
	return task
}

// Begin enters a stage.
func (t *Task) Begin(stage string) {
	t.display.update(func() {
		t.setDetail("")
		if t.stage, t.since = stage, time.Now(); !t.display.brief {
			t.log()
			return
		}
		since := t.since
		t.reminder = time.AfterFunc(briefLogAfter, func() {
			t.display.update(func() {
				if t.since.Equal(since) && slices.Contains(t.display.tasks, t) {
					t.log()
				}
			})
		})
	})
}

// Detail says what the present stage is doing. Plain lines show it only if it lasts.
func (t *Task) Detail(detail string) {
	t.display.update(func() {
		if detail == t.detail || t.display.brief && t.stage != "" {
			t.detail = detail
			return
		}
		t.setDetail(detail)
		t.reminder = time.AfterFunc(logAfter, func() {
			t.display.update(func() {
				if t.detail == detail {
					t.log()
				}
			})
		})
	})
}

func (t *Task) setDetail(detail string) {
	if t.detail = detail; t.reminder != nil {
		t.reminder.Stop()
	}
}

// Finish leaves the present stage, in a line that stays.
func (t *Task) Finish(seconds float64) {
	t.display.update(func() {
		if t.setDetail(""); !t.display.brief {
			t.printTime(seconds)
		}
		t.stage, t.since = "", time.Now()
	})
}

// End removes the task.
func (t *Task) End() {
	t.display.update(func() {
		t.setDetail("")
		t.display.remove(t)
	})
}

func (t *Task) String() string {
	return strings.Join(slices.DeleteFunc([]string{t.name, t.stage, t.detail}, func(part string) bool { return part == "" }), ": ")
}

// log stands in for the moving line where there is none.
func (t *Task) log() {
	if t.display.size == nil {
		t.display.print(t.String())
	}
}

func (t *Task) printTime(seconds float64) {
	t.display.print(fmt.Sprintf("%s (took %s)", t, render.Duration(seconds)))
}

// Fetching shows the progress of a download or a build. Plain lines show only its start and its end.
func (d *Display) Fetching(event binaries.Progress) {
	d.mu.Lock()
	if task := d.find(event.What); task != nil && !event.Finished {
		// Such an event comes with every read. The next frame shows it.
		task.detail = amount(event)
		d.mu.Unlock()
		return
	}
	d.mu.Unlock()
	d.update(func() {
		switch task := d.find(event.What); {
		case task == nil && !event.Finished:
			task = &Task{display: d, name: event.What, since: time.Now()}
			d.tasks = append(d.tasks, task)
			task.log()
		case task != nil && event.Finished:
			task.detail = ""
			task.printTime(time.Since(task.since).Seconds())
			d.remove(task)
		}
	})
}

func (d *Display) find(name string) *Task {
	if i := slices.IndexFunc(d.tasks, func(task *Task) bool { return task.name == name }); i >= 0 {
		return d.tasks[i]
	}
	return nil
}

func amount(event binaries.Progress) string {
	const mebibyte = 1 << 20
	switch {
	case event.Total > 0:
		return fmt.Sprintf("%d%% of %d MiB", 100*event.Done/event.Total, event.Total/mebibyte)
	case event.Done > 0:
		return fmt.Sprintf("%d MiB", event.Done/mebibyte)
	}
	return ""
}
