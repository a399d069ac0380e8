package matrix

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

func TestANoteMustBeAboutSomeCell(t *testing.T) {
	entry := Entry{Plan: &plan.Plan{Resolved: []plan.Resolved{{Asked: "stable", Release: clusters.Release{Version: "1.30.3"}}}}}
	entry.Key = reports.Key{Backend: "local", From: "1.29.4", To: "stable"}
	for keys, fits := range map[string]bool{
		"from: 1.29, to: 1.30": true, "from: v1.30.3, to: 1.29.4": true, "to: stable": true, "backend: local": true,
		"from: 1.29.5": false, "from: 1.29, to: 1.31": false, "from: 1.29, to: 1.29": false, "backend: kind": false,
	} {
		path := filepath.Join(t.TempDir(), "matrix.yaml")
		text := "apiVersion: switchback/v1\nkind: Matrix\nnotes:\n  - {rule: health/step, text: Wait., " + keys + "}\n"
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		definition, _, err := Read(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := definition.CheckNotes([]Entry{entry}); fits != (err == nil) || !fits && !strings.HasPrefix(err.Error(), path+":4: ") {
			t.Errorf("%s: got %v", keys, err)
		}
	}
}

func TestNotesReachTheMatrixAndLeaveTheLockTheSame(t *testing.T) {
	lock := &reports.Lock{Notes: []reports.PublisherNote{{Rule: "health/step", Text: "Wait."}}}
	m := NewTracker(t.TempDir(), time.Now(), lock, nil, reports.Shard{}).Matrix
	if len(m.Notes) != 1 || m.Lock != (&reports.Lock{}).Digest() {
		t.Errorf("the matrix has the notes %v and the lock %s", m.Notes, m.Lock)
	}
}
