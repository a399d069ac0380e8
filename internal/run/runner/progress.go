package runner

import (
	"slices"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
)

func (r *recorder) enter(step *evidence.Step) {
	r.mu.Lock()
	r.current, step.Began = step, time.Now().UTC()
	r.mu.Unlock()
	r.progress(Event{})
}

func (r *recorder) leave(step *evidence.Step) {
	step.Ended = time.Now().UTC()
	step.Seconds = seconds(step.Ended.Sub(step.Began))
	r.progress(Event{Finished: true, Seconds: step.Seconds})
}

func (r *recorder) progress(event Event) {
	r.mu.Lock()
	event.Step, event.Steps, event.Title = r.current.Number, len(r.record.Steps), r.current.Title
	r.mu.Unlock()
	if r.options.Progress != nil {
		r.options.Progress(event)
	}
}

func (r *recorder) doing(what string) { r.progress(Event{Doing: what}) }

func (r *recorder) backendEvent(event clusters.Event) {
	if event.Doing != "" {
		r.doing(event.Doing)
	}
	if event.Note != "" {
		r.note(event.Note)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.current.Began.IsZero() {
		r.current.InsideSeconds = seconds(time.Duration(r.current.InsideSeconds*float64(time.Second)) + event.Inside)
	}
}

func (r *recorder) note(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.record.Notes, text) {
		r.record.Notes = append(r.record.Notes, text)
	}
}
