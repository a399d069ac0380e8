package collect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

// AuditPolicy logs who wrote what, and never a request's body.
const AuditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- {level: None, namespaces: [` + evidence.ProbeNamespace + `]}
- {level: Metadata, verbs: [delete, deletecollection]}
- level: None
  resources:
  - {group: "", resources: [events, "*/status", serviceaccounts/token]}
  - {group: events.k8s.io}
  - {group: coordination.k8s.io}
  - {group: authentication.k8s.io}
  - {group: authorization.k8s.io}
- {level: Metadata, verbs: [create, update, patch]}
`

// Requests picks out of an audit log the writes that took effect. It goes on past a line that it cannot read.
func Requests(log []byte) ([]evidence.Request, error) {
	var requests []evidence.Request
	var damage error
	for line := range bytes.Lines(log) {
		var event struct {
			Verb, RequestURI, UserAgent string
			User                        struct{ Username string }
			ImpersonatedUser            struct{ Username string }
			ObjectRef                   struct{ APIGroup, Resource, Subresource, Namespace, Name string }
			ResponseStatus              struct{ Code int }
		}
		if err := json.Unmarshal(line, &event); err != nil {
			damage = fmt.Errorf("read the audit log: %w", err)
			continue
		}
		target := event.ObjectRef
		if event.ResponseStatus.Code >= http.StatusMultipleChoices || strings.Contains(event.RequestURI, "dryRun=") ||
			target.Subresource == "status" || strings.HasPrefix(target.Namespace, evidence.ProbeNamespace) {
			continue
		}
		request := evidence.Request{
			Verb: event.Verb, Resource: strings.TrimSuffix(target.Resource+"."+target.APIGroup, "."), Subresource: target.Subresource,
			Namespace: target.Namespace, Name: target.Name, User: event.User.Username,
		}
		request.Agent, _, _ = strings.Cut(event.UserAgent, " ")
		if event.ImpersonatedUser.Username != "" {
			request.User = event.ImpersonatedUser.Username
		}
		// The log puts a Namespace inside itself.
		if request.Resource == "namespaces" {
			request.Namespace = ""
		}
		requests = append(requests, request)
	}
	return requests, damage
}
