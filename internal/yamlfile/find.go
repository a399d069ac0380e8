package yamlfile

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Find lists, in order of name, the YAML and JSON files in and below a folder, except hidden ones
// and those in a folder such as _artifacts. If root is a file, it is listed whatever its name.
func Find(fsys fs.FS, root string) ([]string, error) {
	var found []string
	err := fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != root && (strings.HasPrefix(entry.Name(), ".") || entry.IsDir() && strings.HasPrefix(entry.Name(), "_"))
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden, entry.IsDir():
		case name == root, slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))):
			found = append(found, name)
		}
		return nil
	})
	return found, err
}
