package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/scenario/manifest"
)

// readFiles returns the objects that a list of files names.
func (l *loader) readFiles(files *yamlfile.Node) (all []*unstructured.Unstructured) {
	if files == nil {
		return nil
	}
	for _, item := range files.Items {
		if item.Kind != yamlfile.Scalar {
			continue
		}
		objects, err := l.readManifests(item)
		if err != nil {
			l.Refuse(item, err)
		}
		all = append(all, objects...)
	}
	return all
}

// readManifests returns the objects in the file or folder that an item of files names.
func (l *loader) readManifests(item *yamlfile.Node) ([]*unstructured.Unstructured, error) {
	if item.Text == "" {
		return nil, errors.New("an item of files is empty: fill it in or remove it")
	}
	root, err := l.find(item, false)
	if err != nil {
		return nil, err
	}
	paths, err := yamlfile.Find(root.fsys, root.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, root.missing(item.Text)
	} else if err != nil {
		return nil, fmt.Errorf("read %s: %w", root.shown, err)
	}
	var objects []*unstructured.Unstructured
	var mistakes yamlfile.Mistakes
	for _, name := range paths {
		shown := path.Join(root.shown, strings.TrimPrefix(name, root.path+"/"))
		if name == root.path {
			shown = root.shown
		}
		data, err := yamlfile.Read(root.fsys, name)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", shown, err)
		}
		parsed, err := manifest.Parse(shown, data)
		mistakes.Add(item.Position, err)
		objects = append(objects, parsed...)
	}
	if len(objects) == 0 && len(mistakes) == 0 {
		return nil, fmt.Errorf("%s holds no objects", root.shown)
	}
	return objects, mistakes.Err()
}
