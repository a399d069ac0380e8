package rules

import (
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

var orphansFinalizer = Rule{
	Name: "orphans/finalizer", Severity: reports.Error,
	Headline: "deletions never finish",
	Summary:  "a deletion that never finishes",
	Doc: `A deleted object stays until its finalizers are removed. If the program that should remove one has been replaced by a release
that does not know it, the object stays for ever, and so do its namespace and its CRD.

The rule fires for an object that is still there at the end of the path, more than deadlines.deletion after it was due to go. A
deletion that a later step lets finish is no finding.`,
	Remedy: "Keep a controller that removes this finalizer, or let the old one remove it from every object before you retire it. " +
		"Removing it by hand skips the clean-up that it stands for.",
	unit: "stored objects",
	check: func(q *pass) {
		end := q.end()
		if end == nil {
			return
		}
		for _, object := range end.Objects {
			q.examined++
			if object.Deleting.IsZero() || !object.Overdue {
				continue
			}
			message := "these objects were deleted, and have not gone"
			if len(object.Finalizers) > 0 {
				message = "deletion waits for ever on " + strings.Join(object.Finalizers, ", ")
			}
			q.event(end.Number, object.Reported(string(object.Blocked)), "%s", message).since = q.deletedIn(object, end).Number
		}
	},
}
