package binaries

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func writeBuild(t *testing.T, dir, release string) {
	t.Helper()
	for _, name := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		writeScript(t, filepath.Join(dir, name), "echo 'Kubernetes "+release+"'")
	}
}

func TestFolderLayouts(t *testing.T) {
	built := "bin/linux/" + runtime.GOARCH
	for _, layout := range []string{
		".", "bin", "kubernetes/server/bin", "_output/bin", "_output/local/" + built, "_output/dockerized/" + built, "local/" + built,
	} {
		t.Run(layout, func(t *testing.T) {
			t.Chdir(t.TempDir())
			writeBuild(t, filepath.Join("my build", layout), "v1.38.0-alpha.1.7+4f2c-dirty")
			store := open(t, newMirror(t).options(t))

			release, err := store.Resolve(t.Context(), "./my build")
			must(t, err)
			t.Chdir("/")
			got, err := store.Get(t.Context(), "kube-scheduler", release)
			must(t, err)
			path := filepath.Join(release.Dir, layout, "kube-scheduler")
			if got.Version != "1.38.0-alpha.1.7+4f2c-dirty" || got.Source != Folder || got.Path != path {
				t.Errorf("got %+v", got)
			}

			writeScript(t, got.Path, "echo rebuilt")
			if rebuilt, err := store.Get(t.Context(), "kube-scheduler", release); err != nil || rebuilt.Digest == got.Digest {
				t.Errorf("a rebuilt program has the digest %s (%v), as before", rebuilt.Digest, err)
			}
			_, err = store.Path(t.Context(), "kubectl", release)
			wantError(t, err, "my build holds no kubectl", "make WHAT=cmd/kubectl")
		})
	}
}

func TestBadFolders(t *testing.T) {
	scheduler := func(body string) func(*testing.T, string) {
		return func(t *testing.T, dir string) { writeScript(t, filepath.Join(dir, "kube-scheduler"), body) }
	}
	for want, spoil := range map[string]func(t *testing.T, dir string){
		"is not a folder of binaries": func(t *testing.T, dir string) { must(t, os.RemoveAll(dir)) },
		"holds no kube-scheduler":     func(t *testing.T, dir string) { must(t, os.Remove(filepath.Join(dir, "kube-scheduler"))) },
		"chmod +x":                    func(t *testing.T, dir string) { must(t, os.Chmod(filepath.Join(dir, "kube-apiserver"), 0o644)) },
		"kube-apiserver is 1.34.3, but kube-scheduler is 1.33.4": scheduler("echo Kubernetes v1.33.4"),
		"KUBE_GIT_VERSION":                  scheduler("echo 'Kubernetes v0.0.0-master+$Format:%H$'"),
		"1.23.6 is too old":                 scheduler("echo Kubernetes v1.23.6"),
		"exited with status 2\npanic: oops": scheduler("echo 'panic: oops' >&2; exit 2"),
	} {
		t.Run("", func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "build")
			writeBuild(t, dir, "v1.34.3")
			spoil(t, dir)
			_, err := open(t, newMirror(t).options(t)).Resolve(t.Context(), dir)
			wantError(t, err, dir, want)
		})
	}
}
