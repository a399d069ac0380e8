package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var storageUndecodable = Rule{
	Name: "storage/undecodable", Severity: reports.Error, Blocks: true,
	Headline: "stored objects become unreadable",
	Summary:  "a running apiserver cannot read a stored object",
	Doc: `One object that an apiserver cannot decode, decrypt or convert breaks every list and watch of its resource, and /readyz may
pass all the same.

Every object in etcd is asked of every running apiserver that serves its kind: by a paged list, and then alone if the list did not
return it. "Not found" counts as a failure while etcd still holds the same bytes, unencrypted, as it does when a version looks under
another key. Nothing is inferred from discovery, since a stored version need not be a served one. An apiserver that is alive but never
becomes ready is asked too.`,
	Remedy: "Beforehand, on a version that can still read them, rewrite these objects in an encoding that this version " +
		"reads (" + rewriteCommand + "). If there is none, export them with kubectl get -o yaml, " +
		"and delete them only if nothing needs them.",
	unit: "reads of stored objects",
	check: func(q *pass) {
		for _, step := range q.answered() {
			for _, object := range step.Objects {
				q.examined += len(q.view(step).Serving(object.Group, object.Kind))
				for _, server := range step.Servers {
					if words := server.Unreadable[object.Key]; words != "" {
						// The message names the version, and must not blame a new one for what a snapshot's own could not read.
						if first := q.Steps[0]; q.inherited(first) && q.view(first).Unreadable(object) {
							server = first.Servers[0]
						}
						q.report(undecodable(step, server, object, words))
					}
				}
			}
		}
	},
}

func undecodable(step *evidence.Step, server *evidence.Server, object *evidence.Object, words evidence.Quote) violation {
	seen := violation{
		step: step.Number, lasting: true, object: object.Reported(""), output: words,
		message: fmt.Sprintf("%s cannot read %s %s", server.Version, cmp.Or(object.Resource, object.Kind), storedAs(object)),
	}
	if object.Encoding == evidence.Encrypted {
		seen.remedy = "Keep the key in the encryption configuration until every object has been rewritten with another (" +
			rewriteCommand + ")."
	}
	if strings.Contains(string(words), evidence.NotFoundAtKey) {
		seen.remedy = "No request reaches this key. Export the objects on a version that finds them, and create them again. " +
			"Take an etcd snapshot before you remove a leftover key with etcdctl."
	}
	return seen
}

// storedAs is such as "stored as v1beta1".
func storedAs(object *evidence.Object) string {
	switch object.Encoding {
	case evidence.Encrypted:
		return "encrypted with " + object.Encryption
	case evidence.Unrecognised:
		return "stored in no known encoding"
	}
	return "stored as " + object.Version
}
