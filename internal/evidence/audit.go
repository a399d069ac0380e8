package evidence

import (
	"fmt"
	"strings"
)

// Request is one successful write from the audit log.
type Request struct {
	Verb string `json:"verb"`
	// Resource is such as deployments.apps.
	Resource    string `json:"resource"`
	Subresource string `json:"subresource,omitempty"`
	Namespace   string `json:"namespace,omitempty"`
	Name        string `json:"name,omitempty"`
	User        string `json:"user"`
	// Agent is the program, such as kubectl/v1.34.3.
	Agent string `json:"agent"`
}

// HarnessAgent is the Agent of the requests that Switchback makes for a scenario's steps.
const HarnessAgent = "switchback"

// Client names who made a request.
func (r Request) Client() string { return r.Agent + " as " + r.User }

// ToolUser is the user that a release's tool is in the audit log.
func ToolUser(release string) string { return "switchback:release:" + release }

// ControllerUser is the user that a release's controller is, as a process on the host.
func ControllerUser(release string) string { return "switchback:controller:" + release }

// ControllerAccount is the ServiceAccount of a release's controller, as a pod.
func ControllerAccount(release string) string { return "switchback-" + release }

// By reports whether a request came from a release's tool or its controller.
func (r Request) By(release string) bool {
	return r.User == ToolUser(release) || r.User == ControllerUser(release) ||
		strings.HasPrefix(r.User, "system:serviceaccount:") && strings.HasSuffix(r.User, ":"+ControllerAccount(release))
}

// ControllerOf is the component that a release's controller is, in a Failure.
func ControllerOf(release string) string { return "the controller of " + release }

// Overtaken is an error if a step's own audit log shows that the cluster went on after it was read:
// a controller deleted an object that had been there before the step, and that the census still holds.
func (s *Step) Overtaken(before *Step) error {
	if s.RestoredTo > 0 {
		return nil
	}
	deleted := map[[3]string]Request{}
	for _, r := range s.Requests {
		// A user's request may be a dry run by its body, which the log does not show.
		if r.Verb == "delete" && strings.HasPrefix(r.Agent, "kube-controller-manager/") {
			deleted[[3]string{r.Resource, r.Namespace, r.Name}] = r
		}
	}
	for _, object := range s.Objects {
		r, found := deleted[[3]string{object.Resource, object.Namespace, object.Name}]
		if found && object.Deleting.IsZero() && object.Created <= before.Revision && !object.Expires {
			return fmt.Errorf("%s deleted %s after the cluster was read", r.Client(), object.ID)
		}
	}
	return nil
}
