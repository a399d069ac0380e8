package scenario

import (
	"io/fs"
	"path"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
)

// Location is a file or a folder inside a file system. For one on disk, that is the whole disk.
type Location struct {
	FS   fs.FS
	Path string
}

// Named is a file or a folder that a scenario names.
type Named struct {
	Location
	// Outside is the path as it was written, if it is not relative to the scenario.
	Outside string
	// ForTool is whether it is a chart or a kustomization, as opposed to manifests.
	ForTool bool
	// Secret is whether it is one file that must not be published, whatever it looks like.
	Secret bool
}

// find resolves a path that the scenario names, and takes note of it.
func (l *loader) find(name *yamlfile.Node, forTool bool) (source, error) {
	found, err := l.locate(name)
	if err == nil {
		named := Named{Location: Location{found.fsys, found.path}, ForTool: forTool}
		if isOutside(name) {
			named.Outside = name.Text
		}
		l.named = append(l.named, named)
	}
	return found, err
}

func (l *loader) locate(name *yamlfile.Node) (source, error) {
	if moved, ok := l.options.Moved[name.Text]; ok && isOutside(name) {
		return diskSource(moved)
	}
	return l.file.beside(name)
}

func isOutside(name *yamlfile.Node) bool { return fromCommandLine(name) || path.IsAbs(name.Text) }

// forCommand spells a path for a program that runs in the scenario's folder.
func (l *loader) forCommand(name *yamlfile.Node) string {
	if found, err := l.locate(name); err == nil && isOutside(name) {
		return "/" + found.path
	}
	return name.Text
}
