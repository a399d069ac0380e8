package rules

import (
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var storageCRDVersions = Rule{
	Name: "storage/crd-versions", Severity: reports.Error,
	Headline: "a CRD drops a version that is still stored",
	Summary:  "an object is stored in a version that its CRD's storedVersions or versions lacks",
	Doc: `A CRD's status.storedVersions must list every version that its objects are stored in: it is all that stops such a version from
being removed. Anyone may edit that list, so the rule compares it, and spec.versions, with the version in each object's bytes.

Encrypted objects do not show their version, and are not counted.`,
	Remedy: "Put the version back in the CRD, write every object again (" + rewriteCommand + "), and only then remove it.",
	unit:   "custom objects",
	check: func(q *pass) {
		for _, step := range q.answered() {
			definitions := map[evidence.ID]*evidence.Object{}
			for _, crd := range step.Objects {
				if d := crd.Defines; d != nil && len(d.StoredVersions) > 0 {
					definitions[evidence.ID{Group: d.Group, Kind: d.Kind}] = crd
				}
			}
			for _, object := range step.Objects {
				crd := definitions[evidence.ID{Group: object.Group, Kind: object.Kind}]
				if crd == nil || !object.ShowsVersion() {
					continue
				}
				q.examined++
				if message := crd.Defines.Complaint(crd.Name, object.Version); message != "" {
					q.state(step.Number, object.Reported(""), "%s", message)
				}
			}
		}
	},
}
