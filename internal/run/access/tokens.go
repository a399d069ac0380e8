// Package access finds out whether those who could use the API still can.
package access

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// Tokens holds ServiceAccount tokens, as long-running pods do. The zero value is ready.
type Tokens struct{ held []heldToken }

type heldToken struct {
	step    int
	token   string
	expires time.Time
}

// Check has each member issue a token, and then shows every token so far to every member.
func (t *Tokens) Check(ctx context.Context, members []*kube.Client, step int) ([]evidence.Token, error) {
	var issueErr error
	for _, member := range members {
		issueErr = cmp.Or(issueErr, t.issue(ctx, member, step))
	}
	t.held = slices.DeleteFunc(t.held, func(held heldToken) bool { return time.Until(held.expires) < time.Minute })
	var answers []evidence.Token
	for _, held := range t.held {
		if len(answers) == 0 || answers[len(answers)-1].Issued != held.step {
			answers = append(answers, evidence.Token{Issued: held.step})
		}
		for _, member := range members {
			review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: held.token}}
			var status authenticationv1.TokenReviewStatus
			if err := kube.Retry(ctx, func(ctx context.Context) error {
				answer, err := member.AuthenticationV1().TokenReviews().Create(ctx, review, metav1.CreateOptions{})
				if err == nil {
					status = answer.Status
				}
				return err
			}); err != nil {
				return answers, fmt.Errorf("review a token: %w", err)
			}
			if !status.Authenticated {
				answers[len(answers)-1].Refusal = evidence.Quote(cmp.Or(status.Error, "not authenticated"))
			}
		}
	}
	return answers, issueErr
}

func (t *Tokens) issue(ctx context.Context, member *kube.Client, step int) error {
	const name, lifetime = "token-holder", 7 * 24 * time.Hour
	accounts := member.CoreV1().ServiceAccounts(evidence.ProbeNamespace)
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(lifetime.Seconds()))}}
	err := kube.Retry(ctx, func(ctx context.Context) error {
		if len(t.held) == 0 {
			_, err := accounts.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
			if err != nil && !apierrors.IsAlreadyExists(err) {
				return err
			}
		}
		answer, err := accounts.CreateToken(ctx, name, request, metav1.CreateOptions{})
		if err == nil {
			t.held = append(t.held, heldToken{step, answer.Status.Token, answer.Status.ExpirationTimestamp.Time})
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("get a token: %w", err)
	}
	return nil
}
