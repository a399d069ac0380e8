package rules

import (
	"maps"
	"regexp"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var releasesCredentialChanged = Rule{
	Name: "releases/credential-changed", Severity: reports.Warning, edition: evidence.WithOutlook,
	Headline: "credentials change",
	Summary:  "a Secret that running pods use got a new value that nobody asked for",
	Doc: `A password that is drawn anew at each upgrade no longer matches the database, or the clients, that have the old one. The rule
compares salted digests of each Secret that a running pod needed before an upgrade or a rollback.

A value was asked for if an exec step wrote it or a manifest states it. For Helm that means that rendering the chart once more gives it
again. A value that no manifest states, as from a hook or an operator, is exempt if the twin has the same one. Without a twin that has
the key, it counts if the key is named like a credential.`,
	Remedy: "Give the value yourself, in the chart's values or an existing Secret, " +
		"or make the release look up and keep the one that it finds.",
	unit: "Secrets in use",
	check: func(q *pass) {
		wanted := wantedIndex{}
		q.transitions(func(before, step *evidence.Step) {
			if !q.upgrades(step) || step.Opaque {
				return
			}
			used := map[evidence.ID]bool{}
			for _, pod := range before.Objects {
				for _, id := range pod.References {
					used[id] = used[id] || pod.Is("", "Pod") && pod.Node != ""
				}
			}
			for _, secret := range before.Objects {
				now := q.view(step).Named(secret.ID)
				if len(secret.Keys) == 0 || !used[secret.ID] || now == nil || secret.Name == evidence.ControllerAccount(step.Release) {
					continue
				}
				q.examined++
				stated := wanted.at(step)[secret.ID].Stated
				changed := slices.DeleteFunc(slices.Sorted(maps.Keys(secret.Keys)), func(key string) bool {
					return now.Keys[key] == "" || now.Keys[key] == secret.Keys[key] || !madeUp(q, secret.ID, key, stated)
				})
				if len(changed) > 0 {
					q.event(step.Number, now.Reported(few(changed)), "%s, which running pods use, got new values that nobody asked for",
						subject)
				}
			}
		})
	},
}

var credentialName = regexp.MustCompile(`(?i)pass|secret|token|key|cred|crt|cert`)

func madeUp(q *pass, secret evidence.ID, key string, stated evidence.Stated) bool {
	if slices.Contains(stated.Keys, key) {
		return slices.Contains(stated.Generated, key)
	}
	// The digests of a twin from another run have another salt.
	if q.Twin != nil && !q.Twin.ReadAtOnce && !q.Twin.Reused {
		last, fresh := q.view(q.Steps[len(q.Steps)-1]).Named(secret), q.twinView().Named(secret)
		if last != nil && fresh != nil && last.Keys[key] != "" && fresh.Keys[key] != "" {
			return last.Keys[key] != fresh.Keys[key]
		}
	}
	return credentialName.MatchString(key)
}
