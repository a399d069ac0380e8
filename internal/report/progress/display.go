// Package progress tells the user what is going on: in lines that are redrawn on a terminal, and in plain lines elsewhere.
package progress

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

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
