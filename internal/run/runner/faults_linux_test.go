//go:build !unit

package runner_test

import (
	"bytes"
	"context"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/kube/census"
	"github.com/switchback-k8s/switchback/reports"
)

// pidOf finds one of a cluster's own processes, by the private folder on its command line.
func pidOf(access clusters.Access, program string) int {
	for _, path := range must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		line, _ := os.ReadFile(path)
		if bytes.Contains(line, []byte("/"+program+"\x00")) && bytes.Contains(line, []byte(filepath.Dir(access.Kubeconfig)+"/")) {
			return must(strconv.Atoi(filepath.Base(filepath.Dir(path))))
		}
	}
	panic("the cluster has no " + program)
}

func TestAWriteRemovedFromEtcdIsLost(t *testing.T) {
	var removed string
	result, _ := trip{scenario: "idle", meddle: func(access clusters.Access) {
		etcd := must(census.Connect(access))
		defer etcd.Close()
		written := must(etcd.Get(context.Background(), "/registry/configmaps/"+evidence.ProbeNamespace+"/write-", clientv3.WithPrefix()))
		removed = string(written.Kvs[0].Key)
		must(etcd.Delete(context.Background(), removed))
	}}.run(t)
	wantFindings(t, result, "traffic/lost-write 2 "+filepath.Base(removed))
}

func TestAnObjectUnderAKeyThatTheApiserverDoesNotLookAtIsUnreadable(t *testing.T) {
	const key = "/registry/former-configmaps/default/astray"
	result, _ := trip{scenario: "idle", meddle: func(access clusters.Access) {
		etcd := must(census.Connect(access))
		defer etcd.Close()
		must(etcd.Put(context.Background(), key,
			`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"namespace":"default","name":"astray","uid":"1"}}`))
	}}.run(t)
	if f := findingOf(t, result, "storage/undecodable"); f.Output != `configmaps "astray" not found, though etcd holds it at `+key {
		t.Errorf("the finding is %+v", f)
	}
}

func TestAFrozenApiserverIsAnOutage(t *testing.T) {
	result, _ := trip{scenario: "impatient", meddle: func(access clusters.Access) {
		// The freeze is the fault, and outlasts a request's timeout.
		apiserver := pidOf(access, "kube-apiserver")
		if err := syscall.Kill(apiserver, syscall.SIGSTOP); err != nil {
			t.Error(err)
		}
		time.AfterFunc(8*time.Second, func() { _ = syscall.Kill(apiserver, syscall.SIGCONT) })
	}}.run(t)
	if rule := findingOf(t, result, "traffic/outage"); len(result.Findings) != 1 || result.Steps[1].APIDowntimeSeconds == 0 {
		t.Errorf("want only %+v, and downtime in step 2; got %+v and %+v", rule, result.Findings, result.Steps)
	}
}

func TestADeathEndsAStepThatWouldLastAnHour(t *testing.T) {
	result, _ := trip{scenario: "waiting", meddle: func(access clusters.Access) {
		if err := syscall.Kill(pidOf(access, "kube-controller-manager"), syscall.SIGKILL); err != nil {
			t.Error(err)
		}
	}}.run(t)
	wantFindings(t, result, "health/start 2")
	if message := findingOf(t, result, "health/start").Message; message != "controller-manager 1 (1.34.3) was ended by signal 9 (killed)" {
		t.Errorf("the finding says %q", message)
	}
	if result.Steps[2].Outcome != reports.NotRun {
		t.Errorf("the step after the death is %s", result.Steps[2].Outcome)
	}
}

func TestADeathInTheFirstStepIsChargedToIt(t *testing.T) {
	result, _ := trip{scenario: "waiting", early: true, meddle: func(access clusters.Access) {
		if err := syscall.Kill(pidOf(access, "kube-scheduler"), syscall.SIGKILL); err != nil {
			t.Error(err)
		}
	}}.run(t)
	wantFindings(t, result, "health/start 1")
}

func TestAComponentThatStaysFrozenEndsTheRunAndNeverPasses(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for every deadline")
	}
	for _, program := range []string{"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		t.Run(program, func(t *testing.T) {
			result, _ := trip{scenario: "brief", inconclusive: true, meddle: func(access clusters.Access) {
				if err := syscall.Kill(pidOf(access, program), syscall.SIGSTOP); err != nil {
					t.Error(err)
				}
			}}.run(t)
			if result.Conclusive || result.Verdict == reports.Pass || result.Verdict == reports.Warn {
				t.Errorf("the verdict is %s, and conclusive is %v", result.Verdict, result.Conclusive)
			}
			for _, finding := range result.Findings {
				if finding.Rule != "traffic/outage" {
					t.Errorf("the freeze was taken for %s: %s", finding.Rule, finding.Message)
				}
			}
		})
	}
}

func TestAPortInUseIsNotTheComponentsFault(t *testing.T) {
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer listener.Close()
	result, _ := trip{
		scenario: "port", inconclusive: true, params: map[string]string{"port": strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)},
	}.run(t)
	wantFindings(t, result)
	if result.Verdict != reports.Inconclusive || !strings.Contains(result.Failure, "because of this host: address already in use") {
		t.Errorf("the verdict is %s, after %q", result.Verdict, result.Failure)
	}
}

func TestAnEncryptedObjectThatTheApiserverDoesNotFindIsUnreadable(t *testing.T) {
	const key = "/registry/apps/deployments/default/astray"
	result, _ := trip{scenario: "idle", meddle: func(access clusters.Access) {
		etcd := must(census.Connect(access))
		defer etcd.Close()
		must(etcd.Put(context.Background(), key, "k8s:enc:aescbc:v1:only:sealed"))
	}}.run(t)
	wantFindings(t, result, "storage/undecodable 2 astray")
}
