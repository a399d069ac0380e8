package judge

import (
	"slices"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func TestExpectations(t *testing.T) {
	const rule = "storage/undecodable"
	type matchers = []evidence.Matcher
	// One finding with two objects, from step 1 to step 2, and resolved.
	two := []spoil{undecodable("a", 1, 2), undecodable("b", 1, 2)}
	const surplus = rule + " in step 1 on Gadget a, Gadget b is not expected"
	for _, test := range []struct {
		name   string
		spoils []spoil
		expect evidence.Expect
		failOn reports.Severity
		want   []string
	}{
		{name: "nothing expected, nothing found"},
		{name: "an error", spoils: two, want: []string{surplus}},
		{name: "expected", spoils: two, expect: evidence.Expect{
			Findings: matchers{{Rule: rule, Kind: "Gadget", Step: 2, Resolved: new(true)}},
		}},
		{name: "allowed", spoils: two, expect: evidence.Expect{Allowed: matchers{{Rule: rule}}}},
		{name: "what is allowed need not occur", expect: evidence.Expect{Allowed: matchers{{Rule: rule}}}},
		{name: "a matcher excuses only the objects that it matches", spoils: two,
			expect: evidence.Expect{Findings: matchers{{Rule: rule, Name: "a"}}},
			want:   []string{rule + " in step 1 on Gadget b is not expected"}},
		{name: "two matchers share a finding", spoils: two, expect: evidence.Expect{
			Findings: matchers{{Rule: rule, Name: "a"}}, Allowed: matchers{{Rule: rule, Name: "b"}},
		}},
		{name: "another rule", spoils: two, expect: evidence.Expect{Allowed: matchers{{Rule: "storage/stale"}}}, want: []string{surplus}},
		{name: "another namespace", spoils: two, expect: evidence.Expect{
			Allowed: matchers{{Rule: rule, Namespace: "shop"}},
		}, want: []string{surplus}},
		{name: "another ending", spoils: two, expect: evidence.Expect{
			Allowed: matchers{{Rule: rule, Resolved: new(false)}},
		}, want: []string{surplus}},
		{name: "another step", spoils: two, expect: evidence.Expect{Findings: matchers{{Rule: rule, Kind: "Gadget", Step: 3}}},
			want: []string{surplus, rule + " (kind Gadget, step 3) is expected, and did not occur"}},
		{name: "a finding without objects", spoils: []spoil{anError},
			expect: evidence.Expect{Findings: matchers{{Rule: "health/version"}}}},
		{name: "a finding without objects has no kind", spoils: []spoil{anError}, expect: evidence.Expect{
			Allowed: matchers{{Rule: "health/version", Kind: "Pod"}},
		},
			want: []string{"health/version in step 1 is not expected"}},
		{name: "what could not be checked is not contradicted", spoils: []spoil{gap(2, evidence.API)},
			expect: evidence.Expect{Findings: matchers{{Rule: rule}}}},
		{name: "a note that must be absent", spoils: []spoil{aNote}, expect: evidence.Expect{
			Absent: matchers{{Rule: "storage/stale"}, {Rule: rule}},
		},
			want: []string{"storage/stale must be absent, and occurred"}},
		{name: "warnings and notes need no excuse", spoils: []spoil{aWarning, aNote}},
		{name: "failing on warnings", spoils: []spoil{aWarning, aNote}, failOn: reports.Warning,
			want: []string{"storage/unserved in step 2 on Widget unserved is not expected"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			run := spoiled(test.spoils...)
			run.Expect, run.FailOn = test.expect, test.failOn
			result := Run(run)
			if !slices.Equal(result.Unexpected, test.want) || result.AsExpected != (len(test.want) == 0) {
				t.Errorf("as expected: %t, with %q; want %q", result.AsExpected, result.Unexpected, test.want)
			}
			for _, finding := range result.Findings {
				if finding.Severity == reports.Error && finding.Expected != result.AsExpected {
					t.Errorf("%s is marked expected: %t", finding.Rule, finding.Expected)
				}
			}
		})
	}
}
