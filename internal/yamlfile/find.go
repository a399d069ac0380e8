package yamlfile

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Find lists, in order of name, the YAML and JSON files in and below a folder, except hidden ones and those in a folder
// such as _artifacts. It follows links, but not back into a folder above. If root is a file, it is listed whatever its name.
func Find(fsys fs.FS, root string) ([]string, error) {
	info, err := fs.Stat(fsys, root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{root}, nil
	}
	return findIn(fsys, root, []fs.FileInfo{info})
}

// findIn is given the folders that lead to dir, and dir itself.
func findIn(fsys fs.FS, dir string, above []fs.FileInfo) (found []string, err error) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		info, err := fs.Stat(fsys, name)
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case err != nil || !info.IsDir(): // Reading a broken link will say what is wrong with it.
			if slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) {
				found = append(found, name)
			}
		case strings.HasPrefix(entry.Name(), "_"), slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
		default:
			below, err := findIn(fsys, name, append(slices.Clip(above), info))
			if err != nil {
				return nil, err
			}
			found = append(found, below...)
		}
	}
	return found, nil
}
