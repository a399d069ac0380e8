package binaries

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/switchback-k8s/switchback/internal/base/version"
)

// etcdPatchLimit is well above any patch number that etcd has reached.
const etcdPatchLimit = 128

func (o *official) etcdFileURL(v version.Version, name string) string {
	return fmt.Sprintf("%s/v%s/%s", o.etcdURL, v, name)
}

// findEtcd finds the newest patch of a minor. A mirror may name it in a marker like those of Kubernetes.
// etcd publishes none and GitHub rations its API, but patches are numbered without gaps, so bisection works.
func (o *official) findEtcd(ctx context.Context, minor version.Version) (version.Version, error) {
	v, err := o.readMarker(ctx, fmt.Sprintf("%s/stable-%s.txt", o.etcdURL, minor))
	if !isNotFound(err) {
		return v, err
	}
	v = minor
	present, missing := -1, etcdPatchLimit
	for missing-present > 1 {
		v.Patch = (present + missing) / 2
		switch _, err = o.web.text(ctx, o.etcdFileURL(v, "SHA256SUMS")); {
		case err == nil:
			present = v.Patch
		case isNotFound(err):
			missing = v.Patch
		default:
			return v, err
		}
	}
	if present < 0 {
		return v, err
	}
	v.Patch = present
	return v, nil
}

func (o *official) fetchEtcd(ctx context.Context, j job) error {
	name := fmt.Sprintf("etcd-v%s-%s-%s.tar.gz", j.version, j.os, j.arch)
	archive := filepath.Join(j.scratch, name)
	if err := o.download(ctx, j, o.etcdFileURL(j.version, name), o.etcdFileURL(j.version, "SHA256SUMS"), archive); err != nil {
		return err
	}
	if err := unpackEtcd(archive, j.out); err != nil {
		return fmt.Errorf("unpack %s: %w", name, err)
	}
	return nil
}

// unpackEtcd takes etcd's programs out of a release, wherever in it they are.
func unpackEtcd(archive, out string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	members := tar.NewReader(unzipped)
	for {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if p := programs[filepath.Base(header.Name)]; p.project == etcd && header.Typeflag == tar.TypeReg {
			if err := writeFrom(members, filepath.Join(out, p.name)); err != nil {
				return err
			}
		}
	}
}
