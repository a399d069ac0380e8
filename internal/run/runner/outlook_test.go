//go:build !unit

package runner_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/reports"
)

// wantDetails looks for some words in what the findings say of their objects.
func wantDetails(t *testing.T, result *reports.Result, want ...string) {
	t.Helper()
	var details string
	for _, finding := range result.Findings {
		for _, object := range finding.Objects {
			details += object.Name + ": " + object.Detail + "\n"
		}
	}
	for _, words := range want {
		if !strings.Contains(details, words) {
			t.Errorf("%q is not among\n%s", words, details)
		}
	}
}

func TestWhatWouldBreakNextIsFoundAndWhatWasAskedForIsNot(t *testing.T) {
	result, _ := trip{scenario: "outlook"}.run(t)
	wantFindings(t, result,
		"access/denied 6 support", "objects/disconnected 6 front", "objects/drifted 6 main", "objects/unwritable 6 main",
		"releases/capacity-dipped 6 reset", "releases/credential-changed 6 drawn", "services/no-endpoints 6 ports",
		"workloads/next-pod 6 nightly", "workloads/next-pod 6 puller", "workloads/next-pod 6 reader")
	wantDetails(t, result,
		"support: list pods in default\n", "main: spec.speed\n", "status.conditions[0].reason: Required", "reset: from 3 Ready to 1",
		"drawn: password\n", "spec.ports[0].targetPort", "no PriorityClass with name nightly", "puller: spec.imagePullSecrets\n",
		"reader: the key level of ConfigMap default/settings\n")
	if already := result.Preexisting; len(already) != 1 || already[0].Step != 2 || already[0].Objects[0].Name != "never-worked" {
		t.Errorf("preexisting are %+v", already)
	}
}

func TestMembersWithTheirOwnAllocatorsGiveAnAddressOutTwice(t *testing.T) {
	result, _ := trip{scenario: "allocators"}.run(t)
	if f := findingOf(t, result, "services/address"); f.Step != 3 {
		t.Errorf("the finding is %+v", f)
	}
	wantDetails(t, result, "web: its cluster IP, by apiserver 1\n")
}

func TestStandInsAnswerWhileTheirServicesHaveReadyPods(t *testing.T) {
	result, _ := trip{scenario: "stand-ins"}.run(t)
	wantFindings(t, result, "objects/unwritable 7 guarded")
	wantDetails(t, result, "has no pods that are Ready")
	var unjudged []string
	for _, one := range result.Unjudged {
		unjudged = append(unjudged, one.What)
	}
	if want := []string{
		"APIService v1.metrics.example.com", "ValidatingWebhookConfiguration injected", "ValidatingWebhookConfiguration placeholder",
		"ValidatingWebhookConfiguration signed", "the conversion webhook of pools.example.com",
	}; !slices.Equal(unjudged[:min(len(unjudged), len(want))], want) {
		t.Errorf("not judged are %q, want %q", unjudged, want)
	}
}
