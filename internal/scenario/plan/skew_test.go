package plan

import (
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

// instance reads such as A1=1.34/1.33: the apiserver of member 1, at 1.34 and emulating 1.33.
func instance(text string) clusters.Instance {
	components := map[byte]clusters.Component{
		'A': clusters.APIServer, 'C': clusters.ControllerManager, 'S': clusters.Scheduler, 'K': clusters.Kubelet,
	}
	binary, emulated, _ := strings.Cut(text[3:], "/")
	return clusters.Instance{
		Place:    clusters.Place{Component: components[text[0]], Member: int(text[1] - '0')},
		Release:  clusters.Release{Version: binary},
		Settings: clusters.Settings{EmulatedVersion: emulated},
	}
}

func TestState(t *testing.T) {
	for state, want := range map[string]string{
		"A1=1.34.3 A2=1.33.0 C1=1.34.9 C2=1.33 S1=1.33 K1=1.31": "",
		"A1=1.34 A2=1.32 A3=1.32":                               "apiserver 1.32 is 2 minors older than apiserver 1.34; the limit is 1",
		"A1=1.34 C1=1.32": "controller-manager 1.32 is 2 minors older than apiserver " +
			"1.34; the limit is 1",
		"A1=1.33 S1=1.34":                           "scheduler 1.34 is newer than apiserver 1.33",
		"A1=1.34 A2=1.33 K1=1.34":                   "kubelet 1.34 is newer than apiserver 1.33",
		"A1=1.34 A2=1.33 K2=1.30":                   "kubelet 1.30 is 4 minors older than apiserver 1.34; the limit is 3",
		"A1=1.28 K1=1.25":                           "",
		"A1=1.27 K1=1.24":                           "kubelet 1.24 is 3 minors older than apiserver 1.27; the limit is 2",
		"A1=1.34/1.32 A2=1.31 C1=1.34/1.32 K1=1.29": "",
		"A1=1.34/1.33 K1=1.34/1.33":                 "kubelet 1.34 is newer than apiserver 1.33",
		"A1=1.36/1.32": "1.36 cannot emulate 1.32; the limit is 3 minors back, and no " +
			"earlier than 1.31",
		"A1=1.31/1.30": "1.31 cannot emulate 1.30; the limit is 3 minors back, and no " +
			"earlier than 1.31",
	} {
		var instances []clusters.Instance
		for text := range strings.FieldsSeq(state) {
			instances = append(instances, instance(text))
		}
		if got := strings.Join(stateBreaches(instances), "\n"); got != want {
			t.Errorf("%s: got %q, want %q", state, got, want)
		}
	}
}

func TestMove(t *testing.T) {
	for move, skips := range map[string]bool{
		"A1=1.33 A1=1.34": false, "A1=1.32 A1=1.34": true, "A1=1.29 A1=1.25": true,
		"A1=1.32 A1=1.34/1.32": false, "A1=1.34/1.32 A1=1.34": true, "K1=1.31 K1=1.34": false,
	} {
		from, to, _ := strings.Cut(move, " ")
		if got := moveBreaches(instance(from), instance(to)); (got != nil) != skips {
			t.Errorf("%s: got %q", move, got)
		}
	}
}

func TestEtcdMove(t *testing.T) {
	for _, test := range []struct {
		running, to string
		prepared    bool
		want        string
	}{
		{"3.5.36 3.5.36", "3.6.17", false, ""},
		{"3.6.17", "3.6.1", false, ""},
		{"3.6 3.5", "3.5", false, ""},
		{"3.6 3.6", "3.5", true, ""},
		{"3.6 3.6", "3.5", false, "etcd goes from 3.6 back to 3.5 without the downgrade being enabled"},
		{"3.5", "3.7", true, "etcd goes from 3.5 to 3.7, which skips a minor"},
		{"3.6 3.5", "3.7", true, "etcd 3.7 runs beside etcd 3.5; the limit is 1 minor apart"},
		{"3.6 3.7", "3.5", true, "etcd 3.5 runs beside etcd 3.7; the limit is 1 minor apart"},
	} {
		var running []version.Version
		for text := range strings.FieldsSeq(test.running) {
			running = append(running, version.MustParse(text))
		}
		if got := strings.Join(etcdBreaches(running, 1, version.MustParse(test.to), test.prepared), "\n"); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
