package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func TestHealthStart(t *testing.T) {
	check(t, "health/start", []example{
		{name: "a component exits", members: 2, path: func(p *path) {
			p.move()
			p.now.Outcome = reports.Refused
			p.now.Failures = []evidence.Failure{{
				Place: clusters.Place{Component: clusters.APIServer, Member: 2}, Version: "1.34.3", Cause: "exited with status 1",
				LogTail: "unknown flag",
			}}
		}, want: []finding{{steps: "2", says: "apiserver 2 (1.34.3) exited with status 1 | unknown flag"}}},
		{name: "everything starts", path: func(p *path) { p.move() }},
		{name: "the host ended the step", path: func(p *path) {
			p.move()
			p.now.Outcome, p.now.Failures = reports.Aborted, []evidence.Failure{{Cause: "was killed"}}
		}},
	})
}

func TestHealthStep(t *testing.T) {
	object := new(reported("v1 Service shop/web"))
	check(t, "health/step", []example{
		{name: "a command fails", path: func(p *path) {
			p.exec()
			p.now.Refusal = &evidence.Refusal{Message: "sh failed", Words: "exited with status 3"}
		}, want: []finding{{steps: "2", says: "sh failed | exited with status 3"}}},
		{name: "a creation is refused", path: func(p *path) {
			p.now.Refusal = &evidence.Refusal{Message: "apply failed", Object: object}
		}, want: []finding{{steps: "1", objects: "Service shop/web"}}},
		{name: "a refused update has its own rule", path: func(p *path) {
			p.now.Refusal = &evidence.Refusal{Message: "apply failed", Object: object, Update: true}
		}},
	})
}

func TestHealthVersion(t *testing.T) {
	runs := func(p *path, asked, running string) {
		p.now.Processes = []evidence.Process{{Name: "scheduler 1", Asked: asked, Running: running}}
	}
	check(t, "health/version", []example{
		{name: "the old process runs on until it is restarted", path: func(p *path) {
			runs(p, "1.34.3", "1.33.4")
			p.move()
			runs(p, "1.34.3", "1.34.3")
		}, want: []finding{{steps: "1", resolved: true, says: "scheduler 1 runs 1.33.4, not 1.34.3"}}},
		{name: "a longer number is another version", path: func(p *path) { runs(p, "1.34.1", "1.34.10") }, want: []finding{{steps: "1"}}},
		{name: "any patch of a minor", path: func(p *path) { runs(p, "3.6", "3.6.18") }},
		{name: "the path leaves it open", path: func(p *path) { runs(p, "", "3.6.18") }},
		{name: "falling silent resolves nothing", path: func(p *path) {
			runs(p, "1.34.3", "1.33.4")
			p.step()
			runs(p, "1.34.3", "")
		}, want: []finding{{steps: "1"}}, gaps: []int{2}},
		{name: "nothing was asked", path: func(*path) {}, gaps: []int{1}},
	})
}

func TestHealthCanary(t *testing.T) {
	cascade := func(p *path, problem evidence.Quote) {
		p.move()
		p.now.Canaries = []evidence.Canary{{Ability: "scheduling"}, {Ability: "cascading deletion", Problem: problem}}
	}
	check(t, "health/canary", []example{
		{name: "stuck until the next restart", path: func(p *path) {
			cascade(p, "a dependent was still there")
			cascade(p, "")
		}, want: []finding{{steps: "2", resolved: true, says: "cascading deletion does not work | a dependent was still there"}}},
		{name: "a step that tries no canary resolves nothing", path: func(p *path) {
			cascade(p, "stuck")
			p.step()
		}, want: []finding{{steps: "2"}}},
		{name: "all work", path: func(p *path) { cascade(p, "") }},
		{name: "those that could be tried still count", path: func(p *path) {
			cascade(p, "stuck")
			p.lack(evidence.Canaries)
		}, want: []finding{{steps: "2"}}, gaps: []int{2}},
	})
}
