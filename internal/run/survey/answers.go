package survey

import (
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/base/tree"
)

// Answers holds what one apiserver said to dry runs. A search asks the same questions each time, so with them it needs no requests.
// The zero value is empty, and is not saved.
type Answers struct {
	path  string
	mu    sync.Mutex
	known map[string]Answer
	added bool
}

const (
	// answersFormat changes whenever the same request would be recorded differently.
	answersFormat = "1"
	// answersLifetime bounds the cache.
	answersLifetime = 7 * 24 * time.Hour
)

// LoadAnswers returns those kept for an apiserver's digest and settings, and for whatever else has a say in them.
// Flags may name files, so nothing is kept for settings that have any. A damaged cache only costs time.
func LoadAnswers(cacheDir, digest string, settings clusters.Settings, others ...string) *Answers {
	if cacheDir == "" || digest == "" || len(settings.ExtraArgs[clusters.APIServer]) > 0 {
		return &Answers{}
	}
	settings.EncryptionConfig = nil
	key := sha256.Sum256([]byte(strings.Join(append([]string{answersFormat, digest, tree.Text(settings)}, others...), "\n")))
	a := &Answers{path: filepath.Join(cacheDir, "answers", fmt.Sprintf("%x.json.gz", key))}
	files.Prune(filepath.Dir(a.path), answersLifetime)
	if err := a.read(); err != nil {
		a.known = nil
	}
	return a
}

func (a *Answers) read() error {
	file, err := os.Open(a.path)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(unzipped)
	if err != nil {
		return err
	}
	return utiljson.Unmarshal(text, &a.known)
}

// Save keeps the answers for later runs, if it can.
func (a *Answers) Save() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.path == "" || !a.added || os.MkdirAll(filepath.Dir(a.path), 0o700) != nil {
		return
	}
	a.added = false
	_ = files.WriteAtomic(a.path, func(w io.Writer) error {
		zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // The level is valid.
		if _, err := io.WriteString(zipped, tree.Text(a.known)); err != nil {
			return err
		}
		return zipped.Close()
	})
}

func (a *Answers) get(key string) (Answer, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	answer, known := a.known[key]
	return answer, known
}

func (a *Answers) put(key string, answer Answer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.known == nil {
		a.known = map[string]Answer{}
	}
	a.known[key], a.added = answer, true
}
