package yamlfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Read returns the contents of a file, but never much more than Parse accepts. Its error does not repeat the path.
func Read(fsys fs.FS, path string) (data []byte, err error) {
	if info, err := fs.Stat(fsys, path); err == nil && Irregular(info) != nil {
		return nil, Irregular(info)
	}
	file, err := fsys.Open(path)
	if err == nil {
		defer func() { _ = file.Close() }()
		data, err = io.ReadAll(io.LimitReader(file, maxSize+1))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	return data, err
}

// Irregular refuses a FIFO, a socket or a device. Opening one may block forever, and a run reads its files more than once.
func Irregular(info fs.FileInfo) error {
	switch mode := info.Mode(); {
	case mode.IsRegular() || mode.IsDir():
		return nil
	case mode&fs.ModeNamedPipe != 0:
		return errors.New("it is a pipe (FIFO), not a file: save its content to a file")
	}
	return errors.New("it is a device or a socket, not a file: name a regular file")
}

// ReadFile is Read for a file on disk.
func ReadFile(path string) ([]byte, error) {
	path = filepath.Clean(path)
	return Read(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

// Find lists, in order of name, the YAML and JSON files in and below a folder, except hidden ones and those in a folder such
// as _artifacts. It follows links, but enters no folder twice, and none above root. If root is a file, it is listed whatever its name.
func Find(fsys fs.FS, root string) ([]string, error) {
	info, err := fs.Stat(fsys, root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{root}, nil
	}
	visited := []fs.FileInfo{info}
	for dir := root; dir != path.Dir(dir); dir = path.Dir(dir) {
		if parent, err := fs.Stat(fsys, path.Dir(dir)); err == nil {
			visited = append(visited, parent)
		}
	}
	return findBelow(fsys, root, &visited)
}

func findBelow(fsys fs.FS, dir string, visited *[]fs.FileInfo) (found []string, err error) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		info, err := fs.Stat(fsys, name)
		isSame := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case err != nil || !info.IsDir(): // Reading a broken link will say what is wrong with it.
			if slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) {
				found = append(found, name)
			}
		case !strings.HasPrefix(entry.Name(), "_") && !slices.ContainsFunc(*visited, isSame):
			*visited = append(*visited, info)
			below, err := findBelow(fsys, name, visited)
			if err != nil {
				return nil, err
			}
			found = append(found, below...)
		}
	}
	return found, nil
}
