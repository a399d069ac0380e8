package binaries

import (
	"testing"

	"github.com/switchback-k8s/switchback/reports"
)

func TestAPinOutlastsANewPatchAndHoldsToItsSource(t *testing.T) {
	m := newMirror(t)
	m.publishNewest("1.34.3")
	installMicromamba(t, "1.34.3")
	fresh := func(sources ...string) *Store {
		options := m.options(t)
		options.Sources = sources
		return open(t, options)
	}
	pin, err := fresh(Official, Conda).Pin(t.Context(), "kube-apiserver", "v1.34")
	must(t, err)
	if want := (reports.Pin{Project: "kubernetes", Asked: "1.34", Version: "1.34.3", Source: Official}); pin != want {
		t.Fatalf("got %+v, want %+v", pin, want)
	}

	m.publishNewest("1.34.9")
	locked, err := fresh(Conda, Official).Locked([]reports.Pin{pin})
	must(t, err)
	if got := get(t, locked, "kube-apiserver", "1.34"); got.Version != "1.34.3" || got.Source != Official {
		t.Errorf("the locked store gave %+v", got)
	}
	// The mirror has no scheduler.
	wantError(t, getError(t, locked, "kube-scheduler", "1.34"), "official")
	like, err := fresh(Conda, Official).Like([]reports.Pin{pin})
	must(t, err)
	if got := get(t, like, "kube-scheduler", "1.34"); got.Version != "1.34.3" || got.Source != Conda {
		t.Errorf("the store that may fall back gave %+v", got)
	}

	_, err = fresh(Conda).Locked([]reports.Pin{pin})
	wantError(t, err, `locked to the source "official"`)
	pin.Version = "../1.34"
	_, err = fresh(Official).Like([]reports.Pin{pin})
	wantError(t, err, "not an exact version")
}

func TestARunsPinsGiveItsOwnEtcdPatch(t *testing.T) {
	m := newMirror(t)
	m.publishEtcd(t, "3.5.0")
	m.publishEtcd(t, "3.5.1")
	earlier := reports.Run{Binaries: []reports.Binary{{Program: "etcd", Version: "3.5.0", Source: GoMod}}}
	store, err := open(t, m.options(t)).Like(PinsOf(earlier))
	must(t, err)
	if got := get(t, store, "etcd", "3.5"); got.Version != "3.5.0" {
		t.Errorf("got %+v", got)
	}
}

func TestSatisfies(t *testing.T) {
	pins := []reports.Pin{{Project: "etcd", Asked: "3.5", Version: "3.5.1", Source: GoMod}}
	for used, want := range map[reports.Binary]bool{
		{Program: "etcd", Version: "3.5.1", Source: GoMod}:             true,
		{Program: "etcd", Version: "3.6.0", Source: Official}:          true,
		{Program: "etcd", Version: "3.5.0", Source: GoMod}:             false,
		{Program: "etcd", Version: "3.5.1", Source: Official}:          false,
		{Program: "kube-apiserver", Version: "1.34.3", Source: Folder}: false,
	} {
		if Satisfies(reports.Run{Binaries: []reports.Binary{used}}, pins) != want {
			t.Errorf("%+v gives %v", used, !want)
		}
	}
}
