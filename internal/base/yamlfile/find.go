package yamlfile

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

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
	w := walk{fsys: fsys, entered: []fs.FileInfo{info}}
	for dir := root; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		if above, err := fs.Stat(fsys, dir); err == nil {
			w.entered = append(w.entered, above)
		}
	}
	err = w.enter(root)
	return w.found, err
}

type walk struct {
	fsys    fs.FS
	entered []fs.FileInfo
	found   []string
}

func (w *walk) enter(dir string) error {
	entries, err := fs.ReadDir(w.fsys, dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		info, err := fs.Stat(w.fsys, name)
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case err != nil || !info.IsDir(): // Reading a broken link will say what is wrong with it.
			if slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) {
				w.found = append(w.found, name)
			}
		case strings.HasPrefix(entry.Name(), "_"), slices.ContainsFunc(w.entered, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
		default:
			w.entered = append(w.entered, info)
			if err := w.enter(name); err != nil {
				return err
			}
		}
	}
	return nil
}
