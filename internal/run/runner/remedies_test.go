//go:build !unit

package runner_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/reports"
)

func TestTheRemedyForExtraPermissionsTakesAwayOnlyThose(t *testing.T) {
	result, _ := trip{scenario: "permissions", after: func(dir, kubeconfig string) {
		program := must(must(binaries.New(must(binaries.FromEnv()))).Path(t.Context(), "kubectl", clusters.Release{Version: "1.33.4"}))
		kubectl := func(arguments string) string {
			command := exec.CommandContext(t.Context(), program, strings.Fields(arguments)...)
			command.Dir, command.Env = dir, []string{"KUBECONFIG=" + kubeconfig, "HOME=" + t.TempDir()}
			output, err := command.CombinedOutput()
			if err != nil {
				t.Fatalf("kubectl %s: %v\n%s", arguments, err, output)
			}
			return string(output)
		}
		const rules = "get clusterrole system:kube-scheduler -o yaml"
		if !strings.Contains(kubectl(rules), "resource.k8s.io") {
			t.Fatal("the path left no extra permission")
		}
		remedy := regexp.MustCompile(`kubectl (auth reconcile [^(]+)`).FindSubmatch(must(os.ReadFile(filepath.Join(dir, "result.json"))))
		kubectl(string(remedy[1]))
		if now := kubectl(rules); strings.Contains(now, "resource.k8s.io") {
			t.Errorf("the extra permissions stay:\n%s", now)
		}
		kubectl("create deployment after --image app")
		kubectl("rollout status deployment after --timeout 1m")
	}}.run(t)
	wantFindings(t, result)
	if f := findingOf(t, result, "orphans/residue"); f.Origin != reports.FromKubernetes || result.Verdict != reports.Pass {
		t.Errorf("the verdict is %s, with %+v", result.Verdict, f)
	}
}

func TestWhatKubernetesMakesForItselfLeavesTheWayBackOpen(t *testing.T) {
	result, _ := trip{scenario: "own-objects", rollbackCheck: true}.run(t)
	if result.Rollback.Possible != reports.Yes {
		t.Errorf("rollback is %+v", result.Rollback)
	}
}
