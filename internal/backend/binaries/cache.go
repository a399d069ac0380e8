package binaries

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

// cache is the folder that all of a user's runs share:
//
//	<os>-<arch>/<project>/<source>/<version>/<program>       an entry, with its receipt in <program>.json
//	<os>-<arch>/<project>/answers/<sources>/<minor>          what a minor or a channel last meant
//	work/<subject>.lock, work/<subject>/                     a lock, and its holder's unfinished files
//	conda/                                                   micromamba's index of conda-forge
//
// Readers take no lock, because files appear only by renaming.
type cache struct {
	root   string
	report reporter
	// semaphores queue this process's goroutines, so that a file lock is only ever awaited from another process.
	semaphores memo[string, chan struct{}]
}

func (c *cache) projectDir(t target) string {
	return filepath.Join(c.root, t.os+"-"+t.arch, string(t.project))
}

func (c *cache) entry(t target, v version.Version, source string) entry {
	path := filepath.Join(c.projectDir(t), source, v.String(), t.name)
	return entry{Binary{Program: t.name, Version: v.String(), Source: source, Path: path}}
}

// versions lists the releases of which a source has supplied any program.
func (c *cache) versions(t target, source string) []version.Version {
	names, _ := fs.Glob(os.DirFS(filepath.Join(c.projectDir(t), source)), "*") // A folder that cannot be read holds nothing usable.
	return parseAll(names)
}

func (c *cache) has(t target, source string, v version.Version) bool {
	return slices.Contains(c.versions(t, source), v)
}

// install moves in the programs that a job brought. It leaves intact entries alone, since they may be running.
func (c *cache) install(j job, source string) error {
	for _, p := range programs {
		file := filepath.Join(j.out, p.name)
		if _, err := os.Stat(file); err != nil || p.project != j.project {
			continue
		}
		e := c.entry(target{p, j.platform}, j.version, source)
		if _, intact := e.load(); intact {
			continue
		}
		if err := e.save(file); err != nil {
			return c.unusable(err)
		}
	}
	return nil
}

// lockWorkDir waits until nobody else works on the subject, and returns an empty folder to work in.
// The system drops the lock of a killed process, and the next holder removes what that one left.
func (c *cache) lockWorkDir(ctx context.Context, subject string) (work string, release func(), err error) {
	semaphore := c.semaphores.loadOrStore(subject, make(chan struct{}, 1))
	select {
	case semaphore <- struct{}{}:
	case <-ctx.Done():
		return "", nil, fmt.Errorf("wait for %s: %w", subject, context.Cause(ctx))
	}
	work = filepath.Join(c.root, "work", strings.ToLower(strings.ReplaceAll(subject, " ", "-")))
	lock := flock.New(work + ".lock")
	if err := c.acquire(ctx, lock, subject); err != nil {
		<-semaphore
		return "", nil, err
	}
	release = func() {
		// Whatever cannot be removed now is removed by the next holder.
		_ = os.RemoveAll(work)
		_ = lock.Unlock()
		<-semaphore
	}
	if err := errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o755)); err != nil {
		release()
		return "", nil, c.unusable(err)
	}
	return work, release, nil
}

func (c *cache) acquire(ctx context.Context, lock *flock.Flock, subject string) error {
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o755); err != nil {
		return c.unusable(err)
	}
	locked, err := lock.TryLock()
	if err != nil {
		return c.unusable(err)
	}
	if locked {
		return nil
	}
	defer c.report.begin("waiting for another process that is busy with " + subject)()
	const deadline = goFetchDeadline + goBuildDeadline // The longest that it can take.
	stuck := fmt.Errorf("it has held %s for %s: end it, or resume it if it is suspended", lock.Path(), deadline)
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, stuck)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return fmt.Errorf("wait for another process that is busy with %s: %w", subject, cmp.Or(context.Cause(ctx), err))
	}
	return nil
}

func (c *cache) unusable(err error) error {
	return fmt.Errorf("cannot write to the cache (fix that, or set SWITCHBACK_CACHE to another folder): %w", err)
}

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// answer is the file that says what a minor or a channel meant when a list of sources was last asked.
type answer string

func (c *cache) answer(t target, sources []string, spec version.Spec) answer {
	return answer(filepath.Join(c.projectDir(t), "answers", strings.Join(sources, "-"), filepath.FromSlash(spec.String())))
}

func (a answer) load() (v version.Version, age time.Duration, found bool) {
	info, statErr := os.Stat(string(a))
	text, readErr := os.ReadFile(string(a))
	v, parseErr := version.Parse(string(text))
	if errors.Join(statErr, readErr, parseErr) != nil {
		return v, 0, false
	}
	return v, time.Since(info.ModTime()).Abs(), true
}

// save cannot fail: without the file, the sources are simply asked again.
func (a answer) save(v version.Version) {
	_ = files.WriteBytes(string(a), []byte(v.String()))
}
