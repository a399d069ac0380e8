// Package twins keeps what fresh installs held, so that a later run which needs the same one starts a cluster fewer.
package twins

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
)

// lifetime bounds the cache, and the time for which something outside a Key could go unnoticed.
const lifetime = 7 * 24 * time.Hour

// Key is all that a twin is made from.
type Key struct {
	// Programs are the digests of its binaries.
	Programs []string
	// Spec is how it starts, less what a runner adds, and Later are the instances that it then moves.
	Spec  clusters.Spec
	Later []clusters.Instance
	// Wanted is what is installed on it.
	Wanted *ledger.Ledger
}

// Cache is a folder of twins. It is private, since a file's name depends on the values of Secrets.
type Cache struct {
	dir   string
	fresh bool
}

// In returns the one within Switchback's cache. If fresh, it builds every twin anew, and replaces the kept one.
func In(cacheDir string, fresh bool) *Cache { return &Cache{filepath.Join(cacheDir, "twins"), fresh} }

// Get returns the kept twin of a key if it suffices, or else builds it, and keeps it if it is whole.
// Runs that need one twin at the same time take turns, so that only the first builds it. A cache that is damaged or cannot be written
// only costs time.
func (c *Cache) Get(ctx context.Context, key Key, suffices func(*evidence.Twin) bool, build func() *evidence.Twin) *evidence.Twin {
	name, ok := key.digest()
	if !ok {
		return build()
	}
	files.Prune(c.dir, lifetime)
	path := filepath.Join(c.dir, name+".json.gz")
	if turn := flock.New(path + ".lock"); os.MkdirAll(c.dir, 0o700) == nil && !c.fresh {
		_, _ = turn.TryLockContext(ctx, 50*time.Millisecond)
		defer turn.Close()
	}
	if c.fresh {
		_ = os.Remove(path)
	} else if kept, err := evidence.LoadTwin(path); err == nil && suffices(kept) {
		kept.Reused = true
		return kept
	}
	twin := build()
	if twin.Gap == "" && len(twin.Skipped) == 0 {
		_ = twin.Save(path)
	}
	return twin
}

// digest is false for a key that does not say everything: a flag may name a file, and encryption keys are never the same twice.
func (r Key) digest() (string, bool) {
	settings := []clusters.Settings{r.Spec.Settings}
	for _, instance := range r.Later {
		settings = append(settings, instance.Settings)
	}
	for _, s := range settings {
		if len(s.ExtraArgs) > 0 || len(s.EncryptionConfig) > 0 {
			return "", false
		}
	}
	self, err := ownDigest()
	hash := sha256.New()
	add := func(parts ...any) {
		if err == nil {
			err = json.NewEncoder(hash).Encode(parts)
		}
	}
	add(self, r.Programs, r.Spec.Release, r.Spec.Settings, r.Spec.ControlPlanes, r.Spec.NodeGroups, r.Later, r.Wanted.Patches)
	for _, entry := range r.Wanted.Entries() {
		add(entry.Manifest.Object)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err == nil
}

// ownDigest stands for how this program builds and reads a twin.
var ownDigest = sync.OnceValues(func() ([]byte, error) {
	file, err := os.Open("/proc/self/exe") // Its path may hold another build by now.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
})
