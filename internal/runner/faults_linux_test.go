package runner_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/census"
	"github.com/switchback-k8s/switchback/internal/evidence"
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
