package binaries

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

const childVariable = "SWITCHBACK_TEST_FETCHER"

// TestMain lets the test binary act as a second run, which fetches kubectl and says what it is doing.
func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	if err := fetchKubectl(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func fetchKubectl() error {
	options, err := FromEnv()
	if err != nil {
		return err
	}
	options.Progress = func(p Progress) { fmt.Println(p.What) }
	store, err := New(options)
	if err != nil {
		return err
	}
	_, err = store.Path(context.Background(), "kubectl", clusters.Release{Version: "1.34.3"})
	return err
}

// startFetcher returns once the new process has said that it is doing something.
func startFetcher(t *testing.T, options Options, doing string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	child := exec.CommandContext(t.Context(), self)
	child.Env = []string{
		childVariable + "=1", "SWITCHBACK_SOURCES=official", "SWITCHBACK_CACHE=" + options.CacheDir, "SWITCHBACK_MIRROR=" + options.Mirror,
	}
	child.Stderr = os.Stderr
	output, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())
	if line, err := bufio.NewReader(output).ReadString('\n'); !strings.HasPrefix(line, doing) {
		t.Fatalf("the process said %q (%v), want %q", line, err, doing)
	}
	return child
}

func TestTwoProcessesShareOneDownload(t *testing.T) {
	m := newMirror(t)
	path := m.publish("release", "kubectl", "1.34.3")
	proceed := make(chan struct{})
	m.misbehave(path, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		select {
		case <-proceed:
			_, _ = w.Write(contentOf("kubectl", "1.34.3"))
		case <-r.Context().Done():
		}
	})
	options := m.options(t)

	first := startFetcher(t, options, "downloading")
	second := startFetcher(t, options, "waiting for another process")
	close(proceed)
	must(t, first.Wait())
	must(t, second.Wait())

	wantPublished(t, get(t, open(t, options), "kubectl", "1.34.3"), "kubectl", "1.34.3")
	if got := m.count(path); got != 1 {
		t.Errorf("%d downloads, want 1", got)
	}
}

func TestKilledDownloadIsDoneAgain(t *testing.T) {
	m := newMirror(t)
	path := m.publish("release", "kubectl", "1.34.3")
	m.misbehave(path, stall)
	options := m.options(t)

	child := startFetcher(t, options, "downloading")
	must(t, child.Process.Kill())
	wantError(t, child.Wait(), "killed")

	wantPublished(t, get(t, open(t, options), "kubectl", "1.34.3"), "kubectl", "1.34.3")
	wantFiles(t, options, "kubectl", "kubectl.json")
}

func TestManyRunsAndGoroutinesShareDownloads(t *testing.T) {
	m := newMirror(t)
	names := []string{"kube-apiserver", "kube-scheduler", "kubectl"}
	for _, name := range names {
		m.publish("release", name, "1.34.3")
	}
	options := m.options(t)
	var group errgroup.Group
	for range 8 {
		store := open(t, options)
		for _, name := range names {
			group.Go(func() error { return getError(t, store, name, "1.34.3") })
		}
	}
	must(t, group.Wait())
	for _, name := range names {
		if got := m.count(name); got != 1 {
			t.Errorf("%s was downloaded %d times", name, got)
		}
	}
}

func TestDamagedEntryIsFetchedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		change    func(path string) error
		downloads int
	}{
		"truncated":      {func(path string) error { return os.Truncate(path, 10) }, 2},
		"removed":        {os.Remove, 2},
		"not executable": {func(path string) error { return os.Chmod(path, 0o644) }, 2},
		"same size": {func(path string) error {
			return os.WriteFile(path, bytes.ToUpper(contentOf("kubectl", "1.34.3")), 0o755)
		}, 2},
		"no receipt":   {func(path string) error { return os.Remove(path + ".json") }, 2},
		"torn receipt": {func(path string) error { return os.Truncate(path+".json", 10) }, 2},
		"only touched": {func(path string) error { return os.Chtimes(path, time.Now(), time.Now()) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMirror(t)
			path := m.publish("release", "kubectl", "1.34.3")
			store := open(t, m.options(t))
			must(t, c.change(get(t, store, "kubectl", "1.34.3").Path))
			wantPublished(t, get(t, store, "kubectl", "1.34.3"), "kubectl", "1.34.3")
			if got := m.count(path); got != c.downloads {
				t.Errorf("%d downloads, want %d", got, c.downloads)
			}
		})
	}
}

func TestWarmCacheAsksNobody(t *testing.T) {
	m := newMirror(t)
	m.publishNewest("1.34.3")
	m.publishEtcd(t, "3.6.0")
	options := m.options(t)
	run := func() {
		store := open(t, options)
		wantResolved(t, store, "1.34", "1.34.3")
		wantResolved(t, store, "1.34.3", "1.34.3")
		wantPublished(t, get(t, store, "kube-apiserver", "1.34"), "kube-apiserver", "1.34.3")
		wantPublished(t, get(t, store, "etcd", "3.6"), "etcd", "3.6.0")
	}
	run()
	cold := m.count("")

	moved := filepath.Join(t.TempDir(), "restored")
	must(t, os.Rename(options.CacheDir, moved))
	options.CacheDir = moved
	run()
	if got := m.count("") - cold; got != 0 {
		t.Errorf("a warm cache made %d requests", got)
	}
}

func TestMinorIsAskedAgainAfterADay(t *testing.T) {
	m := newMirror(t)
	m.publishNewest("1.34.3")
	options := m.options(t)
	store := open(t, options)
	get(t, store, "kube-apiserver", "1.34")

	m.publishNewest("1.34.4")
	wantResolved(t, open(t, options), "1.34", "1.34.3")

	file := store.cache.answer(target{apiServer, store.platform}, options.Sources, version.Spec{Version: version.MustParse("1.34")})
	yesterday := time.Now().Add(-answerTTL - time.Hour)
	must(t, os.Chtimes(string(file), yesterday, yesterday))
	wantResolved(t, store, "1.34", "1.34.3")
	wantResolved(t, open(t, options), "1.34", "1.34.4")

	// 1.34.4 was never fetched, so offline the release in the cache must do.
	m.Close()
	wantPublished(t, get(t, open(t, options), "kube-apiserver", "1.34"), "kube-apiserver", "1.34.3")
}

func TestUnusableCacheNamesTheRemedy(t *testing.T) {
	options := newMirror(t).options(t)
	must(t, os.WriteFile(options.CacheDir, nil, 0o644))
	wantError(t, getError(t, open(t, options), "kubectl", "1.34.3"), options.CacheDir, "SWITCHBACK_CACHE")
}
