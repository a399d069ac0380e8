package kind

import (
	"slices"
	"testing"

	"github.com/switchback-k8s/switchback/clusters"
)

func TestOnlyARunThatAnotherOfItsPodFollowsHasEnded(t *testing.T) {
	files := []string{"old/etcd/0.log", "new/etcd/0.log", "new/etcd/1.log", "new/etcd/2.log"}
	if got := endedRuns(files); !slices.Equal(got, files[1:3]) {
		t.Errorf("got %v", got)
	}
}

func TestWhichExitsAreCrashes(t *testing.T) {
	const lost = `E0101 controllermanager.go:340] "leaderelection lost"`
	for _, test := range []struct {
		component      clusters.Component
		tail           string
		changing, want bool
	}{
		{clusters.APIServer, "serving", false, true},
		{clusters.APIServer, "error creating storage factory", true, false},
		{clusters.APIServer, lost, false, true},
		{clusters.ControllerManager, lost, false, false},
		{clusters.Scheduler, "a\npanic: runtime error", true, true},
	} {
		if got := crashed(test.component, test.tail, test.changing); got != test.want {
			t.Errorf("%+v: crashed is %t", test, got)
		}
	}
}
