package collect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/access"
)

// AuditPolicy logs who asked for what, and never a request's body.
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
  - {group: authentication.k8s.io}
  - {group: authorization.k8s.io}
- {level: None, nonResourceURLs: ["*"]}
- {level: None, verbs: [get, list, watch], userGroups: [system:masters]}
- {level: None, verbs: [get, list, watch], users: [system:kube-controller-manager, system:kube-scheduler]}
- {level: Metadata, userGroups: [system:serviceaccounts]}
- {level: None, resources: [{group: coordination.k8s.io}]}
- {level: Metadata}
`

type auditUser struct {
	Username string
	Groups   []string
	Extra    struct {
		Pod []string `json:"authentication.kubernetes.io/pod-uid"`
	}
}

type auditEvent struct {
	Verb, RequestURI, UserAgent string
	User, ImpersonatedUser      auditUser
	ObjectRef                   struct{ APIGroup, Resource, Subresource, Namespace, Name string }
	ResponseStatus              struct{ Code int }
	Annotations                 struct {
		Decision string `json:"authorization.k8s.io/decision"`
	}
}

// Requests picks out of an audit log the writes that took effect, and the distinct things that clients other than Kubernetes' own
// asked for. It goes on past a line that it cannot read.
func Requests(log []byte) (requests []evidence.Request, attempts []access.Attempt, damage error) {
	seen := map[access.Attempt]bool{}
	for line := range bytes.Lines(log) {
		var event auditEvent
		if err := json.Unmarshal(line, &event); err != nil {
			damage = fmt.Errorf("read the audit log: %w", err)
			continue
		}
		if strings.HasPrefix(event.ObjectRef.Namespace, evidence.ProbeNamespace) {
			continue
		}
		if event.wrote() {
			requests = append(requests, event.request())
		}
		if attempt, counts := event.attempt(); counts && !seen[attempt] {
			seen[attempt], attempts = true, append(attempts, attempt)
		}
	}
	return requests, attempts, damage
}

func (e auditEvent) wrote() bool {
	lease := e.ObjectRef.APIGroup == "coordination.k8s.io" && !strings.HasPrefix(e.Verb, "delete")
	return e.ResponseStatus.Code < http.StatusMultipleChoices && !slices.Contains([]string{"get", "list", "watch"}, e.Verb) &&
		!strings.Contains(e.RequestURI, "dryRun=") && e.ObjectRef.Subresource != "status" && !lease
}

func (e auditEvent) request() evidence.Request {
	target := e.ObjectRef
	request := evidence.Request{
		Verb: e.Verb, Resource: strings.TrimSuffix(target.Resource+"."+target.APIGroup, "."), Subresource: target.Subresource,
		Namespace: target.Namespace, Name: target.Name, User: e.user().Username,
	}
	request.Agent, _, _ = strings.Cut(e.UserAgent, " ")
	// The log puts a Namespace inside itself.
	if request.Resource == "namespaces" {
		request.Namespace = ""
	}
	return request
}

// attempt is false for Switchback's requests and Kubernetes' own, and for those that no authorizer can refuse.
func (e auditEvent) attempt() (access.Attempt, bool) {
	user, target := e.user(), e.ObjectRef
	program, _, _ := strings.Cut(e.UserAgent, "/")
	own := slices.Contains([]string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kubeadm"}, program) ||
		program == evidence.HarnessAgent || program == evidence.HarnessAgent+"-simulator" || slices.Contains(user.Groups, "system:masters")
	request := access.By(user.Username, user.Groups)
	request.Verb, request.Group, request.Resource = e.Verb, target.APIGroup, target.Resource+phrase.Optional("/", target.Subresource)
	// An authorizer does not know the name of what is being created.
	if request.Namespace = target.Namespace; e.Verb != "create" || target.Subresource != "" {
		request.Name = target.Name
	}
	attempt := access.Attempt{Request: request, Allowed: e.Annotations.Decision == "allow", Pod: strings.Join(user.Extra.Pod, "")}
	return attempt, !own && e.Annotations.Decision != ""
}

func (e auditEvent) user() auditUser {
	if e.ImpersonatedUser.Username != "" {
		return e.ImpersonatedUser
	}
	return e.User
}
