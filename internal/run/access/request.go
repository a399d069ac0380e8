package access

import (
	"context"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// Request is something that an identity may want to do, as an authorizer sees it.
type Request struct {
	// Identity is a ServiceAccount, a User or a Group.
	Identity evidence.ID
	// Groups are those of a User, a line each, if the audit log gave them.
	Groups string
	Verb   string
	// Resource is such as pods or pods/log. It is empty for a Path.
	Group, Resource, Namespace, Name, Path string
}

// Attempt is a request from the audit log.
type Attempt struct {
	Request
	Allowed bool
	// Pod is the UID of the pod whose token it was made with, if any.
	Pod string
}

const accountPrefix = "system:serviceaccount:"

// By returns a request with nothing but who makes it.
func By(user string, groups []string) Request {
	if account, is := strings.CutPrefix(user, accountPrefix); is {
		namespace, name, _ := strings.Cut(account, ":")
		return Request{Identity: evidence.ID{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}}
	}
	return Request{Identity: evidence.ID{Kind: rbacv1.UserKind, Name: user}, Groups: strings.Join(groups, "\n")}
}

// String is such as "list deployments.apps in shop".
func (r Request) String() string {
	_, subresource, _ := strings.Cut(r.Resource, "/")
	return r.Verb + " " + r.Path + r.resource() + phrase.Optional("/", subresource) + phrase.Optional(" named ", r.Name) +
		phrase.Optional(" in ", r.Namespace)
}

func (r Request) resource() string {
	plural, _, _ := strings.Cut(r.Resource, "/")
	return plural + phrase.Optional(".", r.Group)
}

// allowed reports whether every member's authorizers allow it.
func (r Request) allowed(ctx context.Context, members []*kube.Client) (bool, error) {
	spec := authorizationv1.SubjectAccessReviewSpec{User: r.Identity.Name, Groups: []string{"system:authenticated"}}
	switch id := r.Identity; id.Kind {
	case rbacv1.UserKind:
		if r.Groups != "" {
			spec.Groups = strings.Split(r.Groups, "\n")
		}
	case rbacv1.GroupKind:
		spec.User, spec.Groups = "switchback:member", append(spec.Groups, id.Name)
	case rbacv1.ServiceAccountKind:
		spec.User = accountPrefix + id.Namespace + ":" + id.Name
		spec.Groups = append(spec.Groups, "system:serviceaccounts", "system:serviceaccounts:"+id.Namespace)
	}
	if plural, subresource, _ := strings.Cut(r.Resource, "/"); plural == "" {
		spec.NonResourceAttributes = &authorizationv1.NonResourceAttributes{Verb: r.Verb, Path: r.Path}
	} else {
		spec.ResourceAttributes = &authorizationv1.ResourceAttributes{
			Verb: r.Verb, Group: r.Group, Resource: plural, Subresource: subresource, Namespace: r.Namespace, Name: r.Name,
		}
	}
	for _, member := range members {
		var answer *authorizationv1.SubjectAccessReview
		err := kube.Retry(ctx, func(ctx context.Context) (err error) {
			review := &authorizationv1.SubjectAccessReview{Spec: spec}
			answer, err = member.AuthorizationV1().SubjectAccessReviews().Create(ctx, review, metav1.CreateOptions{})
			return err
		})
		if err != nil || !answer.Status.Allowed {
			return false, err
		}
	}
	return true, nil
}
