package recipe

import (
	"bytes"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/switchback-k8s/switchback/fixtures"
	"github.com/switchback-k8s/switchback/scenarios"
)

// A result embeds no more than this of one file, and of all together.
const (
	fileLimit  = 2 << 20
	totalLimit = 8 << 20
)

type file struct {
	sum        []byte
	executable bool
	// content is cut one byte past fileLimit.
	content []byte
}

func readFile(fsys fs.FS, name string) (*file, error) {
	opened, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	content, err := io.ReadAll(io.TeeReader(io.LimitReader(opened, fileLimit+1), hash))
	if err == nil {
		_, err = io.Copy(hash, opened)
	}
	return &file{sum: hash.Sum(nil), executable: info.Mode()&0o111 != 0, content: content}, err
}

// isShipped goes by content, since reproduce runs a shipped scenario from a copy on disk.
func (f *file) isShipped() bool { return shippedSums()[string(f.sum)] }

func (f *file) isText() bool { return utf8.Valid(f.content) && bytes.IndexByte(f.content, 0) < 0 }

func plainDigest(sum []byte) string { return fmt.Sprintf("sha256:%x", sum) }

// slowDigests spares a matrix from paying again in each cell.
var slowDigests sync.Map

// slowDigest is salted and costly, so that a password cannot be had cheaply by trying guesses in a file of known shape.
// It takes the SHA-256 of each file.
func slowDigest(salt string, sums ...[]byte) string {
	const rounds = 100_000
	joined := string(slices.Concat(sums...))
	digest, _ := slowDigests.LoadOrStore([2]string{salt, joined}, sync.OnceValue(func() string {
		key, _ := pbkdf2.Key(sha256.New, joined, []byte("switchback input "+salt), rounds, sha256.Size) // It refuses only other lengths.
		return fmt.Sprintf("pbkdf2:%x", key)
	}))
	return digest.(func() string)()
}

func paramDigest(name, value string) string {
	sum := sha256.Sum256([]byte(value))
	return slowDigest(name, sum[:])
}

// Reading the embedded files cannot fail.
var (
	fixturesDigest = sync.OnceValue(func() string {
		hash := sha256.New()
		names, _ := fs.Glob(fixtures.FS(), "*/*")
		for _, name := range names {
			content, _ := fs.ReadFile(fixtures.FS(), name)
			_ = json.NewEncoder(hash).Encode([]string{name, string(content)})
		}
		return plainDigest(hash.Sum(nil))
	})
	// shippedSums holds the SHA-256 of each shipped scenario and of each file beside them.
	shippedSums = sync.OnceValue(func() map[string]bool {
		sums := map[string]bool{}
		_ = fs.WalkDir(scenarios.FS(), ".", func(name string, entry fs.DirEntry, _ error) error {
			if !entry.IsDir() {
				f, _ := readFile(scenarios.FS(), name)
				sums[string(f.sum)] = true
			}
			return nil
		})
		return sums
	})
)
