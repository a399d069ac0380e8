package rules

import (
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var storageNoNamespace = Rule{
	Name: "storage/no-namespace", Severity: reports.Error,
	Headline: "objects outlive their namespace",
	Summary:  "etcd holds objects of a namespace that is gone",
	Doc: `Deleting a namespace must delete all that is in it. The namespace controller only empties the resources that are served at the
time, so objects of an unserved kind stay, as do those of a namespace whose finalizer was forced off. They reappear in any later
namespace of the same name.

Objects that etcd will expire by itself, such as Events, are exempt.`,
	Remedy: "Create the namespace again while the objects' API is served, then delete it and let it finish.",
	unit:   "namespaced objects",
	check: func(q *pass) {
		for _, step := range q.having(evidence.Census) {
			view := q.view(step)
			for _, object := range step.Objects {
				if object.Namespace == "" || object.Expires {
					continue
				}
				q.examined++
				if view.Named(evidence.ID{Kind: "Namespace", Name: object.Namespace}) == nil {
					q.state(step.Number, object.Reported(""), "namespace %s is gone, but etcd holds objects in it", object.Namespace)
				}
			}
		}
	},
}
