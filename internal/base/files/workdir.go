package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/gofrs/flock"
)

const (
	workDirPrefix = "switchback-"
	// The owner holds a lock on this file. The kernel drops it however the owner ends.
	// The file holds the folder's name, which tells the folder from a copy that someone has kept.
	ownerFile = "switchback.owner"
)

var workDirName = regexp.MustCompile(`^` + workDirPrefix + `.+-\d+$`)

// TempDir is the system's temporary folder, as an absolute path, so that it also holds for a child that runs in another folder.
func TempDir() string {
	if path, err := filepath.Abs(os.TempDir()); err == nil {
		return path
	}
	return os.TempDir() // Without a working directory, using it will say what is wrong.
}

// WorkDir is a folder that only the user can read. Keys, tokens and etcd's data belong here.
type WorkDir struct {
	Path  string
	owner *flock.Flock
}

// NewWorkDir makes a folder under the system's temporary folder, with the purpose in its name.
func NewWorkDir(purpose string) (*WorkDir, error) {
	path, err := os.MkdirTemp(TempDir(), workDirPrefix+purpose+"-")
	if err != nil {
		return nil, fmt.Errorf("make a working folder (TMPDIR moves it): %w", err)
	}
	// The file gets its name only once it is locked, or a sweep could take the folder for abandoned.
	owner := flock.New(filepath.Join(path, ownerFile+".new"))
	if err = errors.Join(os.WriteFile(owner.Path(), []byte(filepath.Base(path)), 0o600), owner.Lock()); err == nil {
		err = os.Rename(owner.Path(), filepath.Join(path, ownerFile))
	}
	dir := &WorkDir{Path: path, owner: owner}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("claim working folder %s: %w", path, err), dir.Remove())
	}
	return dir, nil
}

// Join returns a path inside the folder.
func (d *WorkDir) Join(elements ...string) string {
	return filepath.Join(append([]string{d.Path}, elements...)...)
}

// Remove deletes the folder. It may be called twice.
func (d *WorkDir) Remove() error {
	return errors.Join(os.RemoveAll(d.Path), d.owner.Close())
}

// InUse reports whether path is a working folder whose owner is alive.
func InUse(path string) bool {
	free, err := isUnlocked(path)
	return err == nil && !free
}

// Live lists the user's working folders of one purpose whose owners are alive.
func Live(purpose string) []string {
	names, _ := fs.Glob(os.DirFS(TempDir()), workDirPrefix+purpose+"-*") // The pattern is valid.
	var paths []string
	for _, name := range names {
		if path := filepath.Join(TempDir(), name); InUse(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// Sweep removes the user's working folders whose owners are gone, and returns their paths.
func Sweep() ([]string, error) {
	entries, err := os.ReadDir(TempDir())
	if err != nil {
		return nil, fmt.Errorf("look for working folders: %w", err)
	}
	var removed []string
	var failures []error
	for _, entry := range entries {
		path := filepath.Join(TempDir(), entry.Name())
		if !isWorkDir(path) {
			continue
		}
		if free, err := isUnlocked(path); err != nil || !free {
			continue
		}
		if err := os.RemoveAll(path); err != nil {
			failures = append(failures, err)
			continue
		}
		removed = append(removed, path)
	}
	return removed, errors.Join(failures...)
}

// isWorkDir checks all that NewWorkDir sets: the name, the user, the mode and the owner's file.
func isWorkDir(path string) bool {
	if !workDirName.MatchString(filepath.Base(path)) {
		return false
	}
	folder, folderErr := os.Lstat(path)
	owner, ownerErr := os.Lstat(filepath.Join(path, ownerFile))
	if folderErr != nil || ownerErr != nil || !folder.IsDir() || folder.Mode().Perm() != 0o700 || !owner.Mode().IsRegular() {
		return false
	}
	if stat, ok := folder.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Geteuid() {
		return false
	}
	// Earlier releases wrote no name, and their folders hold keys too.
	name, err := os.ReadFile(filepath.Join(path, ownerFile))
	return err == nil && (len(name) == 0 || string(name) == filepath.Base(path))
}

// isUnlocked fails for a folder that is not a working folder, or is another user's.
func isUnlocked(path string) (bool, error) {
	owner := flock.New(filepath.Join(path, ownerFile), flock.SetFlag(os.O_RDONLY|syscall.O_NONBLOCK))
	free, err := owner.TryLock()
	return free, errors.Join(err, owner.Close())
}
