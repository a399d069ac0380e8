package clusters

import "fmt"

// StartError means that a component did not become ready, or exited though nobody stopped it.
// A component that is alive but not ready is left running, so that it can be examined.
type StartError struct {
	Place
	Version string
	// Cause is "exited with status 1", or what its readiness check last said.
	Cause string
	// LogTail holds the last lines of its log.
	LogTail string
}

func (e *StartError) Error() string {
	return fmt.Sprintf("%s (%s) %s", e.Place, e.Version, e.Cause)
}

// Refusal means that the system under test, or one of its tools, declined to do something.
type Refusal struct {
	// By names who refused, such as "kubeadm upgrade apply on member 1".
	By string
	// Words is the refusal as it was given.
	Words string
}

func (e *Refusal) Error() string {
	return fmt.Sprintf("%s refused: %s", e.By, e.Words)
}
