package evidence

import "strings"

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
