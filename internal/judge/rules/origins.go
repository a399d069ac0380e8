package rules

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// origins tells where the objects of one step came from.
type origins struct {
	q      *inquiry
	at     *evidence.Step
	wanted map[evidence.ID]bool
}

func originsAt(q *inquiry, at *evidence.Step) origins {
	o := origins{q, at, map[evidence.ID]bool{}}
	for _, wanted := range at.Wanted {
		o.wanted[evidence.IDOf(wanted.Object)] = true
	}
	return o
}

// commanded reports whether a command made the object, or one that owns it.
func (o origins) commanded(object *evidence.Object) bool {
	return slices.ContainsFunc(lineage(o.q.view(o.at), object), func(one *evidence.Object) bool { return o.q.born(one, o.at).Opaque })
}

// scenarios reports whether the scenario made the object, or one that owns it, in any way.
func (o origins) scenarios(object *evidence.Object) bool {
	return o.commanded(object) || slices.ContainsFunc(lineage(o.q.view(o.at), object), func(one *evidence.Object) bool { return o.wanted[one.ID] })
}

// lineage returns an object, its owner, that one's owner and so on, for as long as they exist.
// Of several owners it follows the controller.
func lineage(view *evidence.View, object *evidence.Object) []*evidence.Object {
	var line []*evidence.Object
	for object != nil && !slices.Contains(line, object) {
		line = append(line, object)
		if len(object.Owners) == 0 {
			break
		}
		object = view.WithUID(object.Owners[max(0, object.ControllerIndex())].UID)
	}
	return line
}
