package progress

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/report/render"
)

// logAfter is how long a detail must stay to be worth a line in a log.
const logAfter = 10 * time.Second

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
		t.stage, t.since = stage, time.Now()
		t.log()
	})
}

// Detail says what the present stage is doing. Plain lines show it only if it lasts.
func (t *Task) Detail(detail string) {
	t.display.update(func() {
		if detail == t.detail {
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
		t.setDetail("")
		t.printTime(seconds)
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
