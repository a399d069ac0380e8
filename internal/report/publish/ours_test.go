package publish

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/reports"
)

func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestOurFilesAreReplacedAndNoOthers(t *testing.T) {
	m, err := reports.ReadMatrix("../render/testdata/matrix.json")
	if err != nil {
		t.Fatal(err)
	}
	idle := *m
	idle.Shard = reports.Shard{Index: 9, Count: 9}
	route := &reports.Route{APIVersion: reports.APIVersion, Kind: "Route", Release: "shop", Scenario: "s", Clusters: 1}
	bisection := &reports.Bisection{APIVersion: reports.APIVersion, Kind: "Bisection"}
	lock := &reports.Lock{APIVersion: reports.APIVersion, Kind: "MatrixLock"}
	writers := map[string]struct{ save, check func(dir string) error }{
		"matrix": {func(dir string) error { return Matrix(dir, m, nil) }, func(dir string) error { return CheckMatrix(dir, m) }},
		"idle shard": {
			func(dir string) error { return Matrix(dir, &idle, nil) }, func(dir string) error { return CheckMatrix(dir, &idle) },
		},
		"metadata":  {func(dir string) error { return Metadata(dir, nil) }, CheckMetadata},
		"route":     {func(dir string) error { return Route(dir, route) }, CheckRoute},
		"bisection": {func(dir string) error { return Bisection(dir, bisection) }, CheckBisection},
		"lock": {
			func(dir string) error { return Lock(dir+"/lock", lock) }, func(dir string) error { return CheckLock(dir + "/lock") },
		},
	}
	content := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o644) }
	}
	obstacles := map[string]func(path string) error{
		"a page": content("# Notes\n\nSee the matrix.\n\nWhat Switchback observed on each path is in it.\n"),
		"JSON":   content(`{"kind": "Matrix", "backends": "s3"}`),
		"a link": func(path string) error { return os.Symlink("elsewhere", path) },
		"a FIFO": func(path string) error { return syscall.Mkfifo(path, 0o644) },
	}
	for name, w := range writers {
		t.Run(name, func(t *testing.T) {
			ours := t.TempDir()
			if err := errors.Join(w.save(ours), w.check(ours), w.save(ours)); err != nil || len(filesIn(t, ours)) == 0 {
				t.Fatalf("wrote %v, and got %v", filesIn(t, ours), err)
			}
			for _, file := range filesIn(t, ours) {
				for obstacle, place := range obstacles {
					dir := t.TempDir()
					path := filepath.Join(dir, file)
					if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), place(path)); err != nil {
						t.Fatal(err)
					}
					before, _ := os.Lstat(path)
					for _, err := range []error{w.check(dir), w.save(dir)} {
						if !errors.Is(err, ErrForeign) || !strings.HasPrefix(err.Error(), path) {
							t.Errorf("%s as %s: got %v", obstacle, file, err)
						}
					}
					if after, _ := os.Lstat(path); !os.SameFile(before, after) || len(filesIn(t, dir)) > 1 {
						t.Errorf("%s as %s: wrote %v", obstacle, file, filesIn(t, dir))
					}
				}
			}
		})
	}
}

func TestAnEmptyFileIsNoObstacle(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(files.WriteBytes(dir+"/metadata.json", nil), Metadata(dir, nil)); err != nil {
		t.Error(err)
	}
}
