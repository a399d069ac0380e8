package lab

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/tree"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/survey"
)

// finding is a difference that is still being worked on.
type finding struct {
	evidence.Difference
	// field is the name by type, and object the smallest.
	field  string
	path   tree.Path
	object tree.Object
}

// record examines an object, and makes it a finding at a path, or adds it to one of the same field and effects.
func (q *inquiry) record(ctx context.Context, object tree.Object, path tree.Path, wanted func(tree.Change) bool) {
	reception, err := q.examine(ctx, object, wanted)
	types := reception.Types()
	if q.gap(err); len(types) == 0 {
		return
	}
	field, place, value := q.kind.Schema.FieldAt(path), q.place(path), tree.Get(object, path)
	if q.kind.Schema.Declared(path).Name() == "metadata" {
		field = place
	}
	i := slices.IndexFunc(q.findings, func(f *finding) bool { return f.field == field && slices.Equal(f.Types(), types) })
	if i < 0 {
		f := &finding{field: field, path: path, object: object}
		f.Difference = evidence.Difference{
			Direction: q.direction, APIVersion: q.kind.APIVersion, Kind: q.kind.Kind, Path: place, Reception: reception,
		}
		q.shrink(ctx, f, wanted)
		i, q.findings = len(q.findings), append(q.findings, f)
	}
	f := q.findings[i]
	listed := slices.ContainsFunc(f.Values, func(other json.RawMessage) bool { return string(other) == tree.Text(value) })
	switch {
	case f.Path != place && !slices.Contains(f.AlsoAt, place):
		f.AlsoAt = append(f.AlsoAt, place)
	case f.Path == place && len(reception.Defaults) == 0 && !listed && (len(f.Values) == 0 || value != nil && !survey.IsWild(value)):
		f.Values = append(f.Values, json.RawMessage(tree.Text(value)))
	}
}

// shrink leaves of a finding's object only what it takes to have the same effects for the same reasons.
func (q *inquiry) shrink(ctx context.Context, f *finding, wanted func(tree.Change) bool) {
	start, types := f.object, f.Types()
	symptoms := q.offer(ctx, start).symptoms()
	f.object = tree.Shrink(start, func(smaller tree.Object) bool {
		was, is := tree.Get(start, f.path), tree.Get(smaller, f.path)
		if !survey.Identified(smaller, start) || (was == nil) != (is == nil) || tree.Hollow(was) != tree.Hollow(is) ||
			!q.from.Try(ctx, smaller).Accepted() || !slices.Equal(q.offer(ctx, smaller).symptoms(), symptoms) {
			return false
		}
		reception, err := q.examine(ctx, smaller, wanted)
		if err != nil || !slices.Equal(reception.Types(), types) {
			return false
		}
		f.Reception = reception
		return true
	})
	f.Object = raw(f.object)
}

// tryTemplates puts each finding's spec into the kinds that embed it, and those that embed them.
func (q *inquiry) tryTemplates(ctx context.Context) {
	for _, f := range q.findings {
		if len(f.path) > 1 && f.path[0] == "spec" && len(f.Defaults) == 0 {
			q.embed(ctx, f, q.kind, f.object, f.path)
			slices.SortFunc(f.Templates, func(a, b evidence.Template) int { return strings.Compare(a.Kind, b.Kind) })
		}
	}
}

func (q *inquiry) embed(ctx context.Context, f *finding, kind *survey.Kind, object tree.Object, path tree.Path) {
	for _, outer := range q.kinds {
		for _, embedding := range outer.Embeds {
			tried := slices.ContainsFunc(f.Templates, func(t evidence.Template) bool { return t.Kind == outer.Kind })
			if tried || embedding.Of != kind.Resource {
				continue
			}
			grafted, at := embedding.Graft(object), embedding.Path.To(path[1:]...)
			if !q.from.Counts(ctx, &survey.Probe{Object: grafted, Path: at}) {
				continue
			}
			reception, err := q.examine(ctx, grafted, none)
			if q.gap(err); err != nil {
				continue
			}
			f.Templates = append(f.Templates, evidence.Template{Kind: outer.Kind, Object: raw(grafted), Reception: reception})
			if at[0] == "spec" {
				q.embed(ctx, f, outer, grafted, at)
			}
		}
	}
}
