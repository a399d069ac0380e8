package evidence

import (
	"fmt"
	"strings"
)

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
