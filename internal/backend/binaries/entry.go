package binaries

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/switchback-k8s/switchback/internal/base/files"
)

// entry is a program's place in the cache. Its Digest is not yet known.
type entry struct{ Binary }

// receipt is written after its program, and describes it.
type receipt struct {
	Digest   string    `json:"digest"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

func (e entry) receiptPath() string { return e.Path + ".json" }

// load returns the program if it is as its receipt says. It is hashed again only if its time has changed.
func (e entry) load() (Binary, bool) {
	var r receipt
	text, err := os.ReadFile(e.receiptPath())
	if err != nil || json.Unmarshal(text, &r) != nil || r.Digest == "" {
		return Binary{}, false
	}
	info, err := os.Stat(e.Path)
	if err != nil || info.Size() != r.Size || !isExecutable(info) {
		return Binary{}, false
	}
	if !info.ModTime().Equal(r.Modified) {
		if digest, err := digestOf(e.Path); err != nil || digest != r.Digest {
			return Binary{}, false
		}
		// The cache was copied or restored. If it is read-only as well, it is slower but no less right.
		r.Modified = info.ModTime()
		_ = files.WriteJSON(e.receiptPath(), r)
	}
	e.Digest = r.Digest
	return e.Binary, true
}

// save moves a verified file into place.
func (e entry) save(file string) error {
	// A time in the past makes even an immediate change show, and a whole second survives archiving.
	modified := time.Now().Add(-time.Minute).Truncate(time.Second)
	if err := errors.Join(os.Chmod(file, 0o755), os.Chtimes(file, modified, modified), flush(file)); err != nil {
		return err
	}
	info, statErr := os.Stat(file)
	digest, digestErr := digestOf(file)
	if err := errors.Join(statErr, digestErr, os.MkdirAll(filepath.Dir(e.Path), 0o755), os.RemoveAll(e.receiptPath())); err != nil {
		return err
	}
	if err := os.Rename(file, e.Path); err != nil {
		return err
	}
	return files.WriteJSON(e.receiptPath(), receipt{Digest: digest, Size: info.Size(), Modified: info.ModTime()})
}

// flush puts a file on the disk, so that a power cut cannot leave a receipt for bytes that were lost.
func flush(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func isExecutable(info fs.FileInfo) bool {
	return info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func digestOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest, _, err := v1.SHA256(file)
	return digest.String(), err
}
