package nodeimage

import (
	"archive/tar"
	"bytes"
	"fmt"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

const searchPath = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// entry is a file in a layer. It is executable if it is in a folder named bin.
type entry struct {
	path    string
	content []byte
}

func layer(entries ...entry) ([]byte, error) {
	var buffer bytes.Buffer
	archive := tar.NewWriter(&buffer)
	for _, e := range entries {
		header := &tar.Header{Name: strings.TrimPrefix(e.path, "/"), Mode: 0o644, Size: int64(len(e.content))}
		if strings.Contains(e.path, "/bin/") {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(e.content); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return buffer.Bytes(), err
}

// writeImage writes an archive that engines and containerd can load. Its layers stay
// uncompressed, since every node would otherwise spend seconds on inflating them.
func writeImage(path, tag string, config v1.Config, layers ...[]byte) error {
	reference, err := name.NewTag(tag)
	if err != nil {
		return err
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, Config: config, RootFS: v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return err
	}
	for _, content := range layers {
		if image, err = mutate.AppendLayers(image, static.NewLayer(content, types.DockerUncompressedLayer)); err != nil {
			return err
		}
	}
	if err := tarball.WriteToFile(path, reference, image); err != nil {
		return fmt.Errorf("write image %s: %w", tag, err)
	}
	return nil
}
