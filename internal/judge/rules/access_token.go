package rules

import (
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var accessToken = Rule{
	Name: "access/token", Severity: reports.Error, edition: evidence.WithOutlook,
	Headline: "tokens stop working",
	Summary:  "a ServiceAccount token that was issued earlier is no longer accepted",
	Doc: `A pod keeps its token for up to an hour, and many clients for longer. So each member issues one as the cluster starts and after
each restart, and every member must accept all of them from then on.

A token also dies with its ServiceAccount. So the rule fires when a step under test deletes one and makes it again, while a pod that
mounts its token keeps running.`,
	Remedy: "Keep the old issuer as a second --service-account-issuer and in --api-audiences, and the old key in " +
		"--service-account-key-file, until every token has been renewed.",
	unit: "tokens",
	check: func(q *pass) {
		q.transitions(func(before, step *evidence.Step) { checkAccounts(q, before, step) })
		for _, step := range q.observed() {
			if !step.Restarts && step.Number > 1 {
				continue
			}
			q.has(step, evidence.Tokens) // Those that could be tried still count.
			for _, token := range step.Tokens {
				switch q.examined++; {
				case token.Refusal == "":
				case token.Issued < step.Number:
					q.state(step.Number, noObject, "ServiceAccount tokens that were issued earlier are refused, "+
						"so running pods get 401 Unauthorized until theirs are renewed").output = token.Refusal
				default:
					q.state(step.Number, noObject, "a ServiceAccount token that one apiserver has just issued is refused, "+
						"so pods get 401 Unauthorized from some or all of them").output = token.Refusal
				}
			}
		}
	},
}

func checkAccounts(q *pass, before, step *evidence.Step) {
	was, now := q.view(before), q.view(step)
	holders := map[evidence.ID][]string{}
	for _, pod := range step.Objects {
		if pod.HasToken && pod.Deleting.IsZero() && was.WithUID(pod.UID) != nil && len(pod.References) > 0 {
			q.examined++
			holders[pod.References[0]] = append(holders[pod.References[0]], pod.Name)
		}
	}
	for _, account := range step.Objects {
		if earlier := was.Named(account.ID); len(holders[account.ID]) > 0 && earlier != nil && now.WithUID(earlier.UID) == nil {
			q.event(step.Number, account.Reported("used by "+few(holders[account.ID])),
				"%s was deleted and made again, "+
					"so pods that keep running get 401 Unauthorized until their tokens are renewed", subject).remedy =
				"Update the ServiceAccount in place; with Helm, do not make it a hook. Or restart its pods at the same time."
		}
	}
}
