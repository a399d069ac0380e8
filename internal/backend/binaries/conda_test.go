package binaries

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// installMicromamba puts a stand-in on the PATH, whose every package has the given versions and holds
// some programs. The real one supplies the programs of TestRealProgramsRunFromTheCache.
func installMicromamba(t *testing.T, versions ...string) {
	t.Helper()
	dir := t.TempDir()
	writeScript(t, filepath.Join(dir, micromamba), `
case $1 in
search) echo '{"result": {"pkgs": [{"version": "`+strings.Join(versions, `"}, {"version": "`)+`"}]}}' ;;
create)
	while [ "$1" != --prefix ]; do shift; done
	mkdir -p "$2/bin"
	for name in kube-apiserver kube-scheduler kubectl helm; do echo "$3" > "$2/bin/$name"; done ;;
esac`)
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func condaOnly(t *testing.T) Options {
	return Options{CacheDir: t.TempDir(), Sources: []string{Conda}}
}

func TestCondaKeepsAPackagesProgramsAndNothingElse(t *testing.T) {
	installMicromamba(t, "1.33.4", "1.33.10", "1.34.3")
	options := condaOnly(t)
	store := open(t, options)

	content, err := os.ReadFile(get(t, store, "kube-apiserver", "1.33").Path)
	if err != nil || string(content) != "kubernetes-server==1.33.10\n" {
		t.Errorf("got %q, %v; want the program of kubernetes-server 1.33.10", content, err)
	}
	wantFiles(t, options, "1.33", "kube-apiserver", "kube-apiserver.json", "kube-scheduler", "kube-scheduler.json")
	wantError(t, getError(t, store, "kubeadm", "1.33.10"), "conda: its release holds no kubeadm")
	wantError(t, getError(t, store, "etcd", "3.5"), "conda: does not carry etcd")
}

func TestToolWithoutVersionIsTheNewest(t *testing.T) {
	installMicromamba(t, "3.9.0", "4.2.0", "3.19.0")
	options := newMirror(t).options(t)
	options.Sources = []string{Official, Conda}
	if got := get(t, open(t, options).ForHost(), "helm", ""); got.Version != "4.2.0" || got.Source != Conda {
		t.Errorf("got %+v, want 4.2.0 from conda", got)
	}
}

func TestBrokenToolsAreNamed(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	options := Options{CacheDir: t.TempDir(), Sources: []string{Conda, GoMod}}
	wantError(t, getError(t, open(t, options), "kubectl", "1.34.3"), "needs micromamba", "needs go", "SWITCHBACK_SOURCES")

	writeScript(t, filepath.Join(dir, micromamba), "echo 'no route to host' >&2; exit 1")
	wantError(t, getError(t, open(t, options), "kubectl", "1.34.3"), "conda: cannot be reached", "exited with status 1", "no route to host")
}

func TestOneReleaseKeepsToOneSource(t *testing.T) {
	m := newMirror(t)
	installMicromamba(t, "1.34.3")
	options := m.options(t)
	options.Sources = []string{Official, Conda}
	get(t, open(t, options), "kube-apiserver", "1.34.3")

	m.publish("release", "kubectl", "1.34.3")
	if got := get(t, open(t, options), "kubectl", "1.34.3"); got.Source != Conda {
		t.Errorf("kubectl came from %s, but the apiserver from conda", got.Source)
	}

	// What an unlisted source left in the cache is not used.
	options.Sources = []string{Official}
	wantPublished(t, get(t, open(t, options), "kubectl", "1.34.3"), "kubectl", "1.34.3")
}

func TestCondaIsDroppedWhenADownloadFails(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	writeScript(t, filepath.Join(dir, micromamba), `
[ "$1" = search ] && echo '{"result": {"pkgs": [{"version": "1.34.3"}]}}' && exit
printf %s '{"log_history": [{"message": "Multiple errors occurred:\n  Download error (6) no such host\n  Please report this"}]}'
exit 1`)
	options := condaOnly(t)
	tried := 0
	options.Progress = func(p Progress) {
		if p.Finished {
			tried++
		}
	}
	store := open(t, options)
	for _, program := range []string{"kubectl", "kubeadm"} {
		const want = "conda: cannot be reached: micromamba: Download error (6) no such host\nSWITCHBACK"
		wantError(t, getError(t, store, program, "1.34.3"), want)
	}
	if tried != 1 {
		t.Errorf("%d downloads were tried, want 1", tried)
	}
}
