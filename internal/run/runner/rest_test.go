//go:build !unit

package runner_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/run/runner"
)

func worker(access clusters.Access) kubernetes.Interface {
	config := rest.CopyConfig(access.API)
	config.UserAgent = "worker"
	return kubernetes.NewForConfigOrDie(config)
}

func deletePod(t *testing.T, client kubernetes.Interface) {
	if err := client.CoreV1().Pods("default").Delete(context.Background(), "db-0", metav1.DeleteOptions{}); err != nil {
		t.Errorf("the step did not wait for the worker: %v", err)
	}
}

// The worker stands for one of a controller's: it loses the apiserver, and sleeps for nearly all of a Retry-After once that is back.
func TestWorkThatARestartInterruptedBelongsToThatStep(t *testing.T) {
	var working sync.WaitGroup
	defer working.Wait()
	result, _ := trip{scenario: "interrupted", on: func(event runner.Event, access clusters.Access) {
		if event.Step != 3 || event.Doing != "" || event.Finished {
			return
		}
		client := worker(access)
		watch := must(client.CoreV1().Pods("default").Watch(t.Context(), metav1.ListOptions{}))
		working.Go(func() {
			for open := true; open; {
				_, open = <-watch.ResultChan()
			}
			for client.Discovery().RESTClient().Get().AbsPath("/version").MaxRetries(0).Do(t.Context()).Error() != nil &&
				t.Context().Err() == nil {
				<-time.After(20 * time.Millisecond)
			}
			<-time.After(4 * time.Second)
			deletePod(t, client)
		})
	}}.run(t)
	wantFindings(t, result, "objects/restarted 3 db")
}

// The canary namespace outlasts the first reading by seconds. The pod is deleted as the controller begins on that namespace.
func TestAPathDoesNotEndOnAReadingThatAWriteHasOvertaken(t *testing.T) {
	var working sync.WaitGroup
	defer working.Wait()
	result, _ := trip{scenario: "late-write", on: func(event runner.Event, access clusters.Access) {
		if event.Step == 3 && event.Doing == "reading the cluster" {
			working.Go(func() {
				<-time.After(time.Second)
				deletePod(t, worker(access))
			})
		}
	}}.run(t)
	wantFindings(t, result, "objects/restarted 3 db")
}

func TestWorkloadsWhosePodsAreRefusedAreQuoted(t *testing.T) {
	result, _ := trip{scenario: "refused-pods"}.run(t)
	wantFindings(t, result, "workloads/unavailable 4 agent web db")
	for _, object := range findingOf(t, result, "workloads/unavailable").Objects {
		if !strings.Contains(object.Detail, `violates PodSecurity "restricted`) {
			t.Errorf("%s: %s", object, object.Detail)
		}
	}
}

func TestAControllerThatExitsInAnOutageMustThenStayUp(t *testing.T) {
	for afterwards, want := range map[string][]string{"sleep 600": nil, "sleep 8; exit 2": {"health/start 3"}} {
		t.Run(afterwards, func(t *testing.T) {
			result, _ := trip{scenario: "controller-restarts", params: map[string]string{"afterwards": afterwards}}.run(t)
			wantFindings(t, result, want...)
			if !strings.Contains(strings.Join(result.Notes, ""), "while the API was away, and was started again") {
				t.Errorf("the notes are %q", result.Notes)
			}
		})
	}
}

func TestTheTwinWaitsForASlowController(t *testing.T) {
	result, _ := trip{scenario: "slow-controller"}.run(t)
	wantFindings(t, result)
}

func TestADeletionThatTheLastStepFreesIsNotStuck(t *testing.T) {
	result, _ := trip{scenario: "freed"}.run(t)
	wantFindings(t, result)
}

func TestASlipInAScenarioDoesNotPass(t *testing.T) {
	for step, want := range map[string]string{
		`{assert: {absent: [{apiVersion: apps/v1, kind: Deploymnet}]}, expectRefusal: served}`:        `(try "Deployment")`,
		`{delete: {objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: never}}]}}`:           "check its name",
		`{exec: {command: [sh, -c, "echo refused; sleep 600"]}, timeout: 1s, expectRefusal: refused}`: "had not finished",
		`{exec: {command: [sh, -c, "exit 1"]}, expectRefusal: refused}`:                               "exited with status 1",
	} {
		t.Run(want, func(t *testing.T) {
			result, _ := trip{scenario: "slip", params: map[string]string{"step": step}}.run(t)
			if f := findingOf(t, result, "health/step"); !strings.Contains(f.Output, want) {
				t.Errorf("the finding is %+v", f)
			}
		})
	}
}

func TestEachStepIsBlamedForWhatItChanged(t *testing.T) {
	result, _ := trip{scenario: "blame"}.run(t)
	wantFindings(t, result, "objects/deleted 7 mine", "objects/field-lost 4 app")
	lost := findingOf(t, result, "objects/field-lost")
	if lost.Objects[0].Detail != "spec.template.spec.containers[name=app].args[0]" || lost.Release != "app" {
		t.Errorf("the finding is %+v", lost)
	}
	if already := result.Preexisting; len(already) != 1 || already[0].Rule != "objects/unwritable" || already[0].Step != 2 {
		t.Errorf("preexisting are %+v", already)
	}
}

func TestASchedulerThatFailsHidesNoWorseFault(t *testing.T) {
	result, _ := trip{scenario: "two-faults"}.run(t)
	wantFindings(t, result, "health/start 3", "storage/undecodable 3 sealed")
}
