package binaries

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/base/version"
)

// publishModule offers one version of a module, in the protocol of a Go module proxy.
func (m *mirror) publishModule(t *testing.T, path, release string, files map[string]string) {
	t.Helper()
	var archive bytes.Buffer
	members := zip.NewWriter(&archive)
	for name, content := range files {
		member, err := members.Create(fmt.Sprintf("%s@%s/%s", path, release, name))
		must(t, err)
		fmt.Fprint(member, content)
	}
	must(t, members.Close())
	base := "/" + path + "/@v/"
	m.put(base+"list", []byte(release+"\n"))
	m.put(base+release+".info", fmt.Appendf(nil, `{"Version": %q}`, release))
	m.put(base+release+".mod", []byte(files["go.mod"]))
	m.put(base+release+".zip", archive.Bytes())
}

func TestBuildIsStampedAndIgnoresTheCallersModule(t *testing.T) {
	proxy := newMirror(t)
	proxy.publishModule(t, "k8s.io/component-base", "v0.40.2", map[string]string{
		"go.mod": "module k8s.io/component-base\ngo 1.24\n",
		"version/version.go": `package version
			var gitVersion, gitMajor, gitMinor string
			func Get() string { return gitVersion + " " + gitMajor + " " + gitMinor }`,
	})
	proxy.publishModule(t, "k8s.io/kubernetes", "v1.40.2", map[string]string{
		"go.mod": `module k8s.io/kubernetes
			go 1.24
			require k8s.io/component-base v0.0.0
			replace k8s.io/component-base => ./staging/src/k8s.io/component-base`,
		"cmd/kube-apiserver/main.go": `package main
			import "k8s.io/component-base/version"
			func main() { print(version.Get()) }`,
	})
	caller := t.TempDir()
	must(t, os.WriteFile(filepath.Join(caller, "go.mod"), []byte("not a module"), 0o644))
	must(t, os.WriteFile(filepath.Join(caller, "go.work"), []byte("not a workspace"), 0o644))
	t.Chdir(caller)
	for name, value := range map[string]string{
		"GOPROXY": proxy.URL, "GONOPROXY": "none", "GOSUMDB": "off", "GOMODCACHE": t.TempDir(), "GOFLAGS": "-mod=vendor", "GOOS": "plan9",
	} {
		t.Setenv(name, value)
	}
	// Go makes its module cache read-only, so only Go can remove it.
	t.Cleanup(func() { must(t, exec.Command("go", "-C", "/", "clean", "-modcache").Run()) })
	options := Options{CacheDir: filepath.Join(caller, "cache"), Sources: []string{GoMod}}
	store := open(t, options).ForHost()

	output, err := exec.Command(get(t, store, "kube-apiserver", "1.40").Path).CombinedOutput()
	if err != nil || string(output) != "v1.40.2 1 40" {
		t.Errorf("the program said %q, %v", output, err)
	}
	wantError(t, getError(t, store, "kubectl", "1.40.2"), "gomod: go build", "cmd/kubectl")
	wantError(t, getError(t, store, "kubectl", "1.40.3"), "gomod: does not have it", "to be had are 1.40.2")
	wantFiles(t, options, "1.40", "kube-apiserver", "kube-apiserver.json")
}

func TestScratchModule(t *testing.T) {
	got, err := scratchModule([]byte(`module k8s.io/kubernetes
go 1.26.0
godebug default=go1.26
require k8s.io/api v0.0.0
replace (
	k8s.io/api => ./staging/src/k8s.io/api
	example.test/pinned => example.test/fork v1.2.3
	example.test/sibling => ../sibling
)`), "k8s.io/kubernetes", version.MustParse("1.38.0-rc.0"))
	must(t, err)
	for _, line := range []string{
		"go 1.26.0", "godebug default=go1.26", "require k8s.io/kubernetes v1.38.0-rc.0",
		"k8s.io/api => k8s.io/api v0.38.0-rc.0", "example.test/pinned => example.test/fork v1.2.3",
	} {
		if !bytes.Contains(got, []byte(line+"\n")) {
			t.Errorf("no line %q in:\n%s", line, got)
		}
	}
	if bytes.Contains(got, []byte("sibling")) {
		t.Errorf("a folder of the upstream checkout is named in:\n%s", got)
	}
}

func TestHelmIsStampedInItsOwnVersionPackage(t *testing.T) {
	flags := linkerFlags(job{target: target{program: programs["helm"]}, version: version.MustParse("4.2.0")}, "")
	if want := "-X helm.sh/helm/v4/internal/version.version=v4.2.0"; !strings.HasSuffix(flags, want) {
		t.Errorf("got %q, want it to end in %q", flags, want)
	}
}
